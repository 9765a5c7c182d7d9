// A use lies between two submits of ours to DXVK's queue. The first waits for CUDA and takes the surfaces
// from it, and the second gives them back and signals.

#include <mutex>

#include "d3d11/dxvk/device.hpp"
#include "d3d11/dxvk/hook.hpp"
#include "d3d11/dxvk/interfaces.hpp"
#include "d3d11/interop/resource.hpp"
#include "vulkan/interop/command_buffers.hpp"
#include "vulkan/interop/exported_surface.hpp"
#include "vulkan/interop/ordering.hpp"

namespace interopbench::d3d11 {
namespace {

vulkan::Context context_of(dxvk::Queue& queue) {
  vulkan::Context context{hook::loader()};
  queue.handles(&context.instance, &context.physical_device, &context.device);
  queue.queue(&context.queue, &context.queue_family);
  return context;
}

class DxvkSurface final : public SharedSurface {
 public:
  DxvkSurface(const vulkan::Gpu& gpu, dxvk::Addresses& addresses, ComPtr<ID3D11Resource> resource,
              const SurfaceDesc& desc)
      : SharedSurface(desc), gpu_(gpu), resource_(std::move(resource)), stored_(desc) {
    const std::optional<hook::Placement> found =
        desc.resource == Resource::buffer ? locate_buffer(addresses) : locate_image();
    if (!found) {
      throw Error(
          ErrorKind::unsupported,
          "DXVK keeps this resource where CUDA cannot reach it: free some GPU memory, or use d3d11/staged");
    }
    placement_ = *found;
    reconnect();
  }

  [[nodiscard]] std::uint64_t native_handle() const noexcept override {
    return reinterpret_cast<std::uint64_t>(resource_.Get());
  }

  /// DXVK holds back clears and changes of layout, even across a flush, until something needs the image.
  void settle(dxvk::Queue& queue) const {
    // It takes the old layout from its own records, but does nothing if this one is the same as the new.
    if (texture_)
      queue.change_layout(texture_.Get(), &range_, VK_IMAGE_LAYOUT_PREINITIALIZED, resting_layout_);
  }

  void transfer_ownership(VkCommandBuffer commands, bool to_cuda) const {
    constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const std::uint32_t from = to_cuda ? gpu_.queue_family : VK_QUEUE_FAMILY_EXTERNAL;
    const std::uint32_t to = to_cuda ? VK_QUEUE_FAMILY_EXTERNAL : gpu_.queue_family;
    const VkAccessFlags before = to_cuda ? VkAccessFlags{VK_ACCESS_MEMORY_WRITE_BIT} : 0;
    const VkAccessFlags after = to_cuda ? 0 : VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkBufferMemoryBarrier of_buffer{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                          nullptr,
                                          before,
                                          after,
                                          from,
                                          to,
                                          placement_.buffer,
                                          placement_.offset_in_buffer,
                                          desc().bytes()};
    const VkImageMemoryBarrier of_image{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        nullptr,
                                        before,
                                        after,
                                        to_cuda ? resting_layout_ : VK_IMAGE_LAYOUT_GENERAL,
                                        to_cuda ? VK_IMAGE_LAYOUT_GENERAL : resting_layout_,
                                        from,
                                        to,
                                        image_,
                                        range_};
    const std::uint32_t images = texture_ ? 1 : 0;
    gpu_.vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 1 - images, &of_buffer, images, &of_image);
  }

 private:
  std::optional<hook::Placement> locate_buffer(dxvk::Addresses& addresses) const {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    if (!addresses.range_of(resource_.Get(), &address, &bytes)) return {};
    return hook::placement_at(gpu_.device, address);
  }

  std::optional<hook::Placement> locate_image() {
    texture_ = dxvk::interface_of<dxvk::Texture>(resource_.Get());
    VkImageCreateInfo made{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO};
    check(texture_->image(&image_, &resting_layout_, &made), "GetVulkanImageInfo");
    stored_.levels = made.mipLevels;
    if (vulkan::as_stored(stored_).levels != stored_.levels)
      throw Error(ErrorKind::unsupported,
                  "CUDA reads an array or a cube wrongly unless it has one mip level or all of them");
    if (made.tiling != VK_IMAGE_TILING_OPTIMAL) return {};
    colour_target_ = (made.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
    range_ = vulkan::whole_range(stored_);
    return hook::placement_of(gpu_.device, image_);
  }

  Storage& storage() override { return *imported_; }

  void reconnect() override {
    imported_ =
        import_memory({vulkan::Exporter().memory(gpu_.export_memory, gpu_.device, placement_.memory),
                       placement_.allocation_bytes, colour_target_, placement_.offset, placement_.dedicated},
                      stored_);
  }

  const vulkan::Gpu& gpu_;
  ComPtr<ID3D11Resource> resource_;
  SurfaceDesc stored_;
  ComPtr<dxvk::Texture> texture_;
  VkImage image_ = VK_NULL_HANDLE;
  VkImageLayout resting_layout_ = VK_IMAGE_LAYOUT_GENERAL;
  VkImageSubresourceRange range_{};
  bool colour_target_ = false;
  hook::Placement placement_;
  std::unique_ptr<Storage> imported_;
};

class DxvkDevice final : public Device, public Adopter {
 public:
  DxvkDevice(ID3D11Device* device, std::shared_ptr<StreamCompute> compute)
      : Device("d3d11/dxvk"),
        compute_(std::move(compute)),
        direct3d_(device),
        idle_(direct3d_),
        queue_(dxvk::interface_of<dxvk::Queue>(device)),
        addresses_(dxvk::interface_of<dxvk::Addresses>(device)),
        gpu_(context_of(*queue_.Get()), vulkan::Route::timeline) {
    require_same_gpu(compute_.get(), gpu_.physical.uuid, gpu_.physical.properties.deviceName);
    ordering_ = vulkan::make_ordering(vulkan::Route::timeline, gpu_, *compute_);
    command_buffers_.emplace(gpu_, gpu_.queue, gpu_.queue_family);
  }

