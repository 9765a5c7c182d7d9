#include "watch/analysis/result.hpp"

#include "result/json.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness::watch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread, p50, p95, p99)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PerFrame, hand_offs, turns, surfaces, registrations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parts, cuda, graphics, gaps, stall, host_copies, idle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StartUp, seconds, registrations, register_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedSurfaces, resource, format, size, bytes, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchFinding, code, evidence, ms_per_frame, cause, remedy, python)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhaseResult, frames, frames_from, share_of_time, frame_us, parts_us,
                                   upper_bounds, untimed, limit, hz, per_frame, shared, metrics, findings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchResult, tool, started, environment, program, ending, api, all_frames,
                                   start_up, other_phases, disturbance, summary, notes, advise)

std::string watch_json(const WatchResult& result) {
  Json json = result;
  json.update(result.phase);
  json.update({{"schema_version", 1}, {"kind", "watch"}});
  if (result.phase.frames == 0) {
    for (const char* key : {"frames_from", "share_of_time", "frame_us", "parts_us", "limit"}) json.erase(key);
  }
  json[result.frame ? "frame" : "why_no_frame"] =
      result.frame ? Json(*result.frame) : Json(result.why_no_frame);
  if (!result.problem.empty()) json["problem"] = result.problem;
  return json_text(json, 2) + "\n";
}

void check_is_watch(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  if (!json.contains("schema_version") || !json.contains("kind") || json["kind"] != "watch")
    throw UsageError("it is not a file of interopbench watch");
}

}  // namespace interopbench::harness::watch
