// CUDA makes an NV12 or P010 frame, which crosses as two planes and becomes RGB in the draw. With `memcpy`
// the frame starts in linear memory, as a decoder leaves it.

#include <array>

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

class Video final : public Workload {
 public:
  Video(FrameContext& frame, const Case& spec)
      : Workload(frame, spec),
        transform_(spec.format == Format::p010 ? Transform::from_p010 : Transform::from_nv12),
        planes_(planes()),
        surfaces_(frame.resources().reserve_shared({planes_[0], planes_[1]}, ring_items())),
        target_(frame.resources().reserve_graphics({Resource::texture2d, Format::rgba8, spec.size}, 1)) {
    if (method_is("memcpy")) {
      copier_ = copier();
      for (std::size_t p = 0; p < 2; ++p)
        linear_.at(p) = &frame.resources().reserve_cuda(linear_desc_for(planes_.at(p)), 1);
    }
    frame.resources().require_pass(Pass::draw_planes, planes_[0]);
    frame.resources().note("the conversion to RGB may round either way: checked to within one step of 255");
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override {
    return planes_[0].bytes() + planes_[1].bytes();
  }

  void step(const Batch& step) override {
    const Surfaces slot = surfaces_.groups(step.first, step.items);
    const std::uint32_t mask = pass_constants(planes_[0], {}, 0, transform_).plane_mask;
    frame_.with_cuda(slot, [&](const Lease& lease) {
      for (std::size_t item = 0; item < step.items; ++item) {
        for (std::uint32_t p = 0; p < 2; ++p) {
          const View shared = lease.view(surfaces_.surface(step.first + item, p));
          const View first = linear_.at(p) != nullptr ? (*linear_.at(p))[0].view() : shared;
          frame_.kernels().fill(first, planes_.at(p).format, step.seed(item) + p * chroma_seed_step, mask);
          if (linear_.at(p) != nullptr) frame_.kernels().copy(copier_, shared, first);
        }
      }
    });
    frame_.with_graphics(slot, Work::draw, [&] {
      for (std::size_t item = 0; item < step.items; ++item) {
        const std::size_t frame = step.first + item;
        frame_.draw(Pass::draw_planes, target_[0], surfaces_.resource(frame, 0),
                    &surfaces_.resource(frame, 1));
        frame_.check(target_[0], step.seed(item), transform_);
      }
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
          .takes = {.ring = true, .access = true},
          .format = Format::nv12,
          .make = make_workload<Video>};
}

}  // namespace interopbench::harness
