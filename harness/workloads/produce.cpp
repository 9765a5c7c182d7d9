// CUDA writes every texel, and graphics reads through the spot check.

#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Produce final : public Workload {
 public:
  Produce(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        uploads_(method_is("upload")),
        shared_(with_access(uploads_ ? buffer_desc() : surface_desc(), Access::write_discard)),
        surfaces_(resources_.reserve_shared(in_each_format(shared_), ring_items())) {
    if (uploads_) {
      if (spec.resource == Resource::buffer || spec.levels > 1) refuse("upload fills an image of one level");
      images_ = &resources_.reserve_graphics(in_each_format(surface_desc()), batch_items());
      resources_.require_pass(Pass::upload, in_each_format(as_linear(surface_desc())));
    } else if (method_is("surface")) {
      refuse_converting_rgb();
    } else {
      copier_ = copier();
      linear_ = &resources_.reserve_cuda(linear_descs_for(in_each_format(as_linear(shared_))), batch_items());
    }
    resources_.require_pass(Pass::check, in_each_format(surface_desc()));
  }

  Surfaces surfaces_of(const HandOff& hand_off) override {
    return surfaces_.groups(hand_off.first, hand_off.items);
  }

  void run(const HandOff& hand_off) override {
    const Surfaces slot = surfaces_of(hand_off);
    const auto linear = [&](std::size_t item, Part part) {
      return part_in((*linear_)[item], as_linear(slot[item]->desc()), part);
    };
    const auto fill = [&](const View& to, std::size_t item, Part part) {
      kernels_.fill(to, as_linear(slot[item]->desc()).format, part_seed(hand_off.seed(item), part));
    };
    const auto fill_linear = [&] {
      if (linear_ == nullptr) return;
      for_each_part(hand_off, shared_,
                    [&](std::size_t item, Part part) { fill(linear(item, part), item, part); });
      kernels_.barrier();
    };
    start_with_cuda(slot, fill_linear, [&](const Lease& lease) {
      for_each_part(hand_off, shared_, [&](std::size_t item, Part part) {
        const View shared = lease.view(*slot[item], part);
        linear_ == nullptr ? fill(shared, item, part) : kernels_.copy(copier_, shared, linear(item, part));
      });
    });
    frame_.with_graphics(slot, with_load(uploads_ ? Work::transfer : Work::compute), [&] {
      for (std::size_t item = 0; uploads_ && item < hand_off.items; ++item) {
        graphics_.upload((*images_)[item], surfaces_.resource(hand_off.first + item));
      }
      for (std::size_t item = hand_off.items; item-- > 0;) {
        verifier_.check(uploads_ ? (*images_)[item] : surfaces_.resource(hand_off.first + item),
                        hand_off.seed(item));
      }
      load_graphics();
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
          .axes = with_frame_axes({"acquire", "resource", "count", "in-flight", "batch", "access", "levels"}),
          .mixes_formats = true,
          .takes_packed_rgb = true,
          .make = make_workload<Produce>};
}

}  // namespace interopbench::harness
