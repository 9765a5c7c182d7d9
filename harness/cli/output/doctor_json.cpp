#include "cli/output/doctor_report.hpp"
#include "result/json.hpp"

namespace interopbench::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListedDevice, api, name, version, driver, kind, cuda_device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, code, cause, remedy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RouteCheck, route, status, reason, finding, other_device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DoctorReport, cuda_interop_works, environment, devices, no_devices, routes,
                                   windows)

std::string doctor_json(const DoctorReport& report) { return json_text(report, 2) + "\n"; }

}  // namespace interopbench::harness
