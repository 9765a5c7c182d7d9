// An image that CUDA makes in linear memory ends in a full-screen draw, and with --window on the screen. A
// shared buffer is that linear memory itself; a shared texture is filled from it by the copy kernel.

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Display final : public Workload {
 public:
  Display(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        direct_(method_is("surface")),
        uploads_(method_is("upload")),
        pass_(by_method<Pass>({{"surface", Pass::draw_texture},
                               {"upload", Pass::draw_texture},
                               {"texel-buffer", Pass::draw_texel_buffer},
                               {"vertex-buffer", Pass::draw_points}})),
        surfaces_(resources_.reserve_shared(
            {with_access(direct_ ? surface_desc() : buffer_desc(), Access::write_discard)}, ring_items())),
        linear_(resources_.reserve_cuda(buffer_desc(), direct_ ? 1 : 0)),
        uploaded_(resources_.reserve_graphics(surface_desc(), uploads_ ? 1 : 0)),
        target_(resources_.reserve_graphics(surface_desc(), 1)),
        capture_(resources_.reserve_graphics(surface_desc(), spec.window ? 1 : 0)) {
    require_colour_format();
    if (pass_ != Pass::draw_texture) require_plain_format(spec.method);
    if (spec.window && spec.format != Format::rgba8) refuse("a window shows rgba8");
    if (spec.window && spec.batch > 1)
      refuse("a window shows one frame for each hand-off: leave out --batch");
    if (uploads_) resources_.require_pass(Pass::upload, surface_desc());
    resources_.require_pass(pass_, pass_ == Pass::draw_texture ? surface_desc() : buffer_desc());
  }

  void prepare() override {
    if (spec_.window) graphics_.resize_window(spec_.size);
  }

  void run(const Batch& batch) override {
    const Surfaces slot = surfaces_.groups(batch.first, batch.items);
    frame_.with_cuda(slot, [&](const Lease& lease) {
      for (std::size_t item = 0; item < batch.items; ++item) {
        const View shared = lease.view(*slot[item]);
        kernels_.fill(direct_ ? linear_[0].view() : shared, spec_.format, batch.seed(item));
        if (!direct_) continue;
        kernels_.barrier();
        kernels_.copy(Copier::kernel, shared, linear_[0].view());
        kernels_.barrier();
      }
    });
    frame_.with_graphics(slot, uploads_ ? Work::transfer : Work::draw, [&] {
      for (std::size_t item = 0; item < batch.items; ++item)
        show(surfaces_.resource(batch.first + item), batch.seed(item));
    });
  }

 private:
  void show(GraphicsResource& shared, std::uint32_t seed) {
    if (uploads_) graphics_.upload(uploaded_[0], shared);
    draw(pass_, target_[0], uploads_ ? uploaded_[0] : shared);
    GraphicsResource* capture = spec_.window && verifier_.checks_every_texel() ? &capture_[0] : nullptr;
    if (spec_.window) graphics_.present(target_[0], capture);
    verifier_.check(capture != nullptr ? *capture : target_[0], seed);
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
          .axes = {"in-flight", "batch", "access", "window"},
          .make = make_workload<Display>};
}

}  // namespace interopbench::harness
