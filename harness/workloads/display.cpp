// An image that CUDA makes in linear memory ends in a full-screen draw, and with --window on the screen. A
// shared buffer is that linear memory itself; a shared texture is filled from it by the copy kernel. Of
// several images, the window shows the last.

#include "measure/workload.hpp"
#include "workloads/table.hpp"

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
            in_each_format(with_access(direct_ ? surface_desc() : buffer_desc(), Access::write_discard)),
            ring_items())),
        linear_(resources_.reserve_cuda(in_each_format(buffer_desc()), direct_ ? spec.surfaces() : 0)),
        uploaded_(resources_.reserve_graphics(images(), uploads_ ? spec.surfaces() : 0)),
        target_(resources_.reserve_graphics(images(), spec.surfaces())),
        capture_(resources_.reserve_graphics(images(), spec.window ? 1 : 0)) {
    require_colour_format();
    // A point cloud's positions are three floats, which every API reads as a vertex.
    const bool draws_positions = pass_ == Pass::draw_points && spec.format == Format::rgb32f;
    if (pass_ != Pass::draw_texture && !draws_positions) require_plain_format(spec.method);
    if (spec.window && formats_text(spec) != "rgba8") refuse("a window shows rgba8");
    if (spec.window && spec.batch > 1)
      refuse("a window shows one frame for each hand-off: leave out --batch");
    if (uploads_) resources_.require_pass(Pass::upload, in_each_format(as_linear(surface_desc())));
    resources_.require_pass(pass_,
                            in_each_format(pass_ == Pass::draw_texture ? surface_desc() : buffer_desc()));
  }

  void prepare() override {
    if (spec_.window) graphics_.configure_window(spec_.size, spec_.is_paced());
  }

  void prepare_flat_out() override {
    if (spec_.window && spec_.is_paced()) graphics_.configure_window(spec_.size, false);
  }

  Surfaces surfaces_of(const HandOff& hand_off) override {
    return surfaces_.groups(hand_off.first, hand_off.items);
  }

  void run(const HandOff& hand_off) override {
    const Surfaces slot = surfaces_of(hand_off);
    start_with_cuda(slot, [&](const Lease& lease) {
      for (std::size_t item = 0; item < hand_off.items; ++item) {
        const View shared = lease.view(*slot[item]);
        const View first = direct_ ? linear_[item % spec_.surfaces()].view() : shared;
        kernels_.fill(first, as_linear(slot[item]->desc()).format, hand_off.seed(item));
        if (!direct_) continue;
        kernels_.barrier();
        kernels_.copy(Copier::kernel, shared, first);
        kernels_.barrier();
      }
    });
    frame_.with_graphics(slot, with_load(uploads_ ? Work::transfer : Work::draw), [&] {
      for (std::size_t item = 0; item < hand_off.items; ++item)
        show(surfaces_.resource(hand_off.first + item), item % spec_.surfaces(), hand_off.seed(item));
      load_graphics();
    });
  }

 private:
  [[nodiscard]] Descs images() const { return in_each_format(surface_desc()); }

  void show(GraphicsResource& shared, std::size_t image, std::uint32_t seed) {
    if (uploads_) graphics_.upload(uploaded_[image], shared);
    draw(pass_, target_[image], uploads_ ? uploaded_[image] : shared);
    const bool is_shown = spec_.window && image + 1 == spec_.surfaces();
    GraphicsResource* capture = is_shown && verifier_.checks_every_texel() ? &capture_[0] : nullptr;
    if (is_shown) graphics_.present(target_[image], capture);
    verifier_.check(capture != nullptr ? *capture : target_[image], seed);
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
          .axes = with_frame_axes({"acquire", "count", "in-flight", "batch", "access", "window"}),
          .mixes_formats = true,
          .takes_packed_rgb = true,
          .make = make_workload<Display>};
}

}  // namespace interopbench::harness
