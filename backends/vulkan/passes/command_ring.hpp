#pragma once

#include <array>

#include "vulkan/interop/semaphore.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::vulkan {

/// Keeps a command buffer open for the device to record into. They are recycled a pool at a time, so that a
/// submit needs neither a signal nor a reset of its own.
class CommandRing {
 public:
  CommandRing(const Gpu& gpu, Device& device);
  ~CommandRing();

  [[nodiscard]] VkCommandBuffer commands() const noexcept { return pools_[pool_].buffers[buffer_]; }

  /// `wait` and `signal` are binary semaphores to add, or null. With `finish` it polls until the queue is
  /// idle.
  void submit(VkSemaphore wait, VkSemaphore signal, bool finish);

 private:
  struct Pool {
    Owned<VkCommandPool> handle;
    std::uint64_t last_signal = 0;
    std::array<VkCommandBuffer, 64> buffers{};
  };

  void begin();

  const Gpu& gpu_;
  Device& device_;
  HostTimeline progress_;
  std::uint64_t signals_ = 0;
  std::array<Pool, 4> pools_;
  std::size_t pool_ = 0;
  std::size_t buffer_ = 0;
};

}  // namespace interopbench::vulkan
