// The bare hand-off: acquire and release with no CUDA work, then the touch pass. The contents must survive.

#include <optional>

#include "measure/painter.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Handoff final : public Workload {
 public:
  Handoff(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        desc_(spec.access.empty() ? described() : with_access(described(), Access::read_only)),
        surfaces_(rig.stock().shared({desc_}, ring_items())) {
    rig.stock().need(Pass::check, desc_);
    if (desc_.access == Access::read_only)
      painter_.emplace(rig, described(), desc_.resource == Resource::buffer, 1);
  }

  void prepare() override {
    if (painter_) {
      rig_.with_graphics(surfaces_.all(), painter_->work(), [&] {
        for (std::size_t i = 0; i < ring_items(); ++i) painter_->paint(surfaces_.resource(i), 0, seed_of(i));
      });
    } else {
      rig_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
        for_each_part({.items = ring_items()}, desc_, [&](std::size_t i, Part part) {
          rig_.cuda().fill(lease.view(surfaces_.surface(i), part), desc_.format, part_seed(seed_of(i), part));
        });
      });
    }
    rig_.finish();
  }

  void step(const Step& step) override {
    const Surfaces slot = surfaces_.groups(step.first, step.items);
    rig_.with_cuda(slot, [](const Lease&) {});
    rig_.with_graphics(slot, Work::compute, [&] {
      for (std::size_t i = step.first; i < step.first + step.items; ++i)
        rig_.check(surfaces_.resource(i), seed_of(i));
    });
  }

 private:
  static std::uint32_t seed_of(std::size_t index) { return Step{}.seed(index); }

  SurfaceDesc desc_;
  SharedPool& surfaces_;
  std::optional<Painter> painter_;
};

}  // namespace

WorkloadInfo handoff_workload() {
  return {.name = "handoff",
          .summary = "acquire and release with no CUDA work; the contents must survive",
          .methods = {"empty"},
          .takes = {.resource = true, .count = true, .ring = true, .access = true, .levels = true},
          .make = make_workload<Handoff>};
}

}  // namespace interopbench::harness
