#include "catalog/routes.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/doctor_report.hpp"
#include "result/exit_status.hpp"
#include "result/settings.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

void list_cuda_devices(DoctorReport& report, const SystemInfo& system) {
  for (const CudaDevice& device : system.cuda.devices) {
    report.devices.push_back({"cuda", device.name, cuda_version_text(system.cuda.runtime_version),
                              system.nvml.driver, "gpu", device.ordinal});
  }
  if (const auto finding = diagnose_cuda(system)) {
    const std::string seen =
        system.nvml.gpus.empty() ? "" : " The driver has: " + join(system.nvml.gpus) + ".";
    report.no_devices["cuda"] = finding->cause + seen;
  }
}

void list_adapters(DoctorReport& report, const std::string& backend, const AdapterList& survey,
                   const SystemInfo& system) {
  if (survey.adapters.empty()) report.no_devices[backend] = survey.problem;
  for (const Adapter& adapter : survey.adapters) {
    const char* kind = adapter.software ? "software" : (adapter.integrated ? "integrated" : "gpu");
    ListedDevice listed{backend, adapter.name, adapter.api_version, adapter.driver, kind, {}};
    for (const CudaDevice& device : system.cuda.devices) {
      if (is_on(adapter, device)) listed.cuda_device = device.ordinal;
    }
    report.devices.push_back(listed);
  }
}

void check_route(DoctorReport& report, Supervisor& supervisor, const RouteInfo& route) {
  Case tiny = default_case("produce", "surface", route.name);
  tiny.size = {64, 64, 1};
  const ExplainedReply answer = supervisor.perform(RequestKind::verify, tiny);
  report.routes.push_back(
      {tiny.route, answer.round.status, answer.round.reason, answer.finding, answer.round.other_device});
  if (answer.adapter) add_adapter(report.environment, route.backend(), *answer.adapter);
  if (answer.round.status == Status::ok && !route.is_staged()) report.cuda_interop_works = true;
}

/// A window can be on another GPU than a context without one, as on a laptop with two.
void check_windows(DoctorReport& report, Supervisor& supervisor) {
  const SystemInfo& system = supervisor.system();
  if (!system.host.windows && system.variable("DISPLAY").value_or("").empty() &&
      system.variable("WAYLAND_DISPLAY").value_or("").empty())
    return;
  Names tried;
  for (const RouteCheck& check : report.routes) {
    const RouteInfo& route = route_named(check.route);
    if (check.status != Status::ok || route.is_staged() || route.needs_dxvk() ||
        contains(tried, route.backend()))
      continue;
    tried.push_back(route.backend());
    Case tiny = default_case("display", "surface", route.name);
    tiny.size = {256, 256, 1};
    tiny.window = true;
    const ExplainedReply answer = supervisor.perform(RequestKind::verify, tiny);
    report.windows.push_back({tiny.route, answer.round.status, answer.round.reason, answer.finding});
  }
}

}  // namespace

int doctor_command(const Options& options, const Installation& installation) {
  if (options.error) return explain_error(options, installation);
  const Names selected = select_routes(options.selection);
  Supervisor supervisor(installation, options.timeout.value_or(Settings{}.timeout));
  supervisor.find_gpu(options.device.value_or(0), selected);
  DoctorReport report;
  report.environment = describe_environment(supervisor.system());
  list_cuda_devices(report, supervisor.system());
  std::string_view backend;
  for (const std::string_view name : selected) {
    const RouteInfo& route = route_named(name);
    if (route.backend() != backend) {
      backend = route.backend();
      list_adapters(report, std::string(backend), supervisor.survey(backend), supervisor.system());
    }
    check_route(report, supervisor, route);
  }
  check_windows(report, supervisor);
  supervisor.dismiss_worker();
  print_result(options.json ? doctor_json(report) : doctor_text(report));
  return report.cuda_interop_works ? exit_done : exit_no_answer;
}

}  // namespace interopbench::harness
