#include "measure/sampler.hpp"

#include <algorithm>
#include <cmath>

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

Batch Sampler::next_step() {
  const std::size_t items = std::size_t{spec_.count} * spec_.batch;
  const std::uint64_t number = next_number_++;
  return {number, static_cast<std::size_t>(number % spec_.in_flight) * items, items};
}

void Sampler::enqueue(std::uint64_t steps) {
  for (std::uint64_t i = 0; i < steps; ++i) {
    // The last step's flush is the one in `finish`, which carries the fence.
    frame_.flush();
    workload_.step(next_step());
  }
  workload_.drain();
}

double Sampler::run(std::uint64_t steps) {
  const Clock::time_point start = Clock::now();
  enqueue(steps);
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
  const std::uint64_t ring_steps = spec_.in_flight > 1 ? std::uint64_t{4} * spec_.in_flight : 2;
  std::uint64_t steps = std::max(divide_up(min_queued_frames, spec_.batch), ring_steps);
  const auto per_frame = [&](double total_us) { return total_us / static_cast<double>(steps * spec_.batch); };

  // The runs that find the sample's length are the warm-up. A slow case keeps the only one that it needs.
  double total_us = run(steps);
  while (total_us < sample_us / 2) {
    steps = static_cast<std::uint64_t>(
        std::ceil(static_cast<double>(steps) * std::min(sample_us / total_us, 16.0)));
    total_us = run(steps);
  }
  std::vector<double> samples{per_frame(total_us)};
  tight_ = sample(samples, {budget.min_us - total_us, budget.max_us - total_us},
                  [&] { return per_frame(run(steps)); });
  queued_steps_ = steps;
  return samples;
}

void Sampler::sample_latency(Budget budget) {
  const auto hand_offs = static_cast<double>(spec_.in_flight);
  const double frames = hand_offs * spec_.batch;
  Samples& samples = round_.samples;
  sample(samples["latency_us"], budget, [&] {
    // From idle nothing pushes back, so the time in the calls is the CPU's own.
    frame_.call_times() = {};
    const Clock::time_point start = Clock::now();
    enqueue(spec_.in_flight);
    const double enqueue_us = microseconds_since(start);
    frame_.wait_for_consumer();
    const double total_us = microseconds_since(start);
    frame_.finish();
    const CallTimes& calls = frame_.call_times();
    samples["cpu_us"].push_back(enqueue_us / frames);
    samples["map_us"].push_back(calls.map_us / frames);
    samples["unmap_us"].push_back(calls.unmap_us / frames);
    if (calls.register_us > 0) samples["register_us"].push_back(calls.register_us / frames);
    return total_us;
  });
}

void Sampler::sample_baseline(const char* metric, FrameMode sides, double budget_us, Baselines& baselines) {
  Case shared = spec_;
  shared.route =
      sides == FrameMode::cuda_only && frame_.compute().kind() == ComputeKind::vulkan_queue ? "queue" : "";
  shared.access.clear();
  std::vector<double>& samples = baselines[metric + case_id(shared)];
  if (samples.empty()) {
    frame_.set_mode(sides);
    run(spec_.in_flight);
    samples = sample_queued({budget_us / 2, budget_us}, budget_us / 5);
    frame_.set_mode(FrameMode::both);
  }
  round_.samples[metric] = samples;
}

bool Sampler::data_was_right() {
  if (const auto complaint = frame_.finish_and_check()) {
    round_.status = Status::wrong_data;
    round_.reason = *complaint;
    round_.samples.clear();
    round_.stopped_by.clear();
    round_.verified_frames = 0;
  }
  return round_.status == Status::ok;
}

void Sampler::verify(std::uint64_t min_frames) {
  const std::uint64_t steps =
      std::max({queued_steps_, divide_up(min_frames, spec_.batch), std::uint64_t{2} * spec_.in_flight + 1});
  frame_.set_verifying(true);
  run(steps);
  if (!workload_.cache().empty()) static_cast<void>(workload_.sample_copy(next_step()));
  frame_.set_verifying(false);
  round_.verified_frames = steps * spec_.batch;
  data_was_right();
}

void Sampler::measure(const RoundOptions& options, Baselines& baselines) {
  const double max_us = options.max_time * 1e6;
  const bool copies = !workload_.cache().empty();
  const auto budget = [&](double share) {
    if (copies && workload_.has_frames()) share /= 2;
    return Budget{options.min_time * 1e6 * share, max_us * share};
  };

  // More than once round the ring, for whatever is made on first use or on first reuse.
  run(spec_.in_flight + 1);
  if (workload_.has_frames()) {
    round_.samples["frame_us"] = sample_queued(budget(frame_share), max_us * queued_sample_share);
    sample_latency(budget(latency_share));
  }
  if (copies) {
    static_cast<void>(workload_.sample_copy(next_step()));
    tight_ = sample(round_.samples["copy_us"], budget(frame_share),
                    [&] { return workload_.sample_copy(next_step()); });
  }
  round_.stopped_by = tight_ ? "precision" : "time";
  if (!data_was_right()) return;

  if (options.verify) verify(options.min_verified_frames);
  // Last, since a baseline leaves the surfaces with stale contents.
  if (round_.status == Status::ok && workload_.has_baselines()) {
    sample_baseline("cuda_only_us", FrameMode::cuda_only, max_us * baseline_share, baselines);
    sample_baseline("graphics_only_us", FrameMode::graphics_only, max_us * baseline_share, baselines);
  }
}

}  // namespace interopbench::harness
