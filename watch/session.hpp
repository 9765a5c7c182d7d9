#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "watch/tracer/event.hpp"

/// Linux only.
namespace interopbench::harness::watch {

/// A program that runs with the tracer in it, and with this process' streams, terminal and signals.
class Session {
 public:
  /// Throws std::system_error where the program cannot start. With an empty `tracer_folder` it runs untraced.
  Session(const std::vector<std::string>& command, const std::filesystem::path& tracer_folder);
  /// The program runs on.
  ~Session();

  /// Passes the events on until the program ends or the time is up, and then ends the recording.
  void record(double seconds, const std::function<void(const tracer::Event&)>& take);
  /// Events that came faster than they were read.
  [[nodiscard]] std::uint64_t lost_events() const;
  [[nodiscard]] bool has_ended() const;
  /// Such as "exit status 0", or "still running".
  [[nodiscard]] std::string ending() const;

  /// Waits for the program, and returns its exit status or, as shells do, 128 and its signal.
  int wait();
  /// Where a signal ended the program, ends this process by the same one.
  void share_its_fate() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Where the tracer is, for a program in `bin_folder`; empty where this build has none.
[[nodiscard]] std::filesystem::path find_tracer(const std::filesystem::path& bin_folder);

}  // namespace interopbench::harness::watch
