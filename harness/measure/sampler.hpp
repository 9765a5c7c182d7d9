#pragma once

#include <map>
#include <string>

#include "measure/case_runner.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {

/// Baselines that were measured already, by metric and case, whatever the route.
using Baselines = Samples;

/// The one sampler loop. It runs a prepared workload and fills in `round`; wrong data ends it at once.
class Sampler {
 public:
  Sampler(FrameContext& frame, Workload& workload, const Case& spec, Round& round)
      : frame_(frame), workload_(workload), spec_(spec), round_(round) {}

  void measure(const RoundOptions& options, Baselines& baselines);
  /// Checks every texel of at least that many queued frames.
  void verify(std::uint64_t min_frames);

  /// Queues `steps` hand-offs and returns the microseconds until both sides have finished them.
  double run(std::uint64_t steps);

 private:
  struct Budget {
    double min_us;
    double max_us;
  };

  template <class Take>
  bool sample(std::vector<double>& samples, Budget budget, Take take);
  std::vector<double> sample_queued(Budget budget, double sample_us);
  void sample_latency(Budget budget);
  void sample_baseline(const char* metric, FrameMode sides, double budget_us, Baselines& baselines);
  void enqueue(std::uint64_t steps);
  Batch next_step();
  bool data_was_right();

  FrameContext& frame_;
  Workload& workload_;
  const Case& spec_;
  Round& round_;
  std::uint64_t next_number_ = 0;
  std::uint64_t queued_steps_ = 0;

  bool tight_ = false;
};

}  // namespace interopbench::harness
