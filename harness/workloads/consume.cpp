// Graphics renders, and CUDA reads every texel.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Consume final : public Workload {
 public:
  Consume(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        shared_(with_access(method_is("download") ? buffer_desc() : surface_desc(), Access::read_only)),
        surfaces_(resources_.reserve_shared(in_each_format(shared_), ring_items())),
        writer_(context, in_each_format(as_linear(surface_desc())), shared_.resource == Resource::buffer,
                batch_items()) {
    if (method_is("download")) {
      if (spec.resource == Resource::buffer || spec.levels > 1)
        refuse("download reads an image of one level");
    } else if (method_is("surface")) {
      refuse_converting_rgb();
    } else {
      copier_ = copier();
      linear_ = &resources_.reserve_cuda(linear_descs_for(in_each_format(as_linear(shared_))), batch_items());
    }
  }

  void run(const HandOff& hand_off) override {
    const Surfaces slot = surfaces_.groups(hand_off.first, hand_off.items);
    frame_.with_graphics(slot, with_load(writer_.work()), [&] {
      load_graphics();
      for (std::size_t item = 0; item < hand_off.items; ++item) {
        writer_.write(surfaces_.resource(hand_off.first + item), item, hand_off.seed(item));
      }
    });

    frame_.with_cuda(slot, [&](const Lease& lease) {
      if (linear_ != nullptr) {
        for_each_part(hand_off, shared_, [&](std::size_t item, Part part) {
          kernels_.copy(copier_, part_in((*linear_)[item], as_linear(slot[item]->desc()), part),
                        lease.view(*slot[item], part));
        });
        kernels_.barrier();
      }
      for (std::size_t item = hand_off.items; item-- > 0;) {
        for (std::uint32_t i = shared_.part_count(); i-- > 0;) {
          const Part part = shared_.part(i);
          const View from = linear_ != nullptr
                                ? part_in((*linear_)[item], as_linear(slot[item]->desc()), part)
                                : lease.view(*slot[item], part);
          kernels_.check(from, as_linear(slot[item]->desc()).format, part_seed(hand_off.seed(item), part),
                         true);
        }
      }
      load_cuda();
    });
  }

 private:
  SurfaceDesc shared_;
  SharedPool& surfaces_;
  PatternWriter writer_;
  CudaPool* linear_ = nullptr;
  Copier copier_ = Copier::kernel;
};

}  // namespace

WorkloadInfo consume_workload() {
  return {.name = "consume",
          .summary = "graphics renders; CUDA reads every texel",
          .methods = {"surface", "memcpy", "kernel-copy", "download"},
          .axes = with_frame_axes({"resource", "count", "in-flight", "batch", "access", "levels"}),
          .mixes_formats = true,
          .takes_packed_rgb = true,
          .make = make_workload<Consume>};
}

}  // namespace interopbench::harness
