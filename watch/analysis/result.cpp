#include "watch/analysis/result.hpp"

#include "result/json.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness::watch {

INTEROPBENCH_FIELDS(Spread, p50, p95, p99)
INTEROPBENCH_FIELDS(PerFrame, hand_offs, surfaces, registrations)
INTEROPBENCH_FIELDS(StartUp, seconds, registrations, register_ms)
INTEROPBENCH_FIELDS(SharedSurfaces, resource, format, size, bytes, count)
INTEROPBENCH_FIELDS_AND_OPTIONAL(Finding, (code, evidence, ms_per_frame, cause, remedy),
                                 (estimated_saving_ms))

void fields(JsonWriter& json, WatchResult& value) {
  json.field("schema_version", 1);
  json.field("kind", std::string("watch"));
  INTEROPBENCH_EACH(INTEROPBENCH_FIELD, tool, started, environment, program, ending, api, frames, start_up,
                    per_frame, shared, metrics, findings, notes, advise)
  INTEROPBENCH_EACH(INTEROPBENCH_OPTIONAL, frames_from, problem)
}

std::string watch_json(const WatchResult& result) { return JsonWriter::text(result, 2) + "\n"; }

void check_is_watch(std::string_view text) {
  const JsonReader::Json json = JsonReader::Json::parse(text, nullptr, false);
  if (!json.contains("schema_version") || !json.contains("kind") || json["kind"] != "watch")
    throw UsageError("it is not a file of interopbench watch");
}

}  // namespace interopbench::harness::watch
