// Graphics renders depth and CUDA reads it: from the depth buffer itself, or from an R32F copy that a shader
// made.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Depth final : public Workload {
 public:
  Depth(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        direct_(by_method<bool>({{"direct", true}, {"shader-copy", false}})),
        surfaces_(resources_.reserve_shared({shared()}, 1)),
        depth_(resources_.reserve_graphics({surface_desc()}, direct_ ? 0 : 1)),
        writer_(context, {surface_desc()}, false, 1) {
    if (!direct_) resources_.require_pass(Pass::draw_texture, surface_desc());
  }

  void run(const Batch& batch) override {
    frame_.with_graphics(surfaces_.all(), Work::draw, [&] {
      load_graphics();
      writer_.write(direct_ ? surfaces_.resource(0) : depth_[0], 0, batch.seed(0));
      if (!direct_) draw(Pass::draw_texture, surfaces_.resource(0), depth_[0]);
    });
    frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      kernels_.check(lease.view(surfaces_.surface(0)), Format::r32f, batch.seed(0), true);
      load_cuda();
    });
  }

 private:
  SurfaceDesc shared() {
    if (info(spec_.format).kind != ChannelKind::depth) refuse("depth's format is d32f");
    return with_access({Resource::texture2d, direct_ ? spec_.format : Format::r32f, spec_.size},
                       Access::read_only);
  }

  bool direct_;
  SharedPool& surfaces_;
  GraphicsPool& depth_;
  PatternWriter writer_;
};

}  // namespace

WorkloadInfo depth_workload() {
  return {.name = "depth",
          .summary = "rendered depth reaches CUDA directly, or through a shader's copy to r32f",
          .methods = {"direct", "shader-copy"},
          .axes = with_frame_axes({"access"}),
          .format = Format::d32f,
          .make = make_workload<Depth>};
}

}  // namespace interopbench::harness
