// Graphics renders, and CUDA reads every texel.

#include "measure/painter.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Consume final : public Workload {
 public:
  Consume(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        shared_(with_access(method_is("download") ? described_as_buffer() : described(), Access::read_only)),
        surfaces_(rig.stock().shared({shared_}, ring_items())),
        painter_(rig, described(), shared_.resource == Resource::buffer, step_items()) {
    if (method_is("download")) {
      if (spec.resource == Resource::buffer || spec.levels > 1)
        refuse("download reads an image of one level");
    } else if (!method_is("surface")) {
      copier_ = copier();
      linear_ = &rig.stock().for_cuda(linear_twin_of(shared_), step_items());
    }
  }

  void step(const Step& step) override {
    const Surfaces slot = surfaces_.groups(step.first, step.items);
    rig_.with_graphics(slot, painter_.work(), [&] {
      for (std::size_t item = 0; item < step.items; ++item) {
        painter_.paint(surfaces_.resource(step.first + item), item, step.seed(item));
      }
    });

    rig_.with_cuda(slot, [&](const Lease& lease) {
      if (linear_ != nullptr) {
        for_each_part(step, shared_, [&](std::size_t item, Part part) {
          rig_.cuda().copy(copier_, part_in((*linear_)[item], shared_, part), lease.view(*slot[item], part));
        });
        rig_.cuda().barrier();
      }
      for (std::size_t item = step.items; item-- > 0;) {
        for (std::uint32_t i = shared_.part_count(); i-- > 0;) {
          const Part part = shared_.part(i);
          const View from =
              linear_ != nullptr ? part_in((*linear_)[item], shared_, part) : lease.view(*slot[item], part);
          rig_.cuda().check(from, spec_.format, part_seed(step.seed(item), part), true);
        }
      }
    });
  }

 private:
  SurfaceDesc shared_;
  SharedPool& surfaces_;
  Painter painter_;
  CudaPool* linear_ = nullptr;
  Copier copier_ = Copier::kernel;
};

}  // namespace

WorkloadInfo consume_workload() {
  return {.name = "consume",
          .summary = "graphics renders; CUDA reads every texel",
          .methods = {"surface", "memcpy", "kernel-copy", "download"},
          .takes = {.resource = true, .count = true, .ring = true, .access = true, .levels = true},
          .make = make_workload<Consume>};
}

}  // namespace interopbench::harness
