// A volume is rendered slice by slice and ends in linear CUDA memory.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Slices final : public Workload {
 public:
  Slices(FrameContext& frame, const Case& spec)
      : Workload(frame, spec),
        whole_(method_is("texture3d")),
        per_hand_off_(method_is("one-call") ? spec.size.depth : 1),
        image_(whole_ ? surface_desc()
                      : SurfaceDesc{method_is("renderbuffer") ? Resource::renderbuffer : Resource::texture2d,
                                    spec.format,
                                    {spec.size.width, spec.size.height}}),
        surfaces_(frame.resources().reserve_shared({shared()}, per_hand_off_)),
        writer_(frame, image_, method_is("pixel-buffer"), 1),
        volume_(frame.resources().reserve_cuda(buffer_desc(), 1)) {
    if (whole_) {
      require_plain_format("tex3D");
      if (info(spec.format).kind == ChannelKind::uint)
        refuse("this method's tex3D reads floats, not integers");
    }
  }

  void step(const Batch& step) override {
    const View volume = volume_[0].view();
    const std::uint32_t hand_offs = whole_ ? 1 : spec_.size.depth / per_hand_off_;
    for (std::uint32_t turn = 0; turn < hand_offs; ++turn) {
      const std::uint32_t first = turn * per_hand_off_;
      frame_.with_graphics(surfaces_.all(), writer_.work(), [&] {
        for (std::uint32_t i = 0; i < per_hand_off_; ++i) {
          writer_.write(surfaces_.resource(i), 0, slice_seed(step.seed(0), first + i));
        }
      });
      frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
        if (whole_) frame_.kernels().fetch_volume(volume, lease.texture(surfaces_.surface(0)), spec_.format);
        for (std::uint32_t i = 0; !whole_ && i < per_hand_off_; ++i) {
          frame_.kernels().copy(Copier::kernel, volume.slice(first + i), lease.view(surfaces_.surface(i)));
        }
        if (turn + 1 < hand_offs) return;
        frame_.kernels().barrier();
        frame_.kernels().check(volume, spec_.format, step.seed(0), frame_.verifying());
      });
    }
  }

 private:
  SurfaceDesc shared() {
    SurfaceDesc desc = image_;
    if (method_is("pixel-buffer")) desc.resource = Resource::buffer;
    return with_access(desc, Access::read_only);
  }

  bool whole_;
  std::uint32_t per_hand_off_;
  SurfaceDesc image_;
  SharedPool& surfaces_;
  PatternWriter writer_;
  CudaPool& volume_;
};

}  // namespace

WorkloadInfo slices_workload() {
  return {.name = "slices",
          .summary =
              "rendered slices end in one linear volume: one by one (texture, renderbuffer, "
              "pixel-buffer), in one call, or as a 3D texture",
          .methods = {"texture", "renderbuffer", "pixel-buffer", "one-call", "texture3d"},
          .takes = {.access = true},
          .resource = Resource::texture3d,
          .size = {256, 256, 256},
          .make = make_workload<Slices>};
}

}  // namespace interopbench::harness
