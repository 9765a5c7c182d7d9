#pragma once

#include "catalog/metrics.hpp"
#include "measure/pacer.hpp"
#include "measure/turn_recorder.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {

/// The one timing loop. It runs a prepared workload and fills in `round`; wrong data ends it at once.
class Sampler {
 public:
  Sampler(CaseContext& context, Workload& workload, const Case& spec, Round& round)
      : context_(context), frame_(context.frame), workload_(workload), spec_(spec), round_(round) {}

  void measure(const RoundOptions& options);
  /// Checks every texel of at least that many queued frames.
  void verify(std::uint64_t min_frames);

  /// Queues that many hand-offs and returns the microseconds until both sides have finished them.
  double run(std::uint64_t hand_offs);
  /// Runs that many on the case's schedule, flat out or paced, under `recorder`.
  [[nodiscard]] std::optional<Timeline> record(TurnRecorder& recorder, std::uint64_t hand_offs);

 private:
  struct Budget {
    double min_us;
    double max_us;
  };

  std::vector<double>& samples_of(MetricName metric) { return round_.samples[std::string(metric.text)]; }
  template <class Take>
  bool sample(std::vector<double>& samples, Budget budget, Take take);
  std::vector<double> sample_queued(Budget budget, double sample_us);
  void sample_latency(Budget budget);
  void sample_paced(const RoundOptions& options);
  void sample_turns(bool trace);
  /// Runs that many from idle and returns the microseconds from `start` until their consumer is done.
  double time_from_idle(std::uint64_t hand_offs, Clock::time_point start, bool sample_calls);
  [[nodiscard]] Pacer make_pacer(double longest_period_us) const {
    return {std::min(1e6 / spec_.hz * spec_.batch, longest_period_us), Clock::now()};
  }
  void run_paced(std::uint64_t hand_offs);
  void sample_baseline(MetricName metric, Side side, double budget_us);
  void enqueue(std::uint64_t hand_offs, std::optional<Clock::time_point> due = {});
  [[nodiscard]] HandOff hand_off_numbered(std::uint64_t number) const;
  HandOff next_hand_off() { return hand_off_numbered(next_number_++); }
  /// Where the case does so.
  void acquire_ahead();
  bool data_was_right();

  CaseContext& context_;
  FrameContext& frame_;
  Workload& workload_;
  const Case& spec_;
  Round& round_;
  std::uint64_t next_number_ = 0;
  std::uint64_t queued_hand_offs_ = 0;
  std::uint64_t turns_per_hand_off_ = 0;
  TurnRecorder* recorder_ = nullptr;
  bool tight_ = false;
};

}  // namespace interopbench::harness
