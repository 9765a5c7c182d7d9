#pragma once

#include <deque>

#include "route/binary_chain.hpp"
#include "vulkan/interop/semaphore.hpp"

namespace interopbench::vulkan {

/// Both directions of a route on binary semaphores. It does CUDA's waits and signals itself, and tells the
/// graphics side, which may be Vulkan or GL, which semaphores to use. Those are numbered from 0 as they are
/// made.
class BinarySemaphores {
 public:
  BinarySemaphores(const Gpu& gpu, StreamCompute& compute) : gpu_(gpu), compute_(compute) {}

  /// `graphics_signals(number)` must signal and flush at once. It is called only after a long run of uses.
  template <class Signal>
  void cuda_waits(std::uint64_t use, std::uint64_t next_release, Signal graphics_signals) {
    keep_spare();
    if (const auto overdue = number_of(uses_, uses_.chain.overdue_signal(use, releases_.chain.waited()))) {
      graphics_signals(*overdue);
    }
    while (const auto number = number_of(uses_, uses_.chain.next_wait(use, next_release)))
      all_[*number].cuda().wait(0);
  }

  void cuda_signals(std::uint64_t release) {
    keep_spare();
    signal_in_cuda(releases_.chain.signal(release, uses_.chain.waited()));
  }

  /// Call it until it returns none.
  [[nodiscard]] std::optional<std::size_t> next_graphics_wait(std::uint64_t release, std::uint64_t next_use) {
    keep_spare();
    signal_in_cuda(releases_.chain.overdue_signal(release, uses_.chain.waited()));
    return number_of(releases_, releases_.chain.next_wait(release, next_use));
  }

  [[nodiscard]] std::optional<std::size_t> graphics_signal(std::uint64_t use) {
    keep_spare();
    return number_of(uses_, uses_.chain.signal(use, releases_.chain.waited()));
  }

  [[nodiscard]] std::uint64_t waited_release() const noexcept { return releases_.chain.waited(); }
  [[nodiscard]] SharedSemaphore& operator[](std::size_t number) { return all_[number]; }

 private:
  struct Direction {
    BinaryChain chain;
    std::vector<std::size_t> numbers;
  };

  /// Made first, so that a failure cannot leave a signal in the books that was never issued.
  void keep_spare() {
    if (used_ == all_.size()) all_.emplace_back(gpu_, SemaphoreKind::binary, compute_);
  }

  std::optional<std::size_t> number_of(Direction& direction, std::optional<std::size_t> slot) {
    if (!slot) return {};
    if (*slot == direction.numbers.size()) direction.numbers.push_back(used_++);
    return direction.numbers[*slot];
  }

  void signal_in_cuda(std::optional<std::size_t> slot) {
    if (const auto number = number_of(releases_, slot)) all_[*number].cuda().signal(0);
  }

  const Gpu& gpu_;
  StreamCompute& compute_;
  std::deque<SharedSemaphore> all_;
  std::size_t used_ = 0;
  Direction uses_;
  Direction releases_;
};

}  // namespace interopbench::vulkan
