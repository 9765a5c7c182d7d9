#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace interopbench {

/// Keeps the books that let a pool of binary semaphores stand for one direction's timeline. Each signal needs
/// exactly one wait, and a semaphore may be signalled again only once that wait has run. The signaller knows
/// that it has run when it has itself waited for a later signal of the waiter's.
class BinaryChain {
 public:
  /// Beyond this many signals that nobody waited for, further ones are put off until somebody does.
  static constexpr std::size_t most_pending = 128;

  /// The semaphore to signal, unless the signal is put off. It is an index into the pool, and one past the
  /// end asks for a new semaphore. Values rise. `seen` is the other direction's `waited()`.
  [[nodiscard]] std::optional<std::size_t> signal(std::uint64_t value, std::uint64_t seen);

  /// Before waiting for `value`: the semaphore that the signaller must signal first, if it put that off.
  [[nodiscard]] std::optional<std::size_t> overdue_signal(std::uint64_t value, std::uint64_t seen);

  /// The next semaphore to wait on in order to get past `value`; call it until it returns none. `reply` is no
  /// more than the value of the first signal that the waiter will make after this wait, and more than its
  /// last.
  [[nodiscard]] std::optional<std::size_t> next_wait(std::uint64_t value, std::uint64_t reply);

  [[nodiscard]] std::uint64_t waited() const noexcept { return waited_; }

 private:
  struct Slot {
    bool pending = false;
    std::uint64_t value = 0;  ///< While pending, what it stands for; afterwards, the reply that frees it.
  };

  [[nodiscard]] std::size_t signal_newest(std::uint64_t seen);
  [[nodiscard]] std::optional<std::size_t> oldest_pending() const;

  std::vector<Slot> slots_;
  std::size_t pending_ = 0;
  std::uint64_t newest_ = 0;
  std::uint64_t signalled_ = 0;
  std::uint64_t waited_ = 0;
};

}  // namespace interopbench
