#pragma once

#include <optional>

#include "watch/tracer/recorder.hpp"
#include "watch/tracer/vulkan/device.hpp"

namespace interopbench::tracer::vulkan {

/// GPU timestamps around the submits of one queue. Like the queue, it serves one thread at a time. It never
/// waits: while all its slots are in use, submits go unstamped.
class QueueStamps {
 public:
  struct Bracket {
    /// Goes first, unless it is null. A stamp that follows a reset in one command buffer is taken before
    /// NVIDIA's GPU has switched to graphics.
    VkCommandBuffer reset = VK_NULL_HANDLE;
    /// For a submit of its own before one that waits. It runs when the GPU first turns to graphics, which may
    /// be in the middle of CUDA's work.
    VkCommandBuffer before_waits = VK_NULL_HANDLE;
    VkCommandBuffer before = VK_NULL_HANDLE;
    VkCommandBuffer after = VK_NULL_HANDLE;
  };

  QueueStamps(const Device& device, std::uint32_t family) : device_(device), family_(family) {}
  QueueStamps(const QueueStamps&) = delete;
  QueueStamps& operator=(const QueueStamps&) = delete;
  /// The queue is idle.
  ~QueueStamps();

  /// Records the stamps that the GPU has taken.
  void collect();
  /// The caller puts these around a submit's own command buffers. Their stamps' numbers go into `submit`.
  [[nodiscard]] std::optional<Bracket> next(Submitted& submit);
  /// After a submit that failed, whose stamps will never come.
  void give_up() { has_failed_ = true; }

 private:
  /// Slots whose queries the first of them resets, since a reset lengthens a submit as much as a stamp does.
  static constexpr std::uint32_t group = 32;

  struct Slot {
    Bracket bracket;
    /// Until it is set, the queries may hold their last use's results, and some drivers wait when asked for
    /// them.
    VkEvent done = VK_NULL_HANDLE;
    std::uint64_t number = 0;
    bool waits = false;
  };

  [[nodiscard]] bool make_pools();
  template <class Record>
  [[nodiscard]] bool make_commands(VkCommandBuffer& commands, Record record_commands);
  [[nodiscard]] bool prepare(std::uint32_t index);
  [[nodiscard]] std::uint64_t nanoseconds(std::uint64_t ticks) const;

  const Device& device_;
  std::uint32_t family_;
  VkCommandPool commands_ = VK_NULL_HANDLE;
  VkQueryPool queries_ = VK_NULL_HANDLE;
  std::array<Slot, 8 * std::size_t{group}> slots_{};
  std::uint32_t issued_ = 0;
  std::uint32_t collected_ = 0;
  bool has_failed_ = false;
  ClockReader clock_;
};

}  // namespace interopbench::tracer::vulkan
