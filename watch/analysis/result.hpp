#pragma once

#include "result/output_file.hpp"
#include "result/result.hpp"

/// What `watch` found, as its file holds it.
namespace interopbench::harness::watch {

/// Microseconds a frame.
struct Spread {
  double p50 = 0;
  double p95 = 0;
  double p99 = 0;
};

struct PerFrame {
  double hand_offs = 0;
  double turns = 0;
  double surfaces = 0;
  double registrations = 0;
};

/// Microseconds. They do not overlap, and add up to the frame.
struct Parts {
  double cuda = 0;
  double graphics = 0;
  double gaps = 0;
  double stall = 0;
  double host_copies = 0;
  double idle = 0;

  [[nodiscard]] double sharing() const { return gaps + stall + host_copies; }
};

struct StartUp {
  double seconds = 0;
  double registrations = 0;
  double register_ms = 0;
};

struct SharedSurfaces {
  std::string resource;
  std::string format;  ///< Empty where it is unknown, or none of ours.
  Extent size;
  std::uint64_t bytes = 0;
  std::uint32_t count = 0;
};

struct WatchFinding {
  std::string code;
  std::string evidence;
  double ms_per_frame = 0;  ///< What it costs now.
  std::string cause;
  std::string remedy;
  std::string python = {};  ///< The remedy as code, for a Python program.
};

struct PhaseResult {
  std::uint64_t frames = 0;
  std::string frames_from;
  double share_of_time = 0;
  double frame_us = 0;
  Parts parts_us;
  std::vector<std::string> upper_bounds;  ///< The parts that may be smaller.
  std::string untimed;                    ///< Why `parts_us` does not show what sharing costs.
  std::string limit;
  double hz = 0;
  PerFrame per_frame;
  std::vector<SharedSurfaces> shared;
  std::map<std::string, Spread, std::less<>> metrics;
  std::vector<WatchFinding> findings;
};

struct WatchResult {
  Tool tool;
  std::string started;
  Environment environment;
  std::string program;
  std::string ending;
  std::string problem;  ///< Why nothing could be seen.
  std::string api = "none";
  std::uint64_t all_frames = 0;
  StartUp start_up;
  /// The one that took most time. Its findings are the whole program's, and the file has its fields at the
  /// top.
  PhaseResult phase;
  std::vector<PhaseResult> other_phases;
  std::string disturbance;           ///< Why the times may hold other processes'.
  std::vector<std::string> summary;  ///< The sentences with which the terminal and the report open.
  std::vector<std::string> notes;
  std::optional<UserFrame> frame;
  std::string why_no_frame = "The program had no frames.";
  std::vector<std::string> advise;
};

[[nodiscard]] std::string watch_json(const WatchResult& result);

/// Throws UsageError unless the text is a file that `watch` wrote.
void check_is_watch(std::string_view text);

inline constexpr FileKind watch_kind{"--out", check_is_watch};

}  // namespace interopbench::harness::watch
