#include "route/binary_chain.hpp"

#include <algorithm>

namespace interopbench {
namespace {

/// A waiter that needs nothing recent still keeps up. Otherwise the other direction would never learn that
/// its semaphores are free, and would grow without end.
std::uint64_t with_bounded_lag(std::uint64_t value, std::uint64_t newest) {
  return std::max(value, newest - std::min<std::uint64_t>(newest, BinaryChain::most_pending / 2));
}

}  // namespace

std::optional<std::size_t> BinaryChain::signal(std::uint64_t value, std::uint64_t seen) {
  newest_ = value;
  return pending_ < most_pending ? std::optional(signal_newest(seen)) : std::nullopt;
}

std::optional<std::size_t> BinaryChain::overdue_signal(std::uint64_t value, std::uint64_t seen) {
  return with_bounded_lag(value, newest_) > signalled_ ? std::optional(signal_newest(seen)) : std::nullopt;
}

std::size_t BinaryChain::signal_newest(std::uint64_t seen) {
  const auto is_free = [seen](const Slot& slot) { return !slot.pending && slot.value <= seen; };
  const auto slot =
      static_cast<std::size_t>(std::find_if(slots_.begin(), slots_.end(), is_free) - slots_.begin());
  if (slot == slots_.size()) slots_.emplace_back();
  slots_[slot] = {true, newest_};
  signalled_ = newest_;
  ++pending_;
  return slot;
}

std::optional<std::size_t> BinaryChain::next_wait(std::uint64_t value, std::uint64_t reply) {
  if (waited_ >= with_bounded_lag(value, newest_)) return {};
  const std::optional<std::size_t> slot = oldest_pending();
  if (slot) {
    waited_ = slots_[*slot].value;
    slots_[*slot] = {false, reply};
    --pending_;
  }
  return slot;
}

std::optional<std::size_t> BinaryChain::oldest_pending() const {
  std::optional<std::size_t> oldest;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].pending && (!oldest || slots_[i].value < slots_[*oldest].value)) oldest = i;
  }
  return oldest;
}

}  // namespace interopbench
