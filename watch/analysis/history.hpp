#pragma once

#include <functional>
#include <unordered_map>

#include "watch/analysis/registry.hpp"

namespace interopbench::harness::watch {

/// The GPU's times arrive long after the calls. This holds one process' calls back, within a limit, gives
/// each its times, and passes them on in long stretches.
class History {
 public:
  /// Returns how many of the calls it is done with, which is at least a quarter. The rest come again, unless
  /// these are the last.
  using Reader = std::function<std::size_t(Calls calls, bool are_last)>;

  explicit History(Reader reader) : reader_(std::move(reader)) {}

  void add(const tracer::Event& event);
  void finish() { pass_on(true); }

 private:
  struct Thread {
    std::vector<std::uint64_t> listed;
    double slept_us = 0;
  };

  Call& add_call(const tracer::Event& event, tracer::Span span);
  void add_hand_off(Call& call);
  void add_copy(Call& call, const tracer::Copied& copy);
  void attach_work();
  void attach_stamps(Call& call);
  void pass_on(bool is_last);

  Reader reader_;
  Registry registry_;
  std::vector<Call> calls_;
  std::vector<CudaWork> work_;
  std::map<std::uint32_t, Thread> threads_;
  std::map<std::uint64_t, double> stamps_;
  std::map<Api, std::int64_t> clock_offsets_;
};

}  // namespace interopbench::harness::watch
