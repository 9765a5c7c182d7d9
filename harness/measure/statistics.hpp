#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace interopbench::harness {

/// Fewer samples cannot bound a median at 95%.
inline constexpr std::size_t samples_for_interval = 6;

struct Interval {
  double low = 0;
  double high = 0;
};

/// Linear interpolation between the closest ranks; `fraction` is in [0, 1] and `samples` is not empty.
[[nodiscard]] double percentile(std::span<const double> samples, double fraction);

[[nodiscard]] inline double median(std::span<const double> samples) { return percentile(samples, 0.5); }

/// The median's 95% interval from order statistics, which assumes no distribution: timings have long tails.
[[nodiscard]] Interval median_interval(std::span<const double> samples);

/// The 95% interval of the median of `samples`, which were taken in rounds with these medians. Samples of one
/// process are correlated, so this is Student's interval over the rounds, and never narrower than
/// median_interval. It works on logarithms, since a disturbance multiplies a time.
[[nodiscard]] Interval interval_over_rounds(std::span<const double> samples,
                                            std::span<const double> round_medians);

/// At most `max_count` of the samples, in their order. They are evenly spaced by rank, so they keep the
/// median and the shape of the whole.
[[nodiscard]] std::vector<double> downsample(std::span<const double> samples, std::size_t max_count);

}  // namespace interopbench::harness
