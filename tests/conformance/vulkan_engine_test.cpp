// What an engine needs: its own stages, layouts, flags, memory and command buffers.

#include "conformance/expect_error.hpp"
#include "conformance/vulkan_program.hpp"

namespace interopbench::conformance {
namespace {

constexpr SurfaceDesc engine_image{Resource::texture2d, Format::rgba8, {67, 35}};
constexpr SurfaceDesc engine_buffer{Resource::buffer, Format::rgba8, engine_image.extent};
constexpr auto engine_texels = static_cast<std::uint32_t>(engine_image.extent.texels());
constexpr VkImageSubresourceRange all_colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkClearColorValue magenta{{1, 0, 1, 1}};
constexpr std::uint32_t magenta_word = 0xffff00ff;

/// Counts from `first` in the surface with a kernel, and reads it back with Vulkan.
Words write_with_kernel_and_read(VulkanProgram& program, SharedSurface& surface, std::uint32_t first) {
  Compute& compute = program.device->compute();
  CopyKernels kernels(compute);
  const auto source = compute.allocate_host(engine_buffer);
  std::memcpy(source->host(), counting(engine_texels, first).data(), engine_buffer.bytes());
  const vulkan::Object host = program.make_host_buffer(engine_texels);
  program.frame([&](VkCommandBuffer) {
    Lease lease = program.device->acquire({&surface});
    kernels.copy(lease.view(surface), source->view());
    lease.release();
    program.download(surface, host);
  });
  program.finish();
  return words_at(host.mapping(), engine_texels);
}

TEST_P(Route, AUseTakesTheCallersLayouts) {
  VulkanProgram program(GetParam());
  const Surface image = program.device->create(engine_image);
  program.frame([&](VkCommandBuffer commands) {
    const std::array uses{vulkan::SurfaceUse{image.get(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}};
    expect_error("no pipeline stage", [&] { return vulkan::use(*program.device, uses, 0); });
    expect_error("must keep the texels", [&] {
      return vulkan::use(*program.device, {{{image.get(), VK_IMAGE_LAYOUT_UNDEFINED}}},
                         VK_PIPELINE_STAGE_TRANSFER_BIT);
    });
    const Use use = vulkan::use(*program.device, uses, VK_PIPELINE_STAGE_TRANSFER_BIT);
    vkCmdClearColorImage(commands, vulkan::image_of(*image), uses[0].first_layout, &magenta, 1, &all_colour);
  });
  EXPECT_EQ(program.read_with_kernel(*image), Words(engine_texels, magenta_word));
  EXPECT_EQ(write_with_kernel_and_read(program, *image, 7), counting(engine_texels, 7));
}

TEST_P(Route, OnlyTheCallersStagesWaitForCuda) {
  if (GetParam() != "vulkan/timeline" && GetParam() != "vulkan/binary" &&
      GetParam() != "vulkan/async-compute")
    GTEST_SKIP() << "graphics waits for no semaphore on this route";
  VulkanProgram program(GetParam());
  const Surface image = program.device->create(engine_image);
  vulkan::record_into(*program.device, program.ring.commands());
  program.device->acquire({image.get()}).release();
  vulkan::use(*program.device, {{{image.get()}}}, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT).end();
  vulkan::Semaphores& semaphores = vulkan::take_semaphores(*program.device);
  ASSERT_EQ(semaphores.waits().size(), 1U);
  EXPECT_EQ(semaphores.waits()[0].stageMask, VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT);
  EXPECT_FALSE(semaphores.signals().empty());
  program.ring.submit(semaphores, false);
}

TEST_P(Route, ASurfaceGetsTheCallersFlags) {
  VulkanProgram program(GetParam());
  expect_error("with these flags", [&] {
    return vulkan::create(*program.device, engine_image, {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
  });
  const Surface image = vulkan::create(
      *program.device, engine_image,
      {VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT});
  // The validation layers object to a view of another format unless the flag arrived.
  const auto view = vulkan::make_view(program.gpu(), vulkan::image_of(*image), Format::r32f,
                                      VK_IMAGE_VIEW_TYPE_2D, all_colour);
  EXPECT_EQ(write_with_kernel_and_read(program, *image, 3), counting(engine_texels, 3));
}

/// An image and a buffer that lie in one allocation, neither at its start. Both hold magenta.
class EngineHeap {
 public:
  explicit EngineHeap(VulkanProgram& program)
      : gpu_(program.gpu()),
        in_queue_(vulkan::runs_kernels(program.route)),
        exported_(!in_queue_ && program.route != vulkan::Route::staged) {
    make_objects();
    allocate();
    gpu_.run_now([&](VkCommandBuffer commands) {
      const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         nullptr,
                                         0,
                                         VK_ACCESS_TRANSFER_WRITE_BIT,
                                         VK_IMAGE_LAYOUT_UNDEFINED,
                                         image.layout,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         image.image,
                                         all_colour};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                           nullptr, 0, nullptr, 1, &barrier);
      vkCmdClearColorImage(commands, image.image, image.layout, &magenta, 1, &all_colour);
      vkCmdFillBuffer(commands, buffer.buffer, 0, VK_WHOLE_SIZE, magenta_word);
    });
  }

  vulkan::ExistingObject image{.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
  vulkan::ExistingObject buffer;

 private:
  template <class Info>
  Info for_both_queues(Info info) const {
    if (gpu_.concurrent_families.empty()) return info;
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = 2;
    info.pQueueFamilyIndices = gpu_.concurrent_families.data();
    return info;
  }

  void make_objects() {
    image.usage.image = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                        VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    buffer.usage.buffer = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (in_queue_) buffer.usage.buffer |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    const VkExternalMemoryImageCreateInfo of_image{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   nullptr, vulkan::memory_handle_type};
    const VkExternalMemoryBufferCreateInfo of_buffer{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                     nullptr, vulkan::memory_handle_type};
    image_ = vulkan::create(
        gpu_.device, vkCreateImage, vkDestroyImage,
        for_both_queues(VkImageCreateInfo{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                          exported_ ? &of_image : nullptr,
                                          0,
                                          VK_IMAGE_TYPE_2D,
                                          VK_FORMAT_R8G8B8A8_UNORM,
                                          {engine_image.extent.width, engine_image.extent.height, 1},
                                          1,
                                          1,
                                          VK_SAMPLE_COUNT_1_BIT,
                                          VK_IMAGE_TILING_OPTIMAL,
                                          image.usage.image}),
        "vkCreateImage");
    buffer_ = vulkan::create(gpu_.device, vkCreateBuffer, vkDestroyBuffer,
                             for_both_queues(VkBufferCreateInfo{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                                exported_ ? &of_buffer : nullptr, 0,
                                                                engine_buffer.bytes(), buffer.usage.buffer}),
                             "vkCreateBuffer");
    image.image = image_.get();
    buffer.buffer = buffer_.get();
  }

  void allocate() {
    VkMemoryRequirements of_image{};
    VkMemoryRequirements of_buffer{};
    vkGetImageMemoryRequirements(gpu_.device, image.image, &of_image);
    vkGetBufferMemoryRequirements(gpu_.device, buffer.buffer, &of_buffer);
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(gpu_.physical_device, &memory);
    std::uint32_t type = 0;
    while (((of_image.memoryTypeBits & of_buffer.memoryTypeBits) >> type & 1U) == 0 ||
           (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0) {
      ++type;
    }
    constexpr VkDeviceSize bytes = 4 << 20;
    const VkExportMemoryAllocateInfo handles{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                             vulkan::memory_handle_type};
    const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          exported_ ? &handles : nullptr,
                                          in_queue_ ? VkFlags{VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT} : 0};
    memory_ =
        vulkan::create(gpu_.device, vkAllocateMemory, vkFreeMemory,
                       {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, bytes, type}, "vkAllocateMemory");
    image.memory = {memory_.get(), bytes, 3 * of_image.alignment};
    buffer.memory = {memory_.get(), bytes, bytes / 2 + 3 * of_buffer.alignment};
    vulkan::check(vkBindImageMemory(gpu_.device, image.image, memory_.get(), image.memory.offset),
                  "vkBindImageMemory");
    vulkan::check(vkBindBufferMemory(gpu_.device, buffer.buffer, memory_.get(), buffer.memory.offset),
                  "vkBindBufferMemory");
  }

  vulkan::Gpu& gpu_;
  bool in_queue_;
  bool exported_;
  vulkan::Owned<VkDeviceMemory> memory_;
  vulkan::Owned<VkImage> image_;
  vulkan::Owned<VkBuffer> buffer_;
};

TEST_P(Route, ObjectsAtOffsetsOfTheCallersMemoryAreAdoptedWithTheirTexels) {
  VulkanProgram program(GetParam());
  Device& device = *program.device;
  const EngineHeap heap(program);
  expect_error("give `image` alone", [&] { return vulkan::adopt(device, heap.buffer, engine_image); });
  expect_error("its description", [&] {
    return vulkan::adopt(device, heap.buffer, {Resource::buffer, Format::rgba32f, engine_buffer.extent});
  });
  expect_error("usage flags", [&] { return vulkan::adopt(device, {heap.image.image}, engine_image); });

  const Surface image = vulkan::adopt(device, heap.image, engine_image);
  const Surface buffer = vulkan::adopt(device, heap.buffer, engine_buffer);
  for (SharedSurface* surface : {image.get(), buffer.get()}) {
    EXPECT_EQ(program.read_with_kernel(*surface), Words(engine_texels, magenta_word));
    EXPECT_EQ(write_with_kernel_and_read(program, *surface, 9), counting(engine_texels, 9));
  }
}

TEST_P(Route, KernelsCanGoIntoTheCallersComputeCommandBuffer) {
  VulkanProgram program(GetParam());
  Device& device = *program.device;
  if (program.route != vulkan::Route::async_compute)
    return expect_error("has no compute queue", [&] { vulkan::record_kernels_into(device, VK_NULL_HANDLE); });
  expect_error("record_kernels_into first", [&] { return vulkan::take_kernel_semaphores(device); });

  constexpr std::uint32_t frames = 20;
  CopyKernels kernels(device.compute());
  const Surface image = device.create(engine_image);
  const auto source = device.compute().allocate_host({Resource::buffer, Format::rgba8, {67, 35, frames}});
  const Words expected = counting(std::size_t{engine_texels} * frames, 1);
  std::memcpy(source->host(), expected.data(), engine_image.bytes() * frames);
  const vulkan::Object host = program.make_host_buffer(engine_texels * frames);
  vulkan::CommandBuffers own(program.gpu(), program.gpu().compute_queue, program.gpu().compute_queue_family);
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    vulkan::record_kernels_into(device, own.commands());
    Lease lease = device.acquire({image.get()});
    kernels.copy(lease.view(*image), source->view().slice(frame));
    lease.release();
    expect_error("take_kernel_semaphores first", [&] { return device.use({image.get()}); });
    own.submit(vulkan::take_kernel_semaphores(device), false);
    program.frame([&](VkCommandBuffer) { program.download(*image, host, frame * engine_image.bytes()); });
  }
  program.finish();
  EXPECT_EQ(words_at(host.mapping(), expected.size()), expected);
}

}  // namespace
}  // namespace interopbench::conformance
