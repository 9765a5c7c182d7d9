// A rendered RGBA16F target ends in CUDA memory, packed into the case's format.

#include "measure/painter.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Readback final : public Workload {
 public:
  Readback(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        api_converts_(method_is("api-convert")),
        surfaces_(rig.stock().shared({shared()}, 1)),
        painter_(rig, {Resource::texture2d, Format::rgba16f, spec.size}, !method_is("direct"), 1),
        packed_(rig.stock().for_cuda(described_as_buffer(), api_converts_ ? 0 : 1)) {
    if (api_converts_) {
      rig.stock().need(Pass::download_converting, described());
      rig.stock().note("the API may round its conversion either way: checked to within one step");
    }
  }

  void step(const Step& step) override {
    rig_.with_graphics(surfaces_.all(), painter_.work(),
                       [&] { painter_.paint(surfaces_.resource(0), 0, step.seed(0)); });
    rig_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      const View shared = lease.view(surfaces_.surface(0));
      const View result = api_converts_ ? shared : packed_[0].view();
      if (!api_converts_) rig_.cuda().pack(result, spec_.format, shared);
      rig_.cuda().barrier();
      rig_.cuda().check(result, spec_.format, step.seed(0), rig_.verifying(),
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
  Painter painter_;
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
