#pragma once

#include <atomic>

#include "watch/tracer/event.hpp"

namespace interopbench::tracer {

/// The variable that holds the path of the buffer, and the name of its memory file.
inline constexpr const char* buffer_variable = "INTEROPBENCH_WATCH";
inline constexpr const char* buffer_name = "interopbench-watch-2";

/// Shared memory that all watched threads and processes write and `watch` reads, so what was written outlasts
/// a crash. It starts as zeros. A writer never waits: when the buffer is full, the event is only counted.
class EventBuffer {
 public:
  static constexpr std::uint64_t capacity = 1 << 16;

  std::atomic<bool> ended;
  std::atomic<std::uint64_t> dropped;

  void write(const Event& event) {
    std::uint64_t index = head_.load();
    do {
      // Signed, since `index` may be older than the tail.
      if (static_cast<std::int64_t>(index - tail_.load()) >= static_cast<std::int64_t>(capacity)) {
        ++dropped;
        return;
      }
    } while (!head_.compare_exchange_weak(index, index + 1));
    Slot& slot = slots_[index % capacity];
    slot.event = event;
    slot.written.store(index + 1, std::memory_order_release);
  }

  [[nodiscard]] bool is_empty() const { return head_.load() == tail_.load(); }

  /// False where the buffer is empty, or its oldest event is still being written.
  [[nodiscard]] bool read(Event& event) {
    const Slot& slot = slots_[tail_.load() % capacity];
    if (slot.written.load(std::memory_order_acquire) != tail_.load() + 1) return false;
    event = slot.event;
    ++tail_;
    return true;
  }

  /// For an event whose writer died before it had finished.
  void skip() {
    ++tail_;
    ++dropped;
  }

 private:
  struct Slot {
    std::atomic<std::uint64_t> written;
    Event event;
  };

  alignas(64) std::atomic<std::uint64_t> head_;
  alignas(64) std::atomic<std::uint64_t> tail_;
  std::array<Slot, capacity> slots_;
};

}  // namespace interopbench::tracer
