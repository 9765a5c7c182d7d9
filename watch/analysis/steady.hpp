#pragma once

#include <algorithm>
#include <functional>

#include "measure/statistics.hpp"
#include "watch/analysis/tally.hpp"

namespace interopbench::harness::watch {

/// Figures of the steady frames. They are medians, so that a pause or a resize does not move them.
class Steady {
 public:
  explicit Steady(const Tally& tally) : tally_(tally) {}

  [[nodiscard]] double mean(Sum sum) const {
    return tally_.steady_total()[sum] /
           static_cast<double>(std::max<std::uint64_t>(tally_.steady_frames(), 1));
  }

  /// Of the turns, the share that `known` counts.
  [[nodiscard]] double share(Sum known) const {
    return mean(Sum::turns) > 0 ? mean(known) / mean(Sum::turns) : 0;
  }

  /// Whether one side runs ahead of the other too often for there to be gaps.
  [[nodiscard]] bool overlaps() const { return share(Sum::overlapping) > 0.1; }

  /// From the frames that have any `present`.
  [[nodiscard]] std::vector<double> samples(Sum present,
                                            const std::function<double(const Sums&)>& value) const {
    std::vector<double> values;
    for (const Sums& frame : tally_.kept()) {
      if (frame[present] > 0) values.push_back(value(frame));
    }
    return values;
  }

  /// The share of the frames that have any.
  [[nodiscard]] double frequency(Sum sum) const {
    const auto have = std::count_if(tally_.kept().begin(), tally_.kept().end(),
                                    [sum](const Sums& frame) { return frame[sum] > 0; });
    return static_cast<double>(have) / static_cast<double>(std::max<std::size_t>(tally_.kept().size(), 1));
  }

  /// In a frame that has any.
  [[nodiscard]] double usual(Sum sum) const {
    const std::vector<double> values = samples(sum, [sum](const Sums& frame) { return frame[sum]; });
    return values.empty() ? 0 : median(values);
  }

  /// Spread over all frames, where CUDA works in only some of them.
  [[nodiscard]] double a_frame(Sum sum) const { return usual(sum) * frequency(sum); }

 private:
  const Tally& tally_;
};

}  // namespace interopbench::harness::watch
