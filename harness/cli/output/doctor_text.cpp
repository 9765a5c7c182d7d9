#include "catalog/routes.hpp"
#include "cli/output/doctor_report.hpp"
#include "support/groups.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

std::string device_list(const DoctorReport& report) {
  std::vector<Row> rows{{"API", "device", "is", "version"}};
  for (const ListedDevice& device : report.devices) {
    const std::string kind = device.kind == "gpu" ? "another GPU" : device.kind;
    rows.push_back({device.api, device.name,
                    device.cuda_device ? fmt::format("CUDA device {}", *device.cuda_device) : kind,
                    mentions(device.version, device.driver)
                        ? device.version
                        : fmt::format("{}, driver {}", device.version, device.driver)});
  }
  std::string text = report.devices.empty() ? "" : table(rows, rows.front().size());
  for (const auto& [api, reason] : report.no_devices)
    text += paragraph(fmt::format("{}: none. {}", api, reason), 2);
  return text;
}

std::string route_list(const DoctorReport& report, const std::vector<RouteCheck>& checks) {
  const bool on_cpu = report.environment.compute == "cpu";
  Groups<std::string> by_reason;
  std::string text;
  for (const RouteCheck& check : checks) {
    const bool ok = check.status == Status::ok;
    text += fmt::format("  {:<22}{}{}\n", route_label(report.environment, check.route), name(check.status),
                        ok && on_cpu
                            ? ", with the CPU for CUDA"
                            : (check.other_device.empty() ? "" : ", with graphics on " + check.other_device));
    if (!ok) by_reason.add(check.reason, check.route);
  }
  for (const auto& [reason, names] : by_reason)
    text += fmt::format("\n{}{}", paragraph(join(names) + ":"), paragraph(reason, 2));
  return text;
}

}  // namespace

std::string doctor_text(const DoctorReport& report) {
  const Environment& environment = report.environment;
  std::string text =
      fmt::format("System\n{}{}\nDevices\n{}\nRoutes\n{}", paragraph(environment.os, 2),
                  paragraph(environment.cpu, 2), device_list(report), route_list(report, report.routes));
  if (!report.windows.empty()) text += "\nIn a window\n" + route_list(report, report.windows);
  for (const std::string& warning : environment.warnings) text += set_off("Warning: " + warning);
  if (environment.compute == "stand-in") return text + "\nCUDA is a stand-in, for testing.\n";
  if (!report.cuda_interop_works) return text + "\nNo CUDA route works here.\n";
  Names without_windows;
  for (const RouteCheck& check : report.windows) {
    if (check.status != Status::ok)
      without_windows.push_back(backend_named(route_named(check.route).backend()).title);
  }
  if (without_windows.empty()) return text + "\nCUDA interop works here.\n";
  return text + set_off(fmt::format("CUDA interop works without a window, but will not in a window of {}. "
                                    "The cause and remedy are above.",
                                    join(without_windows, " or ")));
}

}  // namespace interopbench::harness
