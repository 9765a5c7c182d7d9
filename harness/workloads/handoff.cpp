// The bare hand-off: acquire and release with no CUDA work, then the spot check. The contents must survive.

#include <optional>

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Handoff final : public Workload {
 public:
  Handoff(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        desc_(spec.access.empty() ? surface_desc() : with_access(surface_desc(), Access::read_only)),
        surfaces_(resources_.reserve_shared({desc_}, ring_items())) {
    resources_.require_pass(by_method<Pass>({{"empty", Pass::check}}), desc_);
    if (desc_.access == Access::read_only)
      writer_.emplace(context, surface_desc(), desc_.resource == Resource::buffer, 1);
  }

  void prepare() override {
    if (writer_) {
      frame_.with_graphics(surfaces_.all(), writer_->work(), [&] {
        for (std::size_t i = 0; i < ring_items(); ++i) writer_->write(surfaces_.resource(i), 0, seed_of(i));
      });
    } else {
      frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
        for_each_part({.items = ring_items()}, desc_, [&](std::size_t i, Part part) {
          kernels_.fill(lease.view(surfaces_.surface(i), part), desc_.format, part_seed(seed_of(i), part));
        });
      });
    }
    frame_.finish();
  }

  void run(const Batch& batch) override {
    const Surfaces slot = surfaces_.groups(batch.first, batch.items);
    frame_.with_cuda(slot, [](const Lease&) {});
    frame_.with_graphics(slot, Work::compute, [&] {
      for (std::size_t i = batch.first; i < batch.first + batch.items; ++i)
        verifier_.check(surfaces_.resource(i), seed_of(i));
    });
  }

 private:
  static std::uint32_t seed_of(std::size_t index) { return Batch{}.seed(index); }

  SurfaceDesc desc_;
  SharedPool& surfaces_;
  std::optional<PatternWriter> writer_;
};

}  // namespace

WorkloadInfo handoff_workload() {
  return {.name = "handoff",
          .summary = "acquire and release with no CUDA work; the contents must survive",
          .methods = {"empty"},
          .axes = {"resource", "count", "in-flight", "batch", "access", "levels"},
          .make = make_workload<Handoff>};
}

}  // namespace interopbench::harness
