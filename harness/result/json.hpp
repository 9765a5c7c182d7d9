#pragma once

#include <nlohmann/json.hpp>

#include "cases/axes.hpp"
#include "catalog/values.hpp"
#include "measure/outcome.hpp"
#include "result/version.hpp"
#include "support/usage_error.hpp"
#include "system/environment.hpp"

// What several files and the workers' protocol have in common. Slow to compile: include it only where JSON is
// made or read.

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<T>& value) { value = from.get<T>(); }
};

namespace interopbench {

using Json = nlohmann::json;

inline void to_json(Json& json, Resource value) { json = name(value); }
inline void to_json(Json& json, Format value) { json = name(value); }
inline void to_json(Json& json, Extent value) { json = {value.width, value.height, value.depth}; }
inline void from_json(const Json& json, Resource& value) {
  value = harness::parse_resource(json.get<std::string>());
}
inline void from_json(const Json& json, Format& value) {
  value = harness::parse_format(json.get<std::string>());
}
inline void from_json(const Json& json, Extent& value) { value = {json.at(0), json.at(1), json.at(2)}; }

namespace harness {

/// In ASCII, so that no text in it can steer a terminal. Bytes that are not UTF-8 become U+FFFD. A field that
/// is null is left out.
[[nodiscard]] std::string json_text(Json json, int indent = -1);

inline void to_json(Json& json, Side value) { json = name(value); }
inline void to_json(Json& json, Status value) { json = name(value); }
inline void from_json(const Json& json, Side& value) {
  value = static_cast<Side>(parse_index("side", json.get<std::string>(), side_names));
}
inline void from_json(const Json& json, Status& value) {
  value = static_cast<Status>(parse_index("status", json.get<std::string>(), status_names));
}

void to_json(Json& json, const UserFrame& frame);
/// Throws UsageError.
void from_json(const Json& json, UserFrame& frame);
/// Without its frame.
void to_json(Json& json, const Case& spec);
void from_json(const Json& json, Case& spec);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Adapter, name, vendor, api_version, driver, software,
                                                integrated, uuid, luid)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FormatProbe, route, resource, format, status, reason, cuda_layout,
                                   api_channels, cuda_channels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GpuRecord, name, driver, uuid, compute_capability,
                                                memory_bytes, l2_bytes, cuda_runtime, cuda_driver,
                                                driver_model, hardware_scheduling, mps, mig, drives_display,
                                                other_processes, sm_clock_mhz, max_sm_clock_mhz,
                                                memory_clock_mhz, throttling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Growth, gpu_bytes, handles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tool, version, commit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Load, side, ms, launches, rows, iterations, measured_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceSlice, track, name, begin_us, duration_us)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Round, status, reason, payload_bytes, cache, verified_frames,
                                                stopped_by, samples, notes, driver_messages, missed_frames,
                                                loads, trace, turns, disturbed, growth, gpu_bytes,
                                                other_device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Environment, compute, os, cpu, gpu, backends, warnings)

}  // namespace harness
}  // namespace interopbench
