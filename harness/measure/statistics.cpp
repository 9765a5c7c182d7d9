#include "measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace interopbench::harness {
namespace {

constexpr double normal_975 = 1.96;

std::vector<double> sorted(std::span<const double> samples) {
  std::vector<double> copy(samples.begin(), samples.end());
  std::sort(copy.begin(), copy.end());
  return copy;
}

/// The 97.5% point of Student's t. Past the table, a series in 1/degrees is right to three digits.
double student_975(std::size_t degrees) {
  constexpr std::array table{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
  if (degrees <= table.size()) return table.at(degrees - 1);
  const double inverse = 1 / static_cast<double>(degrees);
  return normal_975 + 2.372 * inverse + 3.05 * inverse * inverse;
}

double standard_error(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1) / count);
}

}  // namespace

double percentile(std::span<const double> samples, double fraction) {
  const std::vector<double> order = sorted(samples);
  const double rank = fraction * static_cast<double>(order.size() - 1);
  const double below = std::floor(rank);
  return std::lerp(order.at(static_cast<std::size_t>(below)),
                   order.at(static_cast<std::size_t>(std::ceil(rank))), rank - below);
}

Interval median_interval(std::span<const double> samples) {
  const std::vector<double> order = sorted(samples);
  // The number of samples below the true median is binomial, with a deviation of half the count's root.
  const auto count = static_cast<double>(order.size());
  const double outside = std::floor((count - normal_975 * std::sqrt(count) - 1) / 2);
  const auto skipped = static_cast<std::size_t>(std::max(outside, 0.0));
  return {order.at(skipped), order.at(order.size() - 1 - skipped)};
}

Interval interval_over_rounds(std::span<const double> samples, std::span<const double> round_medians) {
  const Interval within = median_interval(samples);
  if (round_medians.size() < 2) return within;
  constexpr double nanosecond = 1e-3;  // A coarse clock can read zero, which has no logarithm.
  std::vector<double> logs;
  logs.reserve(round_medians.size());
  for (const double value : round_medians) logs.push_back(std::log(std::max(value, nanosecond)));
  const double factor = std::exp(student_975(logs.size() - 1) * standard_error(logs));
  const double centre = median(samples);
  return {std::min(within.low, centre / factor), std::max(within.high, centre * factor)};
}

std::vector<double> downsample(std::span<const double> samples, std::size_t max_count) {
  if (samples.size() <= max_count) return {samples.begin(), samples.end()};
  std::vector<std::size_t> by_rank(samples.size());
  std::iota(by_rank.begin(), by_rank.end(), std::size_t{0});
  std::sort(by_rank.begin(), by_rank.end(),
            [samples](std::size_t a, std::size_t b) { return samples[a] < samples[b]; });
  std::vector<std::size_t> chosen(max_count);
  for (std::size_t i = 0; i < max_count; ++i)
    chosen[i] = by_rank[(2 * i + 1) * samples.size() / (2 * max_count)];
  std::sort(chosen.begin(), chosen.end());
  std::vector<double> kept(max_count);
  std::transform(chosen.begin(), chosen.end(), kept.begin(), [samples](std::size_t i) { return samples[i]; });
  return kept;
}

}  // namespace interopbench::harness
