#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interopbench/surface_desc.hpp"
#include "measure/load_shape.hpp"

namespace interopbench::harness {

enum class Status : std::uint8_t { ok, wrong_data, unsupported, unavailable, error, timeout };

inline constexpr std::array<std::string_view, 6> status_names{"ok",          "wrong-data", "unsupported",
                                                              "unavailable", "error",      "timeout"};

[[nodiscard]] constexpr std::string_view name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

[[nodiscard]] constexpr bool is_failure(Status status) {
  return status == Status::wrong_data || status == Status::error || status == Status::timeout;
}

/// A stretch of time on one track of a trace.
struct TraceSlice {
  std::string track;
  std::string name;
  double begin_us = 0;
  double duration_us = 0;
};

/// Microseconds in the order taken, by the metric's name in the result file.
using Samples = std::map<std::string, std::vector<double>, std::less<>>;

/// The frames from which a 99th percentile means something.
inline constexpr std::uint32_t frames_for_p99 = 200;

struct RoundOptions {
  double min_time = 0.05;  ///< Seconds of sampling before a tight interval may end the round.
  double max_time = 0.15;
  bool verify = true;  ///< Add the untimed run that checks every texel; needed once per case.
  std::uint64_t min_verified_frames = 0;
  std::uint32_t rounds = 5;  ///< Of the whole run, over which a paced case spreads its frames.
  bool trace = false;
  std::vector<Load> loads = {};  ///< Those that the run has sized. A case sizes any that it lacks.
};

/// What the process held more of after a round's timed frames than before them.
struct Growth {
  std::uint64_t gpu_bytes = 0;
  std::uint64_t handles = 0;
};

/// One round of one case.
struct Round {
  Status status = Status::ok;
  std::string reason;
  std::uint64_t payload_bytes = 0;    ///< Per frame; for `copy`, per copy.
  std::string cache;                  ///< For `copy`: "cold" or "warm".
  std::uint64_t verified_frames = 0;  ///< Frames of which every texel was checked.
  std::string stopped_by;             ///< "precision" or "time".
  Samples samples;                    ///< Empty unless the status is `ok`.
  std::vector<std::string> notes;     ///< Tolerances, equivalent passes and the route's catches.
  std::vector<std::string> driver_messages;
  std::optional<double> missed_frames;  ///< Of a paced case, from 0 to 1.
  std::vector<Load> loads;              ///< Those that it ran.
  std::vector<TraceSlice> trace;
  std::vector<TraceSlice> turns;  ///< Of a replay: the GPU's work in one frame.
  std::string disturbed;          ///< "gpu" or "cpu" where other programs were busy on it meanwhile.
  std::optional<Growth> growth;
  std::uint64_t gpu_bytes = 0;  ///< How much less GPU memory was free while the case lived.
  std::string other_device;     ///< The adapter that graphics ran on, where that is not the CUDA device.
};

/// What `Round::disturbed` means, as a clause.
[[nodiscard]] constexpr std::string_view disturbance_text(std::string_view disturbed) {
  return disturbed == "gpu" ? "other programs kept the GPU busy"
                            : "other programs kept the CPU's cores busy, or a CPU quota held the run back";
}

/// One cell of the format table.
struct FormatProbe {
  std::string route;
  Resource resource = Resource::texture2d;
  Format format = Format::rgba8;
  Status status = Status::ok;  ///< `ok`: it shares, and every bit survived in both directions.
  std::string reason = {};
  std::string cuda_layout = {};  ///< Such as "4x8 unsigned", or "linear" for a buffer; empty if not shared.
  int api_channels = 0;
  int cuda_channels = 0;  ///< Zero for linear memory, which has no channels.
};

}  // namespace interopbench::harness
