// Graphics renders depth and CUDA reads it: from the depth buffer itself, from an R32F copy that a shader
// made, or from a buffer that the API read it into.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Depth final : public Workload {
 public:
  Depth(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        way_(by_method<Way>(
            {{"direct", Way::direct}, {"shader-copy", Way::shader}, {"pixel-buffer", Way::buffer}})),
        surfaces_(resources_.reserve_shared({shared()}, spec.count)),
        depth_(resources_.reserve_graphics({surface_desc()}, way_ == Way::shader ? spec.count : 0)),
        writer_(context, {surface_desc()}, way_ == Way::buffer, spec.count) {
    if (way_ == Way::shader) resources_.require_pass(Pass::draw_texture, surface_desc());
    if (spec.format != Format::d24s8) return;
    expectation_ = {.tolerance = 2,
                    .depth = way_ == Way::buffer ? graphics_.downloaded_depth() : DepthWords::rounded_floats};
    resources_.note(
        "24-bit depth is rounded on its way in and out: checked to within two steps, and without its "
        "stencil");
  }

  void run(const HandOff& hand_off) override {
    frame_.with_graphics(surfaces_.all(), with_load(writer_.work()), [&] {
      load_graphics();
      for (std::size_t item = 0; item < hand_off.items; ++item) {
        writer_.write(way_ == Way::shader ? depth_[item] : surfaces_.resource(item), item,
                      hand_off.seed(item));
        if (way_ == Way::shader) draw(Pass::draw_texture, surfaces_.resource(item), depth_[item]);
      }
    });
    frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
      for (std::size_t item = hand_off.items; item-- > 0;)
        kernels_.check(lease.view(surfaces_.surface(item)), Format::r32f, hand_off.seed(item), true,
                       expectation_);
      load_cuda();
    });
  }

 private:
  enum class Way : std::uint8_t { direct, shader, buffer };

  SurfaceDesc shared() {
    if (info(spec_.format).kind != ChannelKind::depth) refuse("depth's format is d32f or d24s8");
    return with_access({way_ == Way::buffer ? Resource::buffer : Resource::texture2d,
                        way_ == Way::direct ? spec_.format : Format::r32f, spec_.size},
                       Access::read_only);
  }

  Way way_;
  SharedPool& surfaces_;
  GraphicsPool& depth_;
  PatternWriter writer_;
  CudaExpectation expectation_;
};

}  // namespace

WorkloadInfo depth_workload() {
  return {
      .name = "depth",
      .summary = "rendered depth reaches CUDA directly, through a shader's copy to r32f, or through a buffer",
      .methods = {"direct", "shader-copy", "pixel-buffer"},
      .axes = with_frame_axes({"count", "access"}),
      .format = Format::d32f,
      .make = make_workload<Depth>};
}

}  // namespace interopbench::harness
