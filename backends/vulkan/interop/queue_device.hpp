#pragma once

#include "route/kernel_queue.hpp"
#include "vulkan/interop/queue_storage.hpp"
#include "vulkan/interop/recording.hpp"

namespace interopbench::vulkan {

/// What the two routes whose kernels run in a Vulkan queue have in common. The device is its own Compute,
/// since both record into one command buffer and share its barriers.
class QueueDevice : public Device, public Recording, protected KernelQueue {
 public:
  Compute& compute() final { return *this; }

 protected:
  static constexpr VkPipelineStageFlags kernel_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;

  QueueDevice(const Context& context, Route route);

  /// Where kernels are recorded now.
  [[nodiscard]] virtual VkCommandBuffer kernel_commands() = 0;
  void record(const Launch& launch, std::span<const std::byte> arguments) override;
  void drain(SharedSurface& surface) final;

  bool launched_since_barrier_ = false;

 private:
  Refusal why_not_here(const SurfaceDesc& desc) final;
  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) final;
  Surface share_object(const SurfaceDesc& desc, const Origin& origin) final;

  std::uint64_t free_bytes() final;
  std::unique_ptr<Storage> allocate(const SurfaceDesc& desc) final;
  std::unique_ptr<Storage> allocate_host(const SurfaceDesc& desc) final;
  std::unique_ptr<Module> load(const ModuleImage& image) final;
  void launch_packed(const void* kernel, const Grid& grid, const void* arguments, std::size_t bytes) final;
  void copy(const View& to, const View& from) final;
  void start_timer() final;
  void stop_timer() final;
  double timer_us() final;

  [[nodiscard]] const Uuid& gpu() const final { return gpu_.physical.uuid; }
  void show_aliases(bool shown) final { addresses_.shows_aliases = shown; }
  [[nodiscard]] std::uint64_t queue_address(std::uint64_t address) const final {
    return addresses_.queue_address(address);
  }
  [[nodiscard]] bool has_handle(std::uint64_t handle, bool is_texture) const final {
    return addresses_.handles.contains({handle, is_texture});
  }
  [[nodiscard]] std::uint64_t buffers_destroyed() const final { return addresses_.buffers_destroyed; }
  void write(Storage& buffer, std::uint64_t offset, std::span<const std::byte> bytes) final;
  void read(Storage& buffer, std::uint64_t offset, std::span<std::byte> bytes) final;
  void copy_now(const Object& to, const Object& from, const VkBufferCopy& range);

  AddressBook addresses_;
  Owned<VkQueryPool> timestamps_;
};

}  // namespace interopbench::vulkan