  ~DxvkDevice() override {
    const std::lock_guard lock(*queue_.Get());
    command_buffers_.reset();
  }

  Compute& compute() override { return *compute_; }

  Surface adopt(ID3D11Resource* resource, const SurfaceDesc& desc) override {
    const auto call = detail::exclusive_call(*this);
    require_supported(desc);
    require_match(direct3d_, resource, desc);
    return own(share(resource, desc));
  }

 private:
  static const DxvkSurface& of(const SharedSurface* surface) {
    return *static_cast<const DxvkSurface*>(surface);
  }

  Refusal why_not_here(const SurfaceDesc& desc) override { return d3d11::why_not(direct3d_, desc); }

  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) override {
    return share(make_object(direct3d_, vulkan::as_stored(desc)), desc);
  }

  std::unique_ptr<SharedSurface> share(ComPtr<ID3D11Resource> resource, const SurfaceDesc& desc) {
    auto surface = std::make_unique<DxvkSurface>(gpu_, *addresses_.Get(), std::move(resource), desc);
    surface->settle(*queue_.Get());
    // DXVK clears a new resource along with the next command, which a flush alone is not. The clear would
    // then land on what CUDA has written.
    wait_for_direct3d();
    transfer_now(*surface, true);
    return surface;
  }

  void begin_compute(Surfaces /*surfaces*/, std::uint64_t after_use) override {
    ordering_->cuda_waits(after_use, releases() + 1);
  }

  void end_compute(Surfaces /*surfaces*/, std::uint64_t release) override {
    ordering_->cuda_signals(release);
  }

  void begin_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t after_release) override {
    ordering_->vulkan_waits(semaphores_, after_release, uses() + 1, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    submit_transfers(surfaces, false);
  }

  void end_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t use) override {
    for (const SharedSurface* surface : surfaces) of(surface).settle(*queue_.Get());
    queue_->flush();
    ordering_->vulkan_signals(semaphores_, use);
    submit_transfers(surfaces, true);
  }

  void submit_transfers(Surfaces surfaces, bool to_cuda) {
    for (const SharedSurface* surface : surfaces)
      of(surface).transfer_ownership(command_buffers_->commands(), to_cuda);
    const std::lock_guard lock(*queue_.Get());
    command_buffers_->submit(semaphores_, false);
    semaphores_.clear();
  }

  void transfer_now(const DxvkSurface& surface, bool to_cuda) {
    const std::lock_guard lock(*queue_.Get());
    gpu_.run_now([&](VkCommandBuffer setup) { surface.transfer_ownership(setup, to_cuda); });
  }

  void wait_for_direct3d() {
    idle_.record();
    idle_.wait();
  }

  void drain(SharedSurface& surface) override {
    compute_->wait();
    wait_for_direct3d();
    // Its maker may go on using it, and DXVK reuses its memory.
    transfer_now(of(&surface), false);
  }

  void after_reconnect(SharedSurface& surface) override { transfer_now(of(&surface), true); }

  std::shared_ptr<StreamCompute> compute_;
  Gpu direct3d_;
  Event idle_;
  ComPtr<dxvk::Queue> queue_;
  ComPtr<dxvk::Addresses> addresses_;
  vulkan::Gpu gpu_;
  std::unique_ptr<vulkan::Ordering> ordering_;
  vulkan::Semaphores semaphores_;
  std::optional<vulkan::CommandBuffers>
      command_buffers_;  ///< Its destructor uses the queue, so it needs the lock.
};

}  // namespace

std::shared_ptr<Device> make_dxvk_device(ID3D11Device* device, std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<DxvkDevice>(device, std::move(compute));
}

}  // namespace interopbench::d3d11
