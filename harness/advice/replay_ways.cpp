#include "advice/fidelity.hpp"
#include "advice/ways.hpp"
#include "catalog/rewrites.hpp"

namespace interopbench::harness {
namespace {

class ReplayWays {
 public:
  ReplayWays(const Case& today, const Names& usable_routes)
      : today_(today), frame_(*today.frame), usable_(usable_routes) {
    ways = {today};
    if (frame_.watched) add_once(ways, as_watched(today));
    const RouteInfo& route = route_named(today.route);
    const std::string_view home =
        route.is_staged() && frame_.has(Action::readback) ? route_like(route.backend(), false) : route.name;
    Names whole;
    for (const std::string_view change : {"share", "register-once", "one-hand-off"}) {
      add(home, {change});
      if (add(home, with(whole, change))) whole.push_back(change);
    }
    add(home, with(whole, "atlas"));
    // For the user who cannot make those changes.
    if (home == today.route) {
      add_orders_and_waits(home, {});
      add(home, {"kernel-copy"});
    }
    const Names best = add_orders_and_waits(home, whole);
    if (add(home, with(whole, "kernel-copy"))) add(home, with(best, "kernel-copy"));
    // Frames of which the program awaits each cannot overlap.
    if (!today.is_paced() && !frame_.waits()) add(home, best, replay_ring);
    for (const BackendInfo& backend : backends) {
      add(route_like(backend.name, route.is_staged()), {});
      add(route_like(backend.name, false), best);
    }
    if (route.backend() == "gl") add("gl/external", best);
    if (!frame_.precompiled) add("vulkan/in-queue", whole);
  }

  std::vector<Case> ways;

 private:
  static Names with(Names changes, std::string_view more) {
    changes.push_back(more);
    return changes;
  }

  static std::string_view route_like(std::string_view backend, bool is_staged) {
    return std::find_if(routes.begin(), routes.end(),
                        [&](const RouteInfo& row) {
                          return row.backend() == backend && row.is_for_this_system() &&
                                 (is_staged ? row.is_staged() : row.is_usual);
                        })
        ->name;
  }

  /// Returns whether the changes apply to the frame.
  bool add(std::string_view route, const Names& changes, std::uint32_t in_flight = 1) {
    Case way = today_;
    way.route = route;
    way.method = method_of(changes);
    way.in_flight = in_flight;
    const std::optional<UserFrame> frame = rewritten(frame_, way.method);
    // A frame that still goes through the host as a whole gains nothing from a route that shares.
    const auto is_shared = [](const FrameSurface& surface) { return surface.is_shared(); };
    if (frame && contains(usable_, route) && !why_no_machine_runs(way) &&
        (route_named(route).is_staged() ||
         std::any_of(frame->surfaces.begin(), frame->surfaces.end(), is_shared)))
      add_once(ways, way);
    return frame.has_value();
  }

  /// Returns the changes that are likeliest to be the best.
  Names add_orders_and_waits(std::string_view route, const Names& whole) {
    constexpr double least_idle_ms = 0.2;
    std::vector<Names> orders{whole};
    if (add(route, with(whole, "acquire-early"))) orders.push_back(with(whole, "acquire-early"));
    const bool has_idle_time = today_.is_paced() || frame_.idle_ms(false) > least_idle_ms;
    if (has_idle_time && add(route, with(whole, "acquire-ahead")))
      orders.push_back(with(whole, "acquire-ahead"));
    bool can_wait = false;
    for (const Names& order : orders)
      can_wait = route_named(route).waits_on_gpu() && add(route, with(order, "wait-cpu"));
    constexpr double time_slice_ms = 2;
    return can_wait && frame_.total_ms(Action::cuda) > time_slice_ms ? with(orders.back(), "wait-cpu")
                                                                     : orders.back();
  }

  const Case& today_;
  const UserFrame& frame_;
  const Names& usable_;
};

}  // namespace

std::vector<Case> replays_to_try(const Case& today, const Names& usable_routes) {
  return ReplayWays(today, usable_routes).ways;
}

}  // namespace interopbench::harness
