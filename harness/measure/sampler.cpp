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

/// Paced frames cannot be hurried, so over all its rounds a case may sample for this many times `max_time`.
constexpr double paced_times_max_time = 25;

/// Paced frames that are not timed need to start from idle, but need not wait out a slow pace.
constexpr double longest_untimed_period_us = 50'000;
constexpr std::uint64_t min_queued_frames = 3;
constexpr std::size_t max_samples = 1000;

bool is_tight(const std::vector<double>& samples) {
  constexpr double widest = 0.02;
  if (samples.size() < samples_for_interval) return false;
  const Interval interval = median_interval(samples);
  return interval.high - interval.low <= widest * median(samples);
}

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

/// The shortest queued run in which starting and ending are a small part.
std::uint64_t min_queued_hand_offs(const Case& spec, bool is_baseline) {
  const bool short_load = spec.is_loaded() && spec.work_ms() < (spec.frame ? 5 : 50);
  const std::uint64_t hand_offs =
      std::max<std::uint64_t>(divide_up(min_queued_frames * (short_load ? 2 : 1), spec.batch), 2);
  if (spec.in_flight == 1 || (spec.is_loaded() && is_baseline)) return hand_offs;
  // A ring must be gone round several times, and under load one side takes longer to get ahead of the other.
  return std::uint64_t{short_load ? 12U : 4U} * spec.in_flight;
}

struct Holdings {
  std::uint64_t free_gpu_bytes;
  std::uint64_t handles;
};

Holdings holdings(CaseContext& context) {
  Compute& compute = context.graphics.device().compute();
  return {compute.kind() == ComputeKind::cpu ? 0 : compute.free_bytes(), platform::count_handles()};
}

Growth growth(Holdings before, Holdings after) {
  return {before.free_gpu_bytes - std::min(before.free_gpu_bytes, after.free_gpu_bytes),
          after.handles - std::min(after.handles, before.handles)};
}

}  // namespace

HandOff Sampler::hand_off_numbered(std::uint64_t number) const {
  const std::size_t items = spec_.surfaces() * spec_.batch;
  return {number, static_cast<std::size_t>(number % spec_.in_flight) * items, items};
}

void Sampler::acquire_ahead() {
  if (workload_.acquires_ahead())
    frame_.acquire_ahead(workload_.surfaces_of(hand_off_numbered(next_number_)));
}

void Sampler::enqueue(std::uint64_t hand_offs, std::optional<Clock::time_point> due) {
  for (std::uint64_t i = 0; i < hand_offs; ++i) {
    // The last hand-off's flush is the one in `finish`, which carries the fence. A replay has flushes of its
    // own.
    if (!spec_.frame) frame_.flush();
    if (i > 0) acquire_ahead();
    if (recorder_ != nullptr) recorder_->begin_hand_off(due);
    const NvtxRange range("frame");
    workload_.run(next_hand_off());
  }
  // Flat out, a later frame does what is left here. A paced frame does it itself.
  if (recorder_ != nullptr && !due) recorder_->end_hand_off();
  workload_.drain();
}

double Sampler::run(std::uint64_t hand_offs) {
  const Clock::time_point start = Clock::now();
  enqueue(hand_offs);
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
  std::uint64_t hand_offs = min_queued_hand_offs(spec_, frame_.is_baseline());
  const auto per_frame = [&](double total_us) {
    return total_us / static_cast<double>(hand_offs * spec_.batch);
  };

  // The runs that find the sample's length are the warm-up. A slow case keeps the only one that it needs.
  double total_us = run(hand_offs);
  while (total_us < sample_us / 2) {
    hand_offs = static_cast<std::uint64_t>(
        std::ceil(static_cast<double>(hand_offs) * std::min(sample_us / total_us, 16.0)));
    total_us = run(hand_offs);
  }
  std::vector<double> samples{per_frame(total_us)};
  tight_ = sample(samples, {budget.min_us - total_us, budget.max_us - total_us},
                  [&] { return per_frame(run(hand_offs)); });
  queued_hand_offs_ = hand_offs;
  return samples;
}

double Sampler::time_from_idle(std::uint64_t hand_offs, Clock::time_point start, bool sample_calls) {
  // From idle nothing pushes back, so the time in the calls is the CPU's own.
  frame_.call_times() = {};
  enqueue(hand_offs, start);
  const double enqueue_us = microseconds_since(start);
  frame_.wait_for_consumer();
  const double total_us = microseconds_since(start);
  frame_.finish();
  if (spec_.is_paced()) acquire_ahead();
  if (!sample_calls) return total_us;
  const auto frames = static_cast<double>(hand_offs * spec_.batch);
  const CallTimes& calls = frame_.call_times();
  samples_of("cpu_us").push_back(enqueue_us / frames);
  samples_of("map_us").push_back(calls.map_us / frames);
  samples_of("unmap_us").push_back(calls.unmap_us / frames);
  if (calls.register_us > 0) samples_of("register_us").push_back(calls.register_us / frames);
  return total_us;
}

void Sampler::sample_latency(Budget budget) {
  sample(samples_of("latency_us"), budget,
         [&] { return time_from_idle(spec_.in_flight, Clock::now(), true); });
}

void Sampler::run_paced(std::uint64_t hand_offs) {
  const Pacer pacer = make_pacer(longest_untimed_period_us);
  acquire_ahead();
  for (std::uint64_t i = 0; i < hand_offs; ++i) time_from_idle(1, pacer.wait(), false);
}

