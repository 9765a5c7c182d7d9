#pragma once

#include <set>
#include <string>

#include "watch/analysis/failures.hpp"
#include "watch/analysis/frames.hpp"
#include "watch/analysis/history.hpp"

namespace interopbench::harness::watch {

/// Takes the events of all of a program's processes, and keeps within a bounded memory what they show.
class Observer {
 public:
  struct Process {
    Frames frames;
    History history{[this](Calls calls, bool are_last) { return frames.read(calls, are_last); }};
    Circumstances circumstances;
    bool uses_cuda = false;
    bool runs_python = false;
    bool has_launched = false;
    bool has_shared = false;
    Api api = Api::none;  ///< The one that CUDA shares with, or else the one that the program draws with.
    std::string unseen_sharing;  ///< A function that it called.
    std::set<std::uint8_t> devices;
    std::uint64_t releases = 0;
    std::uint64_t events = 0;
  };

  void add(const tracer::Event& event);
  /// After the last event.
  void finish();

  /// The one with CUDA that hands off most. Null where none used CUDA.
  [[nodiscard]] const Process* main_process() const;
  [[nodiscard]] std::size_t processes_that_share() const;
  [[nodiscard]] const std::map<FailedCall, std::uint64_t>& failed_calls() const { return failed_calls_; }
  /// The first that kept the tracer from starting.
  [[nodiscard]] const std::optional<tracer::NotStarted>& obstacle() const { return obstacle_; }

 private:
  Process& process_of(const tracer::Event& event);
  void note(const tracer::CallFailed& failure, std::uint32_t thread, Process& process);

  std::map<std::uint32_t, std::unique_ptr<Process>> processes_;
  std::map<FailedCall, std::uint64_t> failed_calls_;
  std::optional<tracer::NotStarted> obstacle_;
};

}  // namespace interopbench::harness::watch
