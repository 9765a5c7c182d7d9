// CUDA makes an NV12 or P010 frame, which crosses as two planes and becomes RGB in the draw. With `memcpy`
// the frame starts in linear memory, as a decoder leaves it.

#include <array>

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Video final : public Workload {
 public:
  Video(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        transform_(spec.format == Format::p010 ? Transform::from_p010 : Transform::from_nv12),
        planes_(planes()),
        surfaces_(resources_.reserve_shared({planes_[0], planes_[1]}, ring_items(), 2)),
        target_(
            resources_.reserve_graphics({SurfaceDesc{Resource::texture2d, Format::rgba8, spec.size}}, 1)) {
    if (!method_is("surface")) {
      copier_ = copier();
      for (std::size_t p = 0; p < 2; ++p)
        linear_.at(p) = &resources_.reserve_cuda(linear_descs_for({planes_.at(p)}), 1);
    }
    resources_.require_pass(Pass::draw_planes, planes_[0]);
    resources_.note("the conversion to RGB may round either way: checked to within one step of 255");
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override {
    return planes_[0].bytes() + planes_[1].bytes();
  }

  void run(const Batch& batch) override {
    const Surfaces slot = surfaces_.groups(batch.first, batch.items);
    const std::uint32_t mask = pass_constants(planes_[0], {}, 0, transform_).plane_mask;
    frame_.with_cuda(slot, [&](const Lease& lease) {
      load_cuda();
      for (std::size_t item = 0; item < batch.items; ++item) {
        for (std::uint32_t p = 0; p < 2; ++p) {
          const View shared = lease.view(surfaces_.surface(batch.first + item, p));
          const View first = linear_.at(p) != nullptr ? (*linear_.at(p))[0].view() : shared;
          kernels_.fill(first, planes_.at(p).format, batch.seed(item) + p * chroma_seed_step, mask);
          if (linear_.at(p) != nullptr) kernels_.copy(copier_, shared, first);
        }
      }
    });
    frame_.with_graphics(slot, Work::draw, [&] {
      for (std::size_t item = 0; item < batch.items; ++item) {
        const std::size_t frame = batch.first + item;
        draw(Pass::draw_planes, target_[0], surfaces_.resource(frame, 0), &surfaces_.resource(frame, 1));
        verifier_.check(target_[0], batch.seed(item), transform_);
      }
      load_graphics();
    });
  }

 private:
  std::array<SurfaceDesc, 2> planes() {
    if (info(spec_.format).kind != ChannelKind::planar) refuse("video's format is nv12 or p010");
    const bool deep = spec_.format == Format::p010;
    const Extent half{(spec_.size.width + 1) / 2, (spec_.size.height + 1) / 2};
    return {
        with_access({Resource::texture2d, deep ? Format::r16 : Format::r8, spec_.size},
                    Access::write_discard),
        with_access({Resource::texture2d, deep ? Format::rg16 : Format::rg8, half}, Access::write_discard)};
  }

  Transform transform_;
  std::array<SurfaceDesc, 2> planes_;
  SharedPool& surfaces_;
  GraphicsPool& target_;
  std::array<CudaPool*, 2> linear_{};
  Copier copier_ = Copier::memcpy;
};

}  // namespace

WorkloadInfo video_workload() {
  return {.name = "video",
          .summary = "an NV12 or P010 frame crosses as two planes and becomes RGB in the draw",
          .methods = {"surface", "memcpy"},
          .axes = with_frame_axes({"in-flight", "batch", "access"}),
          .format = Format::nv12,
          .make = make_workload<Video>};
}

}  // namespace interopbench::harness
