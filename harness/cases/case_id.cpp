#include "cases/case_id.hpp"

#include "cases/axes.hpp"

namespace interopbench::harness {
namespace {

/// The parts of the id that come from axes of these roles.
std::string id_parts(const Case& spec, std::initializer_list<AxisRole> roles, std::string_view separator) {
  std::vector<std::string> parts;
  for (const Axis& axis : axes()) {
    std::string part = contains(roles, axis.role) ? axis.id_part(spec) : "";
    if (!part.empty()) parts.push_back(std::move(part));
  }
  if (spec.frame && contains(roles, AxisRole::task)) parts.push_back("frame=" + spec.frame->digest());
  return join(parts, separator);
}

}  // namespace

std::string case_id(const Case& spec) {
  return id_parts(spec, {AxisRole::task, AxisRole::way, AxisRole::tuning}, "/");
}

std::string task_id(const Case& spec) { return id_parts(spec, {AxisRole::task}, "/"); }

std::string approach_text(const Case& spec) {
  return std::string(trim(spec.method + " " + id_parts(spec, {AxisRole::tuning}, " ")));
}

Case default_case(std::string_view workload, std::string_view method, std::string_view route) {
  const WorkloadInfo& row = workload_named(workload);
  Case spec{std::string(workload),
            std::string(method),
            std::string(route),
            row.resource,
            row.format,
            row.size,
            row.count};
  for (const std::string_view name : row.axes) {
    const Axis& axis = axis_named(name);
    if (axis.preset) axis.field.set(spec, *axis.preset);
  }
  return spec;
}

Case replay_case(const std::shared_ptr<const UserFrame>& frame, std::string_view route) {
  const auto smaller = [](const FrameSurface& a, const FrameSurface& b) {
    return a.desc().bytes() < b.desc().bytes();
  };
  const FrameSurface& largest = *std::max_element(frame->surfaces.begin(), frame->surfaces.end(), smaller);
  Case spec = default_case(replay_workload().name, replay_workload().methods.front(), route);
  spec.resource = largest.resource;
  spec.format = largest.format;
  spec.size = largest.size;
  spec.hz = frame->hz;
  spec.frame = frame;
  return spec;
}

Case untuned(Case spec) {
  for (const Axis& axis : axes()) {
    if (axis.role == AxisRole::tuning) axis.field.set(spec, axis.field.get({}));
  }
  return spec;
}

}  // namespace interopbench::harness
