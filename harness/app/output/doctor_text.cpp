#include "app/output/doctor_report.hpp"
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

std::string route_list(const DoctorReport& report) {
  const bool on_cpu = report.environment.compute == "cpu";
  Groups<std::string> by_reason;
  std::string text;
  for (const RouteCheck& check : report.routes) {
    const bool ok = check.status == Status::ok;
    text += fmt::format("  {:<22}{}{}\n", route_label(report.environment, check.route), name(check.status),
                        ok && on_cpu ? ", with the CPU for CUDA" : "");
    if (!ok) by_reason.add(check.reason, check.route);
  }
  for (const auto& [reason, names] : by_reason)
    text += fmt::format("\n{}{}", paragraph(join(names) + ":"), paragraph(reason, 2));
  return text;
}

}  // namespace

std::string doctor_text(const DoctorReport& report) {
  const Environment& environment = report.environment;
  std::string text = fmt::format("System\n{}{}\nDevices\n{}\nRoutes\n{}", paragraph(environment.os, 2),
                                 paragraph(environment.cpu, 2), device_list(report), route_list(report));
  for (const std::string& warning : environment.warnings) text += set_off("Warning: " + warning);
  if (environment.compute == "stand-in") return text + "\nCUDA is a stand-in, for testing.\n";
  return text +
         (report.cuda_interop_works ? "\nCUDA interop works here.\n" : "\nNo CUDA route works here.\n");
}

}  // namespace interopbench::harness
