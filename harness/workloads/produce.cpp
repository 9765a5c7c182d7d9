// CUDA writes every texel, and graphics reads through the touch pass.

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Produce final : public Workload {
 public:
  Produce(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        uploads_(method_is("upload")),
        shared_(with_access(uploads_ ? described_as_buffer() : described(), Access::write_discard)),
        surfaces_(rig.stock().shared({shared_}, ring_items())) {
    if (uploads_) {
      if (spec.resource == Resource::buffer || spec.levels > 1) refuse("upload fills an image of one level");
      images_ = &rig.stock().for_graphics(described(), step_items());
      rig.stock().need(Pass::upload, described());
    } else if (!method_is("surface")) {
      copier_ = copier();
      linear_ = &rig.stock().for_cuda(linear_twin_of(shared_), step_items());
    }
    rig.stock().need(Pass::check, described());
  }

  void step(const Step& step) override {
    const Surfaces slot = surfaces_.groups(step.first, step.items);
    rig_.with_cuda(slot, [&](const Lease& lease) {
      for_each_part(step, shared_, [&](std::size_t item, Part part) {
        const View to =
            linear_ != nullptr ? part_in((*linear_)[item], shared_, part) : lease.view(*slot[item], part);
        rig_.cuda().fill(to, spec_.format, part_seed(step.seed(item), part));
      });
      if (linear_ == nullptr) return;
      rig_.cuda().barrier();
      for_each_part(step, shared_, [&](std::size_t item, Part part) {
        rig_.cuda().copy(copier_, lease.view(*slot[item], part), part_in((*linear_)[item], shared_, part));
      });
    });

    rig_.with_graphics(slot, uploads_ ? Work::transfer : Work::compute, [&] {
      for (std::size_t item = 0; uploads_ && item < step.items; ++item) {
        rig_.graphics().upload((*images_)[item], surfaces_.resource(step.first + item));
      }
      for (std::size_t item = step.items; item-- > 0;) {
        rig_.check(uploads_ ? (*images_)[item] : surfaces_.resource(step.first + item), step.seed(item));
      }
    });
  }

 private:
  bool uploads_;
  SurfaceDesc shared_;
  SharedPool& surfaces_;
  GraphicsPool* images_ = nullptr;
  CudaPool* linear_ = nullptr;
  Copier copier_ = Copier::kernel;
};

}  // namespace

WorkloadInfo produce_workload() {
  return {.name = "produce",
          .summary = "CUDA writes every texel; graphics reads a few",
          .methods = {"surface", "memcpy", "kernel-copy", "upload"},
          .takes = {.resource = true, .count = true, .ring = true, .access = true, .levels = true},
          .make = make_workload<Produce>};
}

}  // namespace interopbench::harness
