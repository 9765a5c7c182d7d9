#include "workers/protocol.hpp"

#include "result/json.hpp"
#include "result/version.hpp"

namespace interopbench {

INTEROPBENCH_FIELDS(CudaDevice, ordinal, name, uuid, luid, major, minor, memory_bytes, l2_bytes, tcc, mps)
INTEROPBENCH_FIELDS(CudaSystem, built, stand_in, runtime_version, driver_version, error_code, problem,
                    devices)

}  // namespace interopbench

namespace interopbench::harness {

constexpr std::array<std::string_view, 6> task_names{"query-cuda", "read-nvml", "survey",
                                                     "measure",    "verify",    "probe"};

std::string_view name(Task task) { return task_names.at(static_cast<std::size_t>(task)); }

void from_name(std::string_view text, Task& task) {
  task = static_cast<Task>(parse_index("task", text, task_names));
}

INTEROPBENCH_FIELDS(RoundOptions, min_time, max_time, verify, min_verified_frames, rounds, trace, loads)
INTEROPBENCH_FIELDS_AND_OPTIONAL(Request, (task, spec, options), (device))
INTEROPBENCH_FIELDS(TraceSlice, track, name, begin_us, duration_us)
INTEROPBENCH_FIELDS_AND_OPTIONAL(Round,
                                 (status, reason, payload_bytes, cache, verified_frames, stopped_by, samples,
                                  notes, driver_messages),
                                 (missed_frames, loads, trace, disturbed, growth, other_device))
INTEROPBENCH_FIELDS(AdapterList, loader_found, problem, adapters, load_errors)
INTEROPBENCH_FIELDS_AND_OPTIONAL(NvmlReading, (driver, gpus, driver_model, throttling),
                                 (mig, drives_display, processes, sm_clock_mhz, max_sm_clock_mhz,
                                  memory_clock_mhz))
INTEROPBENCH_FIELDS_AND_OPTIONAL(Reply, (round), (adapter, probe, survey, cuda, nvml))

Reply failed_reply(Status status, std::string reason) {
  Reply reply;
  reply.round.status = status;
  reply.round.reason = std::move(reason);
  return reply;
}

std::string greeting() { return std::string("version ") + tool_version; }

std::string encode(const Request& request) { return JsonWriter::text(request); }

std::string encode(const Reply& reply) { return JsonWriter::text(reply); }

Request decode_request(std::string_view line) {
  Request request;
  JsonReader::read(JsonReader::Json::parse(line), request);
  return request;
}

Reply decode_reply(std::string_view line) {
  Reply reply;
  JsonReader::read(JsonReader::Json::parse(line), reply);
  return reply;
}

}  // namespace interopbench::harness
