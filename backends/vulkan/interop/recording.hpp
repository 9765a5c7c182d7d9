#pragma once

#include "vulkan/interop/resource.hpp"
#include "vulkan/interop/semaphore.hpp"
#include "vulkan/interop/submits.hpp"

namespace interopbench::vulkan {

/// What every Vulkan route has: the caller's device, command buffer and next submit.
class Recording {
 public:
  void record_into(VkCommandBuffer commands) noexcept { commands_ = commands; }
  Semaphores& take_semaphores();
  /// `device` is this route.
  [[nodiscard]] Use use_in(Device& device, std::span<const SurfaceUse> surfaces, VkPipelineStageFlags stages);
  [[nodiscard]] virtual Surface share_object(const SurfaceDesc& desc, const Origin& origin) = 0;

 protected:
  Recording(const Context& context, Route route);
  /// Each route leaves the queue idle.
  virtual ~Recording() = default;

  /// Throws where the caller has given none.
  [[nodiscard]] VkCommandBuffer commands() const;
  /// Adds the signals that end the submit, and says which use is its last.
  virtual std::uint64_t end_submit() = 0;
  /// Throws where waiting for that use might never end.
  void require_submitted(std::uint64_t use);

  /// In `begin_graphics`: the stages that touch the surfaces, and those that wait for the other side.
  [[nodiscard]] VkPipelineStageFlags use_stages(Work work) const {
    return own_stages_ != 0 ? own_stages_ : stages_of(work);
  }
  [[nodiscard]] VkPipelineStageFlags wait_stages() const { return use_stages(Work::any); }
  /// First in `end_graphics`: takes images back to the general layout.
  void restore_layouts(Surfaces surfaces);

  Gpu gpu_;
  Submits submits_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  /// Submits signal their last use on it, until one has been seen to arrive. In-queue has none.
  std::optional<HostTimeline> arrivals_;
  /// For a route whose CPU waits for each submit: all of them then signal, and with their own numbers.
  bool awaits_every_arrival_ = false;

 private:
  void change_layouts(VkPipelineStageFlags from, VkPipelineStageFlags to);

  bool seen_a_submit_ = false;
  VkPipelineStageFlags own_stages_ = 0;
  std::vector<SharedSurface*> listed_;
  std::vector<SurfaceUse> to_restore_;
  std::vector<VkImageMemoryBarrier> transitions_;
};

// One function for each kind of route.
[[nodiscard]] std::shared_ptr<Device> make_external_device(const Context& context, Route route,
                                                           std::shared_ptr<StreamCompute> compute);
[[nodiscard]] std::shared_ptr<Device> make_staged_device(const Context& context,
                                                         std::shared_ptr<StreamCompute> compute);
[[nodiscard]] std::shared_ptr<Device> make_in_queue_device(const Context& context);
[[nodiscard]] std::shared_ptr<Device> make_async_compute_device(const Context& context);

}  // namespace interopbench::vulkan
