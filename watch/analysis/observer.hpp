#pragma once

#include <memory>

#include "watch/analysis/frames.hpp"

namespace interopbench::harness::watch {

struct FailedCall {
  std::string function;
  std::uint32_t code = 0;
  bool lacked_gl_context = false;
  std::string foreign_renderer = {};  ///< That of the current GL context, where it is not NVIDIA's.

  friend auto operator<=>(const FailedCall&, const FailedCall&) = default;
};

/// Takes the events of all of a program's processes, and keeps within a bounded memory what they show.
class Observer {
 public:
  struct Process {
    Frames frames;
    Sequencer sequencer{frames};
    bool uses_cuda = false;
    bool has_launched = false;
    bool has_work = false;
    bool uses_several_devices = false;
    std::uint32_t device = 0;
    std::uint64_t hand_offs = 0;
    std::uint64_t graphics_events = 0;
    std::uint64_t events = 0;
    std::string foreign_renderer;
  };

  void add(const Event& event);
  /// After the last event.
  void finish();

  /// The one with CUDA that hands off most. Null where none used CUDA.
  [[nodiscard]] const Process* main_process() const;
  [[nodiscard]] std::size_t processes_that_share() const;
  [[nodiscard]] const std::map<FailedCall, std::uint64_t>& failed_calls() const { return failed_calls_; }
  /// The first that kept the tracer from starting.
  [[nodiscard]] const std::optional<Event>& obstacle() const { return obstacle_; }

 private:
  Process& process_of(const Event& event);

  std::map<std::uint32_t, std::unique_ptr<Process>> processes_;
  std::map<FailedCall, std::uint64_t> failed_calls_;
  std::optional<Event> obstacle_;
};

}  // namespace interopbench::harness::watch
