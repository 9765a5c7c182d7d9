#include "watch/analysis/result.hpp"

#include "result/json.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness::watch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread, p50, p95, p99)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PerFrame, hand_offs, surfaces, registrations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StartUp, seconds, registrations, register_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedSurfaces, resource, format, size, bytes, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchFinding, code, evidence, ms_per_frame, cause, remedy,
                                   estimated_saving_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchResult, tool, started, environment, program, ending, api, frames,
                                   start_up, per_frame, shared, metrics, summary, findings, notes, advise)

std::string watch_json(const WatchResult& result) {
  Json json = result;
  json.update({{"schema_version", 1}, {"kind", "watch"}});
  if (!result.frames_from.empty()) json["frames_from"] = result.frames_from;
  if (!result.problem.empty()) json["problem"] = result.problem;
  return json_text(json, 2) + "\n";
}

void check_is_watch(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  if (!json.contains("schema_version") || !json.contains("kind") || json["kind"] != "watch")
    throw UsageError("it is not a file of interopbench watch");
}

}  // namespace interopbench::harness::watch
