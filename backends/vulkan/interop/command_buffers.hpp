#pragma once

#include <array>

#include "vulkan/interop/semaphore.hpp"

namespace interopbench::vulkan {

/// Keeps a command buffer open for one queue. They are recycled a pool at a time, so that a submit needs
/// neither a signal nor a reset of its own.
class CommandBuffers {
 public:
  CommandBuffers(const Gpu& gpu, VkQueue queue, std::uint32_t family);
  ~CommandBuffers();

  [[nodiscard]] VkCommandBuffer commands() const noexcept { return pools_[pool_].buffers[buffer_]; }

  /// Submits the open command buffer and opens the next.
  void submit(Semaphores& semaphores, bool awaitable);
  /// Polls until the last awaitable submit has finished.
  void wait() { progress_.wait(signals_); }

 private:
  struct Pool {
    Owned<VkCommandPool> handle;
    std::uint64_t last_signal = 0;
    std::array<VkCommandBuffer, 64> buffers{};
  };

  void begin();

  const Gpu& gpu_;
  VkQueue queue_;
  HostTimeline progress_;
  std::uint64_t signals_ = 0;
  std::array<Pool, 4> pools_;
  std::size_t pool_ = 0;
  std::size_t buffer_ = 0;
};

}  // namespace interopbench::vulkan
