#include "watch/analysis/tally.hpp"

#include <algorithm>

namespace interopbench::harness::watch {

Sums& Sums::operator+=(const Sums& other) {
  std::transform(values.begin(), values.end(), other.values.begin(), values.begin(), std::plus());
  return *this;
}

void Tally::end_frames(double at_us, std::uint32_t count) {
  current_[Sum::frame_us] = frames_ == 0 ? 0 : std::max(at_us - last_end_us_, 0.0);
  last_end_us_ = at_us;
  for (double& value : current_.values) value /= count;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (++frames_ <= start_up_frames) {
      start_up_ += current_;
      start_up_end_us_ = at_us;
      continue;
    }
    steady_ += current_;
    if (kept_.size() < max_kept) {
      kept_.push_back(current_);
    } else if (const std::uint64_t place = random_() % steady_frames(); place < max_kept) {
      kept_[place] = current_;
    }
  }
  current_ = {};
}

Sums Tally::start_up() const {
  Sums sums = start_up_;
  if (steady_frames() == 0) sums += current_;
  return sums;
}

bool Repetition::starts_frame(std::uint64_t key) {
  constexpr std::size_t longest_frame = 8192;
  const bool repeats =
      keys_.size() == longest_frame || std::find(keys_.begin(), keys_.end(), key) != keys_.end();
  if (repeats) keys_.clear();
  keys_.push_back(key);
  return repeats;
}

}  // namespace interopbench::harness::watch
