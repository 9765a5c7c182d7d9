// An NV12 or P010 frame crosses as two planes. Towards graphics, CUDA makes it, as a decoder does, and the
// draw turns it into RGB. Towards CUDA, graphics draws the planes and CUDA reads them, as an encoder does.
// With `memcpy` CUDA's end is linear memory, and with `upload` the planes cross in buffers.

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class Video final : public Workload {
 public:
  Video(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        to_cuda_(spec.direction == "from-surface"),
        in_buffers_(method_is("upload")),
        transform_(spec.format == Format::p010 ? Transform::from_p010 : Transform::from_nv12),
        planes_(planes()),
        surfaces_(resources_.reserve_shared({shared(planes_[0]), shared(planes_[1])}, ring_items(), 2)),
        uploaded_(resources_.reserve_graphics(planes_, in_buffers_ && !to_cuda_ ? 2 : 0)),
        target_(resources_.reserve_graphics({SurfaceDesc{Resource::texture2d, Format::rgba8, spec.size}},
                                            to_cuda_ ? 0 : 1)) {
    if (!in_buffers_ && !method_is("surface")) {
      copier_ = copier();
      linear_ = &resources_.reserve_cuda(linear_descs_for(planes_), 2);
    }
    if (to_cuda_) {
      writer_.emplace(context, planes_, in_buffers_, 2);
      return;
    }
    if (in_buffers_) resources_.require_pass(Pass::upload, planes_);
    resources_.require_pass(Pass::draw_planes, planes_[0]);
    resources_.note("the conversion to RGB may round either way: checked to within one step of 255");
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override {
    return (planes_[0].bytes() + planes_[1].bytes()) * spec_.count;
  }

  Surfaces surfaces_of(const HandOff& hand_off) override {
    return surfaces_.groups(hand_off.first, hand_off.items);
  }

  void run(const HandOff& hand_off) override { to_cuda_ ? encode(hand_off) : decode(hand_off); }

 private:
  void decode(const HandOff& hand_off) {
    const Surfaces slot = surfaces_of(hand_off);
    const std::uint32_t mask = pass_constants(planes_[0], {}, 0, transform_).plane_mask;
    start_with_cuda(slot, [&](const Lease& lease) {
      for_each_plane(hand_off, [&](std::size_t frame, std::uint32_t p, std::uint32_t seed) {
        const View shared = lease.view(surfaces_.surface(frame, p));
        const View first = linear_ != nullptr ? (*linear_)[p].view() : shared;
        kernels_.fill(first, planes_.at(p).format, seed, mask);
        if (linear_ != nullptr) kernels_.copy(copier_, shared, first);
      });
    });
    frame_.with_graphics(slot, with_load(in_buffers_ ? Work::transfer : Work::draw), [&] {
      for (std::size_t item = 0; item < hand_off.items; ++item) {
        const auto plane = [&](std::size_t p) -> GraphicsResource& {
          GraphicsResource& shared = surfaces_.resource(hand_off.first + item, p);
          if (in_buffers_) graphics_.upload(uploaded_[p], shared);
          return in_buffers_ ? uploaded_[p] : shared;
        };
        GraphicsResource& luma = plane(0);
        draw(Pass::draw_planes, target_[0], luma, &plane(1));
        verifier_.check(target_[0], hand_off.seed(item), transform_);
      }
      load_graphics();
    });
  }

  void encode(const HandOff& hand_off) {
    const Surfaces slot = surfaces_of(hand_off);
    frame_.with_graphics(slot, with_load(writer_.value().work()), [&] {
      load_graphics();
      for_each_plane(hand_off, [&](std::size_t frame, std::uint32_t p, std::uint32_t seed) {
        writer_.value().write(surfaces_.resource(frame, p), p, seed);
      });
    });
    frame_.with_cuda(slot, [&](const Lease& lease) {
      for_each_plane(hand_off, [&](std::size_t frame, std::uint32_t p, std::uint32_t seed) {
        const View shared = lease.view(surfaces_.surface(frame, p));
        const View last = linear_ != nullptr ? (*linear_)[p].view() : shared;
        if (linear_ != nullptr) kernels_.copy(copier_, last, shared);
        kernels_.check(last, planes_.at(p).format, seed, true);
      });
      load_cuda();
    });
  }

  template <class Visit>
  static void for_each_plane(const HandOff& hand_off, Visit visit) {
    for (std::size_t item = 0; item < hand_off.items; ++item) {
      for (std::uint32_t p = 0; p < 2; ++p)
        visit(hand_off.first + item, p, hand_off.seed(item) + p * chroma_seed_step);
    }
  }

  [[nodiscard]] Descs planes() const {
    if (info(spec_.format).kind != ChannelKind::planar) refuse("video's format is nv12 or p010");
    const bool deep = spec_.format == Format::p010;
    const Extent half{(spec_.size.width + 1) / 2, (spec_.size.height + 1) / 2};
    return {{Resource::texture2d, deep ? Format::r16 : Format::r8, spec_.size},
            {Resource::texture2d, deep ? Format::rg16 : Format::rg8, half}};
  }

  SurfaceDesc shared(SurfaceDesc plane) {
    if (in_buffers_) plane.resource = Resource::buffer;
    return with_access(plane, to_cuda_ ? Access::read_only : Access::write_discard);
  }

  bool to_cuda_;
  bool in_buffers_;
  Transform transform_;
  Descs planes_;
  SharedPool& surfaces_;
  GraphicsPool& uploaded_;
  GraphicsPool& target_;
  CudaPool* linear_ = nullptr;
  std::optional<PatternWriter> writer_;
  Copier copier_ = Copier::memcpy;
};

}  // namespace

WorkloadInfo video_workload() {
  return {
      .name = "video",
      .summary =
          "NV12 or P010 frames cross as two planes: to a draw that makes RGB, or from graphics to an encoder",
      .methods = {"surface", "memcpy", "upload"},
      .axes = with_frame_axes({"acquire", "count", "in-flight", "batch", "access", "direction"}),
      .format = Format::nv12,
      .make = make_workload<Video>};
}

}  // namespace interopbench::harness
