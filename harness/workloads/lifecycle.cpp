// A produce frame whose surface is registered once, registered again in every frame, or made anew at another
// size in every frame. `register_us` is the time to unregister and register, or to destroy and create.

#include <algorithm>

#include "catalog/routes.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Lifecycle final : public Workload {
 public:
  Lifecycle(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        renews_(
            by_method<bool>({{"register-once", false}, {"register-every-frame", true}, {"resize", true}})),
        desc_(with_access(surface_desc(), Access::write_discard)),
        surfaces_(resources_.reserve_shared({desc_}, 1)) {
    if (method_is("register-every-frame") && route_named(spec.route).is_staged())
      refuse("a staged surface is copied, so it has no registration to make again");
    resources_.require_pass(Pass::check, desc_);
  }

  [[nodiscard]] bool has_baselines() const override { return !renews_; }
  [[nodiscard]] bool could_leak() const override { return true; }

  void run(const HandOff& hand_off) override {
    if (renews_) renew(hand_off);
    frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      for_each_part(hand_off, desc_, [&](std::size_t, Part part) {
        kernels_.fill(lease.view(surfaces_.surface(0), part), spec_.format,
                      part_seed(hand_off.seed(0), part));
      });
    });
    frame_.with_graphics(surfaces_.all(), Work::compute,
                         [&] { verifier_.check(surfaces_.resource(0), hand_off.seed(0)); });
  }

 private:
  void renew(const HandOff& hand_off) {
    // Neither side may be working on it. That wait is part of the frame's cost, but not of registering.
    frame_.finish();
    const Clock::time_point start = Clock::now();
    if (method_is("resize")) {
      // Like dragging a window's corner, so that the driver cannot simply hand the last allocation back.
      const auto shrink = [&](std::uint32_t side) {
        return side - std::min(static_cast<std::uint32_t>(hand_off.number % 16), side / 2);
      };
      surfaces_.destroy(0);
      surfaces_.create(0, {shrink(desc_.extent.width), shrink(desc_.extent.height), desc_.extent.depth});
    } else {
      graphics_.device().reconnect(surfaces_.surface(0));
    }
    frame_.call_times().register_us += microseconds_since(start);
  }

  bool renews_;
  SurfaceDesc desc_;
  SharedPool& surfaces_;
};

}  // namespace

WorkloadInfo lifecycle_workload() {
  return {.name = "lifecycle",
          .summary = "what registering and resizing cost, and registering in every frame",
          .methods = {"register-once", "register-every-frame", "resize"},
          .axes = {"resource"},
          .make = make_workload<Lifecycle>};
}

}  // namespace interopbench::harness
