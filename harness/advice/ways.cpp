#include "advice/ways.hpp"

#include "cases/roles.hpp"

namespace interopbench::harness {
namespace {

/// Adds it, unless no machine runs it.
void add_way(std::vector<Case>& ways, const Case& way) {
  if (is_within_limits(way) && !why_no_machine_runs(way)) add_once(ways, way);
}

/// Acquiring ahead needs idle time, and only a paced frame has any.
void add_orders_and_waits(std::vector<Case>& ways, Case way) {
  for (const std::string& order : {std::string(way.acquire), std::string("early"), std::string("ahead")}) {
    if (order == "ahead" && !way.is_paced()) continue;
    way.acquire = order;
    for (const std::string_view wait : wait_names) {
      way.wait = wait;
      add_way(ways, way);
    }
  }
}

/// With all that can help a paced frame on its route.
Case best_paced(Case way) {
  const RouteInfo& route = route_named(way.route);
  if (route.waits_on_gpu()) way.wait = "cpu";
  Case ahead = way;
  ahead.acquire = "ahead";
  return route.is_staged() || why_no_machine_runs(ahead) ? way : ahead;
}

/// The way as it is, and with each change that could pay on its route. Paced frames run one at a time, so a
/// ring or a batch cannot.
void add_variations(std::vector<Case>& ways, const Case& plain, bool is_todays_route) {
  const RouteInfo& route = route_named(plain.route);
  const auto add = [&](std::uint32_t in_flight, std::uint32_t batch) {
    Case way = plain;
    way.in_flight = in_flight;
    way.batch = batch;
    add_way(ways, way);
  };
  add_once(ways, plain);
  if (plain.is_paced()) return add_way(ways, best_paced(plain));
  if (route.sharing == Sharing::async_compute) add(2, 1);
  if (is_todays_route || route.sharing == Sharing::external) add(3, 1);
  if (is_todays_route) add(1, 2);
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
  if (!route_named(today.route).is_staged()) add_orders_and_waits(ways, today);

  Case way = untuned(today);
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
    if (route_named(route).is_usual || route_named(route).backend() == route_named(today.route).backend())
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
