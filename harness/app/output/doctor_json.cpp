#include "app/output/doctor_report.hpp"
#include "app/result/environment_fields.hpp"

namespace interopbench::harness {

template <class Json>
void fields(Json& json, ListedDevice& device) {
  json.field("api", device.api);
  json.field("name", device.name);
  json.field("version", device.version);
  json.field("driver", device.driver);
  json.field("kind", device.kind);
  json.optional("cuda_device", device.cuda_device);
}

template <class Json>
void fields(Json& json, Diagnosis& finding) {
  json.field("code", finding.code);
  json.field("cause", finding.cause);
  json.field("remedy", finding.remedy);
}

template <class Json>
void fields(Json& json, RouteCheck& check) {
  json.field("route", check.route);
  json.field("status", check.status);
  json.field("reason", check.reason);
  json.optional("finding", check.finding);
}

template <class Json>
void fields(Json& json, DoctorReport& report) {
  json.field("cuda_interop_works", report.cuda_interop_works);
  json.field("environment", report.environment);
  json.field("devices", report.devices);
  json.field("no_devices", report.no_devices);
  json.field("routes", report.routes);
}

std::string doctor_json(const DoctorReport& report) { return JsonWriter::text(report, 2) + "\n"; }

}  // namespace interopbench::harness
