#include "workers/protocol.hpp"

#include "result/json.hpp"
#include "result/version.hpp"

namespace interopbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CudaDevice, ordinal, name, uuid, luid, major, minor, memory_bytes,
                                   l2_bytes, tcc, mps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CudaSystem, built, stand_in, runtime_version, driver_version, error_code,
                                   problem, devices)

namespace harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundOptions, min_time, max_time, verify, min_verified_frames, rounds,
                                   trace, loads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Request, kind, spec, options, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AdapterList, loader_found, problem, adapters, load_errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NvmlReading, driver, gpus, driver_model, throttling, mig,
                                                drives_display, processes, sm_clock_mhz, max_sm_clock_mhz,
                                                memory_clock_mhz)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reply, round, adapter, probe, survey, cuda, nvml)

Reply failed_reply(Status status, std::string reason) {
  Reply reply;
  reply.round.status = status;
  reply.round.reason = std::move(reason);
  return reply;
}

std::string greeting() { return std::string("version ") + tool_version; }

std::string encode(const Request& request) {
  Json json = request;
  if (request.spec.frame) json["frame"] = *request.spec.frame;
  return json_text(json);
}

std::string encode(const Reply& reply) { return json_text(reply); }

Request decode_request(std::string_view line) {
  const Json json = Json::parse(line);
  Request request = json;
  if (json.contains("frame"))
    request.spec.frame = std::make_shared<UserFrame>(json["frame"].get<UserFrame>());
  return request;
}

Reply decode_reply(std::string_view line) { return Json::parse(line); }

}  // namespace harness
}  // namespace interopbench
