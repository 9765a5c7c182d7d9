#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

namespace interopbench::harness::watch {

/// What is added up over a frame. Times are microseconds.
// clang-format off
enum class Sum : std::uint8_t {
  frame_us, turns, hand_offs, surfaces, registrations, register_us, map_us, unmap_us,
  cuda_work_us, outside_work_us, cuda_span_us, graphics_span_us, drawing_us, gaps_us, to_cuda_us,
  stall_us, stall_in_kernels_us,
  array_copy_us, array_copy_bytes, from_array_bytes, host_copy_us, host_copy_bytes, to_host_bytes,
  // Counts of the turns for which each of these is true.
  with_cuda_span, with_graphics_span, with_gaps, with_each_gap, overlapping, with_bound_drawing,
  after_no_drawing, on_last_surface, in_other_context,
  count,
};
// clang-format on

struct Sums {
  std::array<double, static_cast<std::size_t>(Sum::count)> values{};

  double& operator[](Sum sum) { return values.at(static_cast<std::size_t>(sum)); }
  double operator[](Sum sum) const { return values.at(static_cast<std::size_t>(sum)); }
  Sums& operator+=(const Sums& other);
};

/// A run cut into frames in one way. Its memory is bounded: it keeps totals, and a fair sample of the frames.
class Tally {
 public:
  /// The first frames make what is made on first use.
  static constexpr std::uint64_t start_up_frames = 3;
  static constexpr std::size_t max_kept = 1024;

  void add(Sum sum, double amount) { current_[sum] += amount; }
  /// What was added since the last call is that many equal frames.
  void end_frames(double at_us, std::uint32_t count = 1);

  [[nodiscard]] std::uint64_t steady_frames() const { return frames_ - std::min(frames_, start_up_frames); }
  [[nodiscard]] const Sums& steady_total() const { return steady_; }
  [[nodiscard]] const std::vector<Sums>& kept() const { return kept_; }
  /// With no steady frame, it is the whole run.
  [[nodiscard]] Sums start_up() const;
  [[nodiscard]] double start_up_end_us() const { return start_up_end_us_; }

 private:
  Sums current_;
  Sums start_up_;
  Sums steady_;
  std::vector<Sums> kept_;
  std::uint64_t frames_ = 0;
  double last_end_us_ = 0;
  double start_up_end_us_ = 0;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same events give the same figures.
};

/// Finds frames in things that repeat: a frame ends when one of its own comes again.
class Repetition {
 public:
  /// Returns whether `key` starts a frame.
  [[nodiscard]] bool starts_frame(std::uint64_t key);

 private:
  std::vector<std::uint64_t> keys_;
};

}  // namespace interopbench::harness::watch
