// A rendered RGBA16F target ends in CUDA memory, packed into the case's format.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Readback final : public Workload {
 public:
  Readback(FrameContext& frame, const Case& spec)
      : Workload(frame, spec),
        api_converts_(method_is("api-convert")),
        surfaces_(frame.resources().reserve_shared({shared()}, 1)),
        writer_(frame, {Resource::texture2d, Format::rgba16f, spec.size}, !method_is("direct"), 1),
        packed_(frame.resources().reserve_cuda(buffer_desc(), api_converts_ ? 0 : 1)) {
    if (api_converts_) {
      frame.resources().require_pass(Pass::download_converting, surface_desc());
      frame.resources().note("the API may round its conversion either way: checked to within one step");
    }
  }

  void step(const Batch& step) override {
    frame_.with_graphics(surfaces_.all(), writer_.work(),
                         [&] { writer_.write(surfaces_.resource(0), 0, step.seed(0)); });
    frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      const View shared = lease.view(surfaces_.surface(0));
      const View result = api_converts_ ? shared : packed_[0].view();
      if (!api_converts_) frame_.kernels().pack(result, spec_.format, shared);
      frame_.kernels().barrier();
      frame_.kernels().check(result, spec_.format, step.seed(0), frame_.verifying(),
                             {.packed_from_half = true, .tolerance = api_converts_ ? 1U : 0U});
    });
  }

 private:
  SurfaceDesc shared() {
    if (spec_.format != Format::rgb10a2 && spec_.format != Format::rgba8) {
      refuse("readback's format is that of its result: rgb10a2 or rgba8");
    }
    return with_access({method_is("direct") ? Resource::texture2d : Resource::buffer,
                        api_converts_ ? spec_.format : Format::rgba16f, spec_.size},
                       Access::read_only);
  }

  bool api_converts_;
  SharedPool& surfaces_;
  PatternWriter writer_;
  CudaPool& packed_;
};

}  // namespace

WorkloadInfo readback_workload() {
  return {.name = "readback",
          .summary = "an RGBA16F target ends as packed rgb10a2 or rgba8 in CUDA memory",
          .methods = {"api-convert", "cuda-convert", "direct"},
          .takes = {.access = true},
          .format = Format::rgb10a2,
          .make = make_workload<Readback>};
}

}  // namespace interopbench::harness
