// CUDA writes every texel, and graphics reads through the touch pass.

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Produce final : public Workload {
 public:
  Produce(FrameContext& frame, const Case& spec)
      : Workload(frame, spec),
        uploads_(method_is("upload")),
        shared_(with_access(uploads_ ? buffer_desc() : surface_desc(), Access::write_discard)),
        surfaces_(frame.resources().reserve_shared({shared_}, ring_items())) {
    if (uploads_) {
      if (spec.resource == Resource::buffer || spec.levels > 1) refuse("upload fills an image of one level");
      images_ = &frame.resources().reserve_graphics(surface_desc(), step_items());
      frame.resources().require_pass(Pass::upload, surface_desc());
    } else if (!method_is("surface")) {
      copier_ = copier();
      linear_ = &frame.resources().reserve_cuda(linear_desc_for(shared_), step_items());
    }
    frame.resources().require_pass(Pass::check, surface_desc());
  }

  void step(const Batch& step) override {
    const Surfaces slot = surfaces_.groups(step.first, step.items);
    frame_.with_cuda(slot, [&](const Lease& lease) {
      for_each_part(step, shared_, [&](std::size_t item, Part part) {
        const View to =
            linear_ != nullptr ? part_in((*linear_)[item], shared_, part) : lease.view(*slot[item], part);
        frame_.kernels().fill(to, spec_.format, part_seed(step.seed(item), part));
      });
      if (linear_ == nullptr) return;
      frame_.kernels().barrier();
      for_each_part(step, shared_, [&](std::size_t item, Part part) {
        frame_.kernels().copy(copier_, lease.view(*slot[item], part),
                              part_in((*linear_)[item], shared_, part));
      });
    });

    frame_.with_graphics(slot, uploads_ ? Work::transfer : Work::compute, [&] {
      for (std::size_t item = 0; uploads_ && item < step.items; ++item) {
        frame_.graphics().upload((*images_)[item], surfaces_.resource(step.first + item));
      }
      for (std::size_t item = step.items; item-- > 0;) {
        frame_.check(uploads_ ? (*images_)[item] : surfaces_.resource(step.first + item), step.seed(item));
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
