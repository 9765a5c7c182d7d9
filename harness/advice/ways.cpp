#include "advice/ways.hpp"

#include "cases/roles.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// The way as it is, and with each change that could pay on its route.
void add_variations(std::vector<Case>& ways, const Case& plain, bool is_todays_route) {
  const RouteInfo& route = route_named(plain.route);
  const auto add = [&](std::string_view name, const AxisValue& value) {
    const Axis& axis = axis_named(name);
    if (!axis.is_varied_by(workload_named(plain.workload))) return;
    Case way = plain;
    axis.field.set(way, value);
    if (is_within_limits(way)) add_once(ways, way);
  };
  add_once(ways, plain);
  if (route.waits_on_gpu()) add("wait", std::string("cpu"));
  if (route.sharing == Sharing::async_compute) add("in-flight", 2U);
  if (is_todays_route || route.sharing == Sharing::external) add("in-flight", 3U);
  if (is_todays_route) add("batch", 2U);
}

}  // namespace

std::vector<Case> ways_to_try(const Case& today, const Names& usable_routes) {
  const WorkloadInfo& workload = workload_named(today.workload);
  std::vector<Case> ways{today};
  // One step from today first, so that each change can be told from the others.
  for (const Axis& axis : axes()) {
    Case way = today;
    if (axis.role == AxisRole::tuning) axis.field.set(way, axis.field.get({}));
    add_once(ways, way);
  }
  Case way = today;
  way.wait = "cpu";
  if (route_named(today.route).waits_on_gpu()) add_once(ways, way);

  way = untuned(today);
  add_variations(ways, way, true);
  for (const std::string_view method : workload.methods) {
    way.method = method;
    add_once(ways, way);
  }
  for (const std::string_view route : usable_routes) {
    // Nobody would move a program to Direct3D on Linux.
    if (!route_named(route).is_for_this_system() ||
        (route_named(route).needs_dxvk() && !route_named(today.route).needs_dxvk()))
      continue;
    way.route = route;
    way.method = today.method;
    add_once(ways, way);
    way.method = workload.methods.front();
    add_variations(ways, way, false);
    // The hand-offs and a stall add up to a millisecond.
    if (route_named(route).sharing == Sharing::async_compute &&
        (today.cuda_ms + today.graphics_ms + 1) * today.hz > 1000) {
      Case overlapped = way;
      overlapped.hz = 0;
      overlapped.in_flight = 2;
      add_once(ways, overlapped);
    }
  }
  if (route_named(today.route).waits_on_gpu()) {
    for (const std::string_view method : {"empty", "unshared"})
      ways.push_back(default_case("handoff", method, today.route));
  }
  return ways;
}

}  // namespace interopbench::harness
