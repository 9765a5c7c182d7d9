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
  double surfaces = 0;
  double registrations = 0;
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
  std::optional<double> estimated_saving_ms = {};
};

struct WatchResult {
  Tool tool;
  std::string started;
  Environment environment;
  std::string program;
  std::string ending;
  std::string problem;  ///< Why nothing could be seen.
  std::string api = "none";
  std::uint64_t frames = 0;  ///< Steady ones.
  std::string frames_from;
  StartUp start_up;
  PerFrame per_frame;
  std::vector<SharedSurfaces> shared;
  std::map<std::string, Spread, std::less<>> metrics;
  std::vector<std::string> summary;  ///< The sentences with which the terminal and the report open.
  std::vector<WatchFinding> findings;
  std::vector<std::string> notes;
  std::vector<std::string> advise;

  [[nodiscard]] std::optional<double> median_us(std::string_view metric) const {
    const auto found = metrics.find(metric);
    return found == metrics.end() ? std::nullopt : std::optional(found->second.p50);
  }
};

[[nodiscard]] std::string watch_json(const WatchResult& result);

/// Throws UsageError unless the text is a file that `watch` wrote.
void check_is_watch(std::string_view text);

inline constexpr FileKind watch_kind{"--out", check_is_watch};

}  // namespace interopbench::harness::watch
