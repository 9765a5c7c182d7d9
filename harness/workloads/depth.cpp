// Graphics renders depth and CUDA reads it: from the depth buffer itself, or from an R32F copy that a shader
// made.

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Depth final : public Workload {
 public:
  Depth(FrameContext& frame, const Case& spec)
      : Workload(frame, spec),
        direct_(method_is("direct")),
        surfaces_(frame.resources().reserve_shared({shared()}, 1)),
        depth_(frame.resources().reserve_graphics(surface_desc(), direct_ ? 0 : 1)) {
    frame.resources().require_pass(Pass::render, surface_desc());
    if (!direct_) frame.resources().require_pass(Pass::draw_texture, surface_desc());
  }

  void step(const Batch& step) override {
    frame_.with_graphics(surfaces_.all(), Work::draw, [&] {
      frame_.render(direct_ ? surfaces_.resource(0) : depth_[0], step.seed(0));
      if (!direct_) frame_.draw(Pass::draw_texture, surfaces_.resource(0), depth_[0]);
    });
    frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      frame_.kernels().check(lease.view(surfaces_.surface(0)), Format::r32f, step.seed(0), true);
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
};

}  // namespace

WorkloadInfo depth_workload() {
  return {.name = "depth",
          .summary = "rendered depth reaches CUDA directly, or through a shader's copy to r32f",
          .methods = {"direct", "shader-copy"},
          .takes = {.access = true},
          .format = Format::d32f,
          .make = make_workload<Depth>};
}

}  // namespace interopbench::harness