void Sampler::sample_paced(const RoundOptions& options) {
  const NvtxRange range("paced frames");
  const double period_us = 1e6 / spec_.hz;
  const std::uint64_t wanted = divide_up(frames_for_p99, options.rounds);
  const double max_us = paced_times_max_time * options.max_time * 1e6 / options.rounds;
  run_paced(2);

  std::vector<double>& latencies = samples_of("latency_us");
  std::uint64_t missed = 0;
  const Pacer pacer = make_pacer(max_us);
  const Clock::time_point start = Clock::now();
  const auto has_enough = [&] {
    const double elapsed = microseconds_since(start);
    if (latencies.size() >= wanted && elapsed >= options.min_time * 1e6) return true;
    return !latencies.empty() && elapsed + period_us * spec_.batch > max_us;
  };
  while (!has_enough()) {
    // A batch is handed over when its last frame is due, so the others have waited.
    const double newest_us = time_from_idle(1, pacer.wait(), true);
    for (std::uint32_t waited = 0; waited < spec_.batch; ++waited) {
      if (newest_us + waited * period_us > period_us) ++missed;
    }
    latencies.push_back(newest_us + (spec_.batch - 1) * period_us);
  }
  round_.missed_frames = static_cast<double>(missed) / static_cast<double>(latencies.size() * spec_.batch);
  tight_ = is_tight(latencies);
}

std::optional<Timeline> Sampler::record(TurnRecorder& recorder, std::uint64_t hand_offs) {
  recorder.start();
  recorder_ = &recorder;
  spec_.is_paced() ? run_paced(hand_offs) : static_cast<void>(run(hand_offs));
  recorder_ = nullptr;
  return recorder.stop();
}

void Sampler::sample_turns(bool trace) {
  constexpr std::uint64_t max_turns = 8192;
  const bool has_metrics = workload_.has_turns();
  if (!has_metrics && !trace && !spec_.frame) return;
  const NvtxRange range("timestamps");
  const std::uint64_t paced_hand_offs =
      std::clamp<std::uint64_t>(static_cast<std::uint64_t>(spec_.hz / 16 / spec_.batch), 3, 20);
  const std::uint64_t wanted =
      spec_.is_paced() ? paced_hand_offs : std::max<std::uint64_t>(queued_hand_offs_, 4);
  const std::uint64_t hand_offs =
      std::min({wanted, max_turns / turns_per_hand_off_, std::uint64_t{max_samples}});
  if (hand_offs < 2) {
    round_.notes.emplace_back(
        "a frame has too many hand-offs for GPU timestamps, so there are no gaps or spans");
    return;
  }
  TurnRecorder recorder(context_, static_cast<std::uint32_t>(hand_offs * turns_per_hand_off_));
  const std::optional<Timeline> timeline = recorder.works() ? record(recorder, hand_offs) : std::nullopt;
  if (!timeline) {
    round_.notes.emplace_back("graphics gave no steady GPU timestamps, so there are no gaps or spans");
    return;
  }
  if (has_metrics) add_gaps_and_spans(round_, *timeline, spec_.batch);
  if (spec_.frame) round_.turns = turns_of_a_frame(*timeline);
  if (trace) round_.trace = trace_of(*timeline);
}

void Sampler::sample_baseline(MetricName metric, Side side, double budget_us) {
  const NvtxRange range(side == Side::cuda ? "CUDA alone" : "graphics alone");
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
    round_.missed_frames.reset();
    round_.trace.clear();
    round_.turns.clear();
  }
  return round_.status == Status::ok;
}

void Sampler::verify(std::uint64_t min_frames) {
  const NvtxRange range("check every texel");
  std::uint64_t hand_offs = std::max(
      {queued_hand_offs_, divide_up(min_frames, spec_.batch), std::uint64_t{2} * spec_.in_flight + 1});
  context_.verifier.check_every_texel(true);
  // Queued even for a paced case: where the CPU waits after each frame, missing synchronisation goes unseen.
  // The first frame may make pipelines, which takes the CPU longer than any writer.
  frame_.write_slowly(2);
  run(hand_offs);
  frame_.write_slowly(0);
  if (spec_.is_paced()) {
    run_paced(min_queued_frames);
    hand_offs += min_queued_frames;
  }
  if (!workload_.cache().empty()) static_cast<void>(workload_.sample_copy(next_hand_off()));
  context_.verifier.check_every_texel(false);
  round_.verified_frames = hand_offs * spec_.batch;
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
  const std::uint64_t turns_before = frame_.turns();
  run(spec_.in_flight + 1);
  turns_per_hand_off_ = divide_up(frame_.turns() - turns_before, spec_.in_flight + 1);
  if (workload_.acquires_ahead()) ++turns_per_hand_off_;
  const std::optional<Holdings> before =
      workload_.could_leak() ? std::optional(holdings(context_)) : std::nullopt;
  if (spec_.is_paced()) {
    sample_paced(options);
  } else if (workload_.has_frames()) {
    const NvtxRange range("timed frames");
    samples_of("frame_us") = sample_queued(budget(frame_share), max_us * queued_sample_share);
    sample_latency(budget(latency_share));
  }
  if (before) round_.growth = growth(*before, holdings(context_));
  if (copies) {
    static_cast<void>(workload_.sample_copy(next_hand_off()));
    tight_ = sample(samples_of("copy_us"), budget(frame_share),
                    [&] { return workload_.sample_copy(next_hand_off()); });
  }
  if (workload_.has_frames()) sample_turns(options.trace);
  round_.stopped_by = tight_ ? "precision" : "time";
  if (!data_was_right()) return;

  if (options.verify) verify(options.min_verified_frames);
  // Last, since a baseline leaves the surfaces with stale contents.
  if (round_.status == Status::ok && workload_.has_baselines()) {
    workload_.prepare_flat_out();
    sample_baseline("cuda_only_us", Side::cuda, max_us * baseline_share);
    sample_baseline("graphics_only_us", Side::graphics, max_us * baseline_share);
  }
}

}  // namespace interopbench::harness
