// A rendered RGBA16F target ends in CUDA memory, packed into the case's format.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Readback final : public Workload {
 public:
  Readback(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        api_converts_(by_method<bool>({{"api-convert", true}, {"cuda-convert", false}, {"direct", false}})),
        surfaces_(resources_.reserve_shared({shared()}, 1)),
        writer_(context, {SurfaceDesc{Resource::texture2d, Format::rgba16f, spec.size}}, !method_is("direct"),
                1),
        packed_(resources_.reserve_cuda({buffer_desc()}, api_converts_ ? 0 : 1)) {
    if (api_converts_) {
      resources_.require_pass(Pass::download_converting, surface_desc());
      resources_.note("the API may round its conversion either way: checked to within one step");
    }
  }

  void run(const HandOff& hand_off) override {
    frame_.with_graphics(surfaces_.all(), with_load(writer_.work()), [&] {
      load_graphics();
      writer_.write(surfaces_.resource(0), 0, hand_off.seed(0));
    });
    frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      const View shared = lease.view(surfaces_.surface(0));
      const View result = api_converts_ ? shared : packed_[0].view();
      if (!api_converts_) kernels_.pack(result, spec_.format, shared);
      kernels_.barrier();
      kernels_.check(result, spec_.format, hand_off.seed(0), verifier_.checks_every_texel(),
                     {.packed_from_half = true, .tolerance = api_converts_ ? 1U : 0U});
      load_cuda();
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
          .axes = with_frame_axes({"access"}),
          .format = Format::rgb10a2,
          .make = make_workload<Readback>};
}

}  // namespace interopbench::harness
