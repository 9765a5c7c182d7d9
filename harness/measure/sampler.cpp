#include "measure/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "measure/baseline_scope.hpp"
#include "measure/statistics.hpp"

namespace interopbench::harness {
namespace {

// Shares of a round's time.
constexpr double frame_share = 0.6;
constexpr double latency_share = 0.2;
constexpr double baseline_share = 0.1;
constexpr double queued_sample_share = 1.0 / 15;

constexpr std::uint64_t min_queued_frames = 3;
constexpr std::size_t max_samples = 1000;

bool is_tight(const std::vector<double>& samples) {
  constexpr std::size_t min_samples = 5;
  constexpr double widest = 0.02;
  if (samples.size() < min_samples) return false;
  const Interval interval = median_interval(samples);
  return interval.high - interval.low <= widest * median(samples);
}

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

}  // namespace

Batch Sampler::next_batch() {
  const std::size_t items = std::size_t{spec_.count} * spec_.batch;
  const std::uint64_t number = next_number_++;
  return {number, static_cast<std::size_t>(number % spec_.in_flight) * items, items};
}

void Sampler::enqueue(std::uint64_t batches) {
  for (std::uint64_t i = 0; i < batches; ++i) {
    // The last batch's flush is the one in `finish`, which carries the fence.
    frame_.flush();
    workload_.run(next_batch());
  }
  workload_.drain();
}

double Sampler::run(std::uint64_t batches) {
  const Clock::time_point start = Clock::now();
  enqueue(batches);
  frame_.finish();
  return microseconds_since(start);
}

/// Returns whether it stopped because the median's interval was tight.
template <class Take>
bool Sampler::sample(std::vector<double>& samples, Budget budget, Take take) {
  const Clock::time_point start = Clock::now();
  for (std::size_t next_look = 0;;) {
    const double elapsed = microseconds_since(start);
    if (!samples.empty() && (elapsed >= budget.max_us || samples.size() >= max_samples))
      return is_tight(samples);
    // Sorting after every one of many samples would leave the GPU idle between them.
    if (elapsed >= budget.min_us && samples.size() >= next_look) {
      if (is_tight(samples)) return true;
      next_look = samples.size() + samples.size() / 4;
    }
    samples.push_back(take());
  }
}

std::vector<double> Sampler::sample_queued(Budget budget, double sample_us) {
  // A ring must be gone round several times, or filling it would be most of the sample.
  const std::uint64_t ring_batches = spec_.in_flight > 1 ? std::uint64_t{4} * spec_.in_flight : 2;
  std::uint64_t batches = std::max(divide_up(min_queued_frames, spec_.batch), ring_batches);
  const auto per_frame = [&](double total_us) {
    return total_us / static_cast<double>(batches * spec_.batch);
  };

  // The runs that find the sample's length are the warm-up. A slow case keeps the only one that it needs.
  double total_us = run(batches);
  while (total_us < sample_us / 2) {
    batches = static_cast<std::uint64_t>(
        std::ceil(static_cast<double>(batches) * std::min(sample_us / total_us, 16.0)));
    total_us = run(batches);
  }
  std::vector<double> samples{per_frame(total_us)};
  tight_ = sample(samples, {budget.min_us - total_us, budget.max_us - total_us},
                  [&] { return per_frame(run(batches)); });
  queued_batches_ = batches;
  return samples;
}

void Sampler::sample_latency(Budget budget) {
  const auto hand_offs = static_cast<double>(spec_.in_flight);
  const double frames = hand_offs * spec_.batch;
  sample(samples_of("latency_us"), budget, [&] {
    // From idle nothing pushes back, so the time in the calls is the CPU's own.
    frame_.call_times() = {};
    const Clock::time_point start = Clock::now();
    enqueue(spec_.in_flight);
    const double enqueue_us = microseconds_since(start);
    frame_.wait_for_consumer();
    const double total_us = microseconds_since(start);
    frame_.finish();
    const CallTimes& calls = frame_.call_times();
    samples_of("cpu_us").push_back(enqueue_us / frames);
    samples_of("map_us").push_back(calls.map_us / frames);
    samples_of("unmap_us").push_back(calls.unmap_us / frames);
    if (calls.register_us > 0) samples_of("register_us").push_back(calls.register_us / frames);
    return total_us;
  });
}

void Sampler::sample_baseline(MetricName metric, Side side, double budget_us) {
  BaselineScope alone(context_, side);
  run(spec_.in_flight);
  samples_of(metric) = sample_queued({budget_us / 2, budget_us}, budget_us / 5);
  alone.end();
}

bool Sampler::data_was_right() {
  if (const auto complaint = context_.verifier.finish_and_check()) {
    round_.status = Status::wrong_data;
    round_.reason = *complaint;
    round_.samples.clear();
    round_.stopped_by.clear();
    round_.verified_frames = 0;
  }
  return round_.status == Status::ok;
}

void Sampler::verify(std::uint64_t min_frames) {
  const std::uint64_t batches =
      std::max({queued_batches_, divide_up(min_frames, spec_.batch), std::uint64_t{2} * spec_.in_flight + 1});
  context_.verifier.check_every_texel(true);
  run(batches);
  if (!workload_.cache().empty()) static_cast<void>(workload_.sample_copy(next_batch()));
  context_.verifier.check_every_texel(false);
  round_.verified_frames = batches * spec_.batch;
  data_was_right();
}

void Sampler::measure(const RoundOptions& options) {
  const double max_us = options.max_time * 1e6;
  const bool copies = !workload_.cache().empty();
  const auto budget = [&](double share) {
    if (copies && workload_.has_frames()) share /= 2;
    return Budget{options.min_time * 1e6 * share, max_us * share};
  };

  // More than once round the ring, for whatever is made on first use or on first reuse.
  run(spec_.in_flight + 1);
  if (workload_.has_frames()) {
    samples_of("frame_us") = sample_queued(budget(frame_share), max_us * queued_sample_share);
    sample_latency(budget(latency_share));
  }
  if (copies) {
    static_cast<void>(workload_.sample_copy(next_batch()));
    tight_ = sample(samples_of("copy_us"), budget(frame_share),
                    [&] { return workload_.sample_copy(next_batch()); });
  }
  round_.stopped_by = tight_ ? "precision" : "time";
  if (!data_was_right()) return;

  if (options.verify) verify(options.min_verified_frames);
  // Last, since a baseline leaves the surfaces with stale contents.
  if (round_.status == Status::ok && workload_.has_baselines()) {
    sample_baseline("cuda_only_us", Side::cuda, max_us * baseline_share);
    sample_baseline("graphics_only_us", Side::graphics, max_us * baseline_share);
  }
}

}  // namespace interopbench::harness
