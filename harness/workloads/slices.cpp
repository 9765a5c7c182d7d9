// A volume is rendered slice by slice and ends in linear CUDA memory.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Slices final : public Workload {
 public:
  Slices(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        whole_(method_is("texture3d")),
        per_hand_off_(by_method<std::uint32_t>({{"texture", 1},
                                                {"renderbuffer", 1},
                                                {"pixel-buffer", 1},
                                                {"one-call", spec.size.depth},
                                                {"texture3d", 1}})),
        image_(whole_ ? surface_desc()
                      : SurfaceDesc{method_is("renderbuffer") ? Resource::renderbuffer : Resource::texture2d,
                                    spec.format,
                                    {spec.size.width, spec.size.height}}),
        surfaces_(resources_.reserve_shared({shared()}, per_hand_off_)),
        writer_(context, {image_}, method_is("pixel-buffer"), 1),
        volume_(resources_.reserve_cuda({buffer_desc()}, 1)) {
    if (whole_) {
      require_plain_format("tex3D");
      if (is_integer(spec.format) || is_signed(spec.format))
        refuse(
            "this method's tex3D reads floats and unsigned normalised channels, not integers or signed ones");
    }
  }

  void run(const HandOff& hand_off) override {
    const View volume = volume_[0].view();
    const std::uint32_t hand_offs = whole_ ? 1 : spec_.size.depth / per_hand_off_;
    for (std::uint32_t turn = 0; turn < hand_offs; ++turn) {
      const std::uint32_t first = turn * per_hand_off_;
      frame_.with_graphics(surfaces_.all(), writer_.work(), [&] {
        for (std::uint32_t i = 0; i < per_hand_off_; ++i) {
          writer_.write(surfaces_.resource(i), 0, slice_seed(hand_off.seed(0), first + i));
        }
      });
      frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
        if (whole_) kernels_.fetch_volume(volume, lease.texture(surfaces_.surface(0)), spec_.format);
        for (std::uint32_t i = 0; !whole_ && i < per_hand_off_; ++i) {
          kernels_.copy(Copier::kernel, volume.slice(first + i), lease.view(surfaces_.surface(i)));
        }
        if (turn + 1 < hand_offs) return;
        kernels_.barrier();
        kernels_.check(volume, spec_.format, hand_off.seed(0), verifier_.checks_every_texel());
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
          .axes = {"access"},
          .resource = Resource::texture3d,
          .size = {256, 256, 256},
          .make = make_workload<Slices>};
}

}  // namespace interopbench::harness
