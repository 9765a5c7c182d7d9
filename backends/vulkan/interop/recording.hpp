#pragma once

#include "vulkan/interop/gpu.hpp"

namespace interopbench::vulkan {

/// What every Vulkan route has: the caller's device, command buffer and next submit.
class Recording {
 public:
  void record_into(VkCommandBuffer commands) noexcept { commands_ = commands; }
  Semaphores& take_semaphores();

 protected:
  Recording(const Context& context, Route route) : gpu_(context, route) {}
  virtual ~Recording() = default;

  /// Throws where the caller has given none.
  [[nodiscard]] VkCommandBuffer commands() const;
  /// Adds the signals that end the submit.
  virtual void end_submit() {}
  /// For waits that would otherwise never end.
  static void require_submitted(bool submitted);

  Gpu gpu_;
  Semaphores next_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;

 private:
  Semaphores taken_;
};

// One function for each kind of route.
[[nodiscard]] std::shared_ptr<Device> make_external_device(const Context& context, Route route,
                                                           std::shared_ptr<StreamCompute> compute);
[[nodiscard]] std::shared_ptr<Device> make_staged_device(const Context& context,
                                                         std::shared_ptr<StreamCompute> compute);
[[nodiscard]] std::shared_ptr<Device> make_in_queue_device(const Context& context);

}  // namespace interopbench::vulkan
