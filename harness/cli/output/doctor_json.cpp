#include "cli/output/doctor_report.hpp"
#include "result/json.hpp"

namespace interopbench::harness {

INTEROPBENCH_FIELDS_AND_OPTIONAL(ListedDevice, (api, name, version, driver, kind), (cuda_device))
INTEROPBENCH_FIELDS(Diagnosis, code, cause, remedy)
INTEROPBENCH_FIELDS_AND_OPTIONAL(RouteCheck, (route, status, reason), (finding, other_device))
INTEROPBENCH_FIELDS(DoctorReport, cuda_interop_works, environment, devices, no_devices, routes, windows)

std::string doctor_json(const DoctorReport& report) { return JsonWriter::text(report, 2) + "\n"; }

}  // namespace interopbench::harness
