#include "app/workers/protocol.hpp"

#include "app/json_fields.hpp"
#include "app/version.hpp"

namespace interopbench {

template <class Json>
void fields(Json& json, CudaDevice& device) {
  json.field("ordinal", device.ordinal);
  json.field("name", device.name);
  json.field("uuid", device.uuid);
  json.field("luid", device.luid);
  json.field("major", device.major);
  json.field("minor", device.minor);
  json.field("memory_bytes", device.memory_bytes);
  json.field("l2_bytes", device.l2_bytes);
  json.field("tcc", device.tcc);
  json.field("mps", device.mps);
}

template <class Json>
void fields(Json& json, CudaSystem& cuda) {
  json.field("built", cuda.built);
  json.field("stand_in", cuda.stand_in);
  json.field("runtime_version", cuda.runtime_version);
  json.field("driver_version", cuda.driver_version);
  json.field("error_code", cuda.error_code);
  json.field("problem", cuda.problem);
  json.field("devices", cuda.devices);
}

}  // namespace interopbench

namespace interopbench::harness {

constexpr std::array<std::string_view, 6> task_names{"query-cuda", "read-nvml", "survey",
                                                     "measure",    "verify",    "probe"};

std::string_view name(Task task) { return task_names.at(static_cast<std::size_t>(task)); }

void from_name(std::string_view text, Task& task) {
  task = static_cast<Task>(parse_index("task", text, task_names));
}

template <class Json>
void fields(Json& json, Request& request) {
  json.field("task", request.task);
  json.optional("device", request.device);
  json.field("case", request.spec);
  json.field("min_time", request.options.min_time);
  json.field("max_time", request.options.max_time);
  json.field("verify", request.options.verify);
  json.field("min_verified_frames", request.options.min_verified_frames);
}

template <class Json>
void fields(Json& json, Round& round) {
  json.field("status", round.status);
  json.field("reason", round.reason);
  json.field("payload_bytes", round.payload_bytes);
  json.field("cache", round.cache);
  json.field("verified_frames", round.verified_frames);
  json.field("stopped_by", round.stopped_by);
  json.field("samples", round.samples);
  json.field("notes", round.notes);
  json.field("driver_messages", round.driver_messages);
}

template <class Json>
void fields(Json& json, AdapterList& survey) {
  json.field("loader_found", survey.loader_found);
  json.field("problem", survey.problem);
  json.field("adapters", survey.adapters);
}

template <class Json>
void fields(Json& json, NvmlReading& reading) {
  json.field("driver", reading.driver);
  json.field("gpus", reading.gpus);
  json.field("driver_model", reading.driver_model);
  json.optional("mig", reading.mig);
  json.optional("drives_display", reading.drives_display);
  json.optional("processes", reading.processes);
  json.optional("sm_clock_mhz", reading.sm_clock_mhz);
  json.optional("max_sm_clock_mhz", reading.max_sm_clock_mhz);
  json.optional("memory_clock_mhz", reading.memory_clock_mhz);
  json.field("throttling", reading.throttling);
}

template <class Json>
void fields(Json& json, Reply& reply) {
  json.field("round", reply.round);
  json.optional("adapter", reply.adapter);
  json.optional("probe", reply.probe);
  json.optional("survey", reply.survey);
  json.optional("cuda", reply.cuda);
  json.optional("nvml", reply.nvml);
}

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
