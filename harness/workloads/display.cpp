// An image that CUDA makes in linear memory ends in a full-screen draw, and with --window on the screen. A
// shared buffer is that linear memory itself; a shared texture is filled from it by the copy kernel.

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Display final : public Workload {
 public:
  Display(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        direct_(method_is("surface")),
        uploads_(method_is("upload")),
        pass_(method_is("texel-buffer")    ? Pass::draw_texel_buffer
              : method_is("vertex-buffer") ? Pass::draw_points
                                           : Pass::draw_texture),
        surfaces_(rig.stock().shared(
            {with_access(direct_ ? described() : described_as_buffer(), Access::write_discard)},
            ring_items())),
        linear_(rig.stock().for_cuda(described_as_buffer(), direct_ ? 1 : 0)),
        uploaded_(rig.stock().for_graphics(described(), uploads_ ? 1 : 0)),
        target_(rig.stock().for_graphics(described(), 1)),
        capture_(rig.stock().for_graphics(described(), spec.window ? 1 : 0)) {
    require_colour_format();
    if (pass_ != Pass::draw_texture) require_plain_format(spec.method);
    if (spec.window && spec.format != Format::rgba8) refuse("a window shows rgba8");
    if (spec.window && spec.batch > 1)
      refuse("a window shows one frame for each hand-off: leave out --batch");
    if (uploads_) rig.stock().need(Pass::upload, described());
    rig.stock().need(pass_, pass_ == Pass::draw_texture ? described() : described_as_buffer());
  }

  void prepare() override {
    if (spec_.window) rig_.graphics().resize_window(spec_.size);
  }

  void step(const Step& step) override {
    const Surfaces slot = surfaces_.groups(step.first, step.items);
    rig_.with_cuda(slot, [&](const Lease& lease) {
      for (std::size_t item = 0; item < step.items; ++item) {
        const View shared = lease.view(*slot[item]);
        rig_.cuda().fill(direct_ ? linear_[0].view() : shared, spec_.format, step.seed(item));
        if (!direct_) continue;
        rig_.cuda().barrier();
        rig_.cuda().copy(Copier::kernel, shared, linear_[0].view());
        rig_.cuda().barrier();
      }
    });
    rig_.with_graphics(slot, uploads_ ? Work::transfer : Work::draw, [&] {
      for (std::size_t item = 0; item < step.items; ++item)
        show(surfaces_.resource(step.first + item), step.seed(item));
    });
  }

 private:
  void show(GraphicsResource& shared, std::uint32_t seed) {
    if (uploads_) rig_.graphics().upload(uploaded_[0], shared);
    rig_.draw(pass_, target_[0], uploads_ ? uploaded_[0] : shared);
    GraphicsResource* capture = spec_.window && rig_.verifying() ? &capture_[0] : nullptr;
    if (spec_.window) rig_.graphics().present(target_[0], capture);
    rig_.check(capture != nullptr ? *capture : target_[0], seed);
  }

  bool direct_;
  bool uploads_;
  Pass pass_;
  SharedPool& surfaces_;
  CudaPool& linear_;
  GraphicsPool& uploaded_;
  GraphicsPool& target_;
  GraphicsPool& capture_;
};

}  // namespace

WorkloadInfo display_workload() {
  return {.name = "display",
          .summary = "CUDA's linear memory ends in a full-screen draw, offscreen or in a window",
          .methods = {"surface", "upload", "texel-buffer", "vertex-buffer"},
          .takes = {.ring = true, .access = true, .window = true},
          .make = make_workload<Display>};
}

}  // namespace interopbench::harness
