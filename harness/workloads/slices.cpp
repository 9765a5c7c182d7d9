// A volume is rendered slice by slice and ends in linear CUDA memory.

#include "measure/painter.hpp"
#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Slices final : public Workload {
 public:
  Slices(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        whole_(method_is("texture3d")),
        per_hand_off_(method_is("one-call") ? spec.size.depth : 1),
        image_(whole_ ? described()
                      : SurfaceDesc{method_is("renderbuffer") ? Resource::renderbuffer : Resource::texture2d,
                                    spec.format,
                                    {spec.size.width, spec.size.height}}),
        surfaces_(rig.stock().shared({shared()}, per_hand_off_)),
        painter_(rig, image_, method_is("pixel-buffer"), 1),
        volume_(rig.stock().for_cuda(described_as_buffer(), 1)) {
    if (whole_) {
      require_plain_format("tex3D");
      if (info(spec.format).kind == ChannelKind::uint)
        refuse("this method's tex3D reads floats, not integers");
    }
  }

  void step(const Step& step) override {
    const View volume = volume_[0].view();
    const std::uint32_t hand_offs = whole_ ? 1 : spec_.size.depth / per_hand_off_;
    for (std::uint32_t turn = 0; turn < hand_offs; ++turn) {
      const std::uint32_t first = turn * per_hand_off_;
      rig_.with_graphics(surfaces_.all(), painter_.work(), [&] {
        for (std::uint32_t i = 0; i < per_hand_off_; ++i) {
          painter_.paint(surfaces_.resource(i), 0, slice_seed(step.seed(0), first + i));
        }
      });
      rig_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
        if (whole_) rig_.cuda().fetch_volume(volume, lease.texture(surfaces_.surface(0)), spec_.format);
        for (std::uint32_t i = 0; !whole_ && i < per_hand_off_; ++i) {
          rig_.cuda().copy(Copier::kernel, volume.slice(first + i), lease.view(surfaces_.surface(i)));
        }
        if (turn + 1 < hand_offs) return;
        rig_.cuda().barrier();
        rig_.cuda().check(volume, spec_.format, step.seed(0), rig_.verifying());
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
  Painter painter_;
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
