#pragma once

#include <cstring>
#include <numeric>

#include "conformance/conformance.hpp"
#include "interopbench/copy_kernels.hpp"
#include "vulkan/interop/command_buffers.hpp"
#include "vulkan/interop/resource.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::conformance {

using Words = std::vector<std::uint32_t>;

inline Words counting(std::size_t count, std::uint32_t first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

inline Words words_at(const std::byte* memory, std::size_t count) {
  Words words(count);
  std::memcpy(words.data(), memory, count * sizeof(std::uint32_t));
  return words;
}

inline vulkan::Route route_named(std::string_view name) {
  auto route = vulkan::Route::timeline;
  while (vulkan::name(route) != name) route = static_cast<vulkan::Route>(static_cast<int>(route) + 1);
  return route;
}

/// Stands for a user's program, with a Vulkan device and command buffers of its own. Any message from the
/// validation layers fails the test.
class VulkanProgram {
 public:
  explicit VulkanProgram(const std::string& name)
      : route(route_named(name)),
        session({name, cuda_device(), false, validating()}, route),
        device(vulkan::make_device(gpu(), route, cuda_device() ? make_cuda_compute() : make_cpu_compute())),
        ring(gpu(), gpu().queue, gpu().queue_family) {}

  ~VulkanProgram() {
    for (const std::string& message : session.messages().take()) ADD_FAILURE() << message;
  }

  vulkan::Gpu& gpu() { return session.gpu(); }

  /// Submits what `record` records, and does not wait.
  void frame(const std::function<void(VkCommandBuffer)>& record) {
    vulkan::record_into(*device, ring.commands());
    record(ring.commands());
    gpu().barrier(ring.commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT);
    ring.submit(vulkan::take_semaphores(*device), false);
  }

  void finish() {
    gpu().wait_idle();
    device->compute().wait();
  }

  /// The four-byte texels as a kernel sees them.
  Words read_with_kernel(SharedSurface& surface) {
    CopyKernels kernels(device->compute());
    const auto host =
        device->compute().allocate_host({Resource::buffer, Format::rgba8, surface.desc().extent});
    frame([&](VkCommandBuffer) {
      const Lease lease = device->acquire({&surface});
      kernels.copy(host->view(), lease.view(surface));
    });
    finish();
    return words_at(host->host(), surface.desc().extent.texels());
  }

  /// Records a copy of all its texels, in a use of its own, to that offset of `host`.
  void download(SharedSurface& surface, const vulkan::Object& host, VkDeviceSize offset = 0) {
    const std::array uses{vulkan::SurfaceUse{&surface, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}};
    const Use use = vulkan::use(*device, uses, VK_PIPELINE_STAGE_TRANSFER_BIT);
    const SurfaceDesc& desc = surface.desc();
    const VkBufferCopy bytes{0, offset, desc.bytes()};
    if (desc.resource == Resource::buffer)
      return vkCmdCopyBuffer(ring.commands(), vulkan::buffer_of(surface), host.buffer(), 1, &bytes);
    const VkBufferImageCopy texels{
        offset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {desc.extent.width, desc.extent.height, 1}};
    vkCmdCopyImageToBuffer(ring.commands(), vulkan::image_of(surface), uses[0].first_layout, host.buffer(), 1,
                           &texels);
  }

  vulkan::Object make_host_buffer(std::uint32_t words) {
    return {gpu(), {Resource::buffer, Format::rgba8, {words}}, vulkan::Purpose::transfer_on_host};
  }

  vulkan::Route route;
  vulkan::Session session;
  std::shared_ptr<Device> device;
  vulkan::CommandBuffers ring;
};

}  // namespace interopbench::conformance
