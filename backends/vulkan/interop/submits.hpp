#pragma once

#include "interopbench/vulkan.hpp"

namespace interopbench::vulkan {

/// The semaphores of the caller's submits to one queue. A submit cannot be seen from here, but one whose
/// signals were never read has surely not been made.
class Submits {
 public:
  /// What the next `take` hands out.
  Semaphores next;

  /// `turns` is the number of the last use or release that the submit holds.
  [[nodiscard]] Semaphores& take(std::uint64_t turns);

  /// Submits are numbered from 1 as they are taken.
  [[nodiscard]] std::uint64_t taken() const noexcept { return taken_.number_; }
  [[nodiscard]] std::uint64_t last_read() const noexcept { return *last_read_; }
  [[nodiscard]] std::uint64_t taken_turns() const noexcept { return taken_turns_; }
  /// The last turn of the last submit whose signals were read.
  [[nodiscard]] std::uint64_t read_turns() const noexcept {
    return last_read() == taken() ? taken_turns_ : earlier_turns_;
  }

 private:
  Semaphores taken_;
  std::shared_ptr<std::uint64_t> last_read_ = std::make_shared<std::uint64_t>(0);
  std::size_t own_waits_ = 0;  ///< The entries of `taken_` after these are the caller's.
  std::size_t own_signals_ = 0;
  std::uint64_t taken_turns_ = 0;
  std::uint64_t earlier_turns_ = 0;
};

}  // namespace interopbench::vulkan
