// Graphics renders, CUDA inverts or blurs from a read-only input into a write-discard output, and graphics
// draws the result. A slot is drawn when its turn comes round again, in the same submit as its next render:
// the graphics queue then never waits for CUDA while a ring has other work for it.

#include <optional>
#include <vector>

#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

constexpr std::size_t input = 0;
constexpr std::size_t output = 1;

class Postprocess final : public Workload {
 public:
  Postprocess(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        blur_(spec.workload == "postprocess-blur"),
        buffers_(method_is("pixel-buffer")),
        surfaces_(resources_.reserve_shared(
            in_pairs(shared(Access::read_only), shared(Access::write_discard)), ring_items(), 2)),
        writer_(context, images(), buffers_, batch_items()),
        uploaded_(resources_.reserve_graphics(images(), buffers_ ? batch_items() : 0)),
        targets_(resources_.reserve_graphics(images(), batch_items())),
        undrawn_(spec.in_flight) {
    require_colour_format();
    if (buffers_) {
      resources_.require_pass(Pass::upload, images());
    } else if (!method_is("surface")) {
      copier_ = copier();
      linear_ = &resources_.reserve_cuda(in_pairs(buffer_desc(), buffer_desc()), 2 * batch_items());
    }
    resources_.require_pass(Pass::draw_texture, images());
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override { return 2 * Workload::payload_bytes(); }

  void run(const HandOff& hand_off) override {
    const Surfaces slot = surfaces_.groups(hand_off.first, hand_off.items);
    std::optional<HandOff>& undrawn = undrawn_[hand_off.first / hand_off.items];
    frame_.with_graphics(slot, with_load(writer_.work()), [&] {
      if (undrawn) draw_results(*undrawn);
      load_graphics();
      for (std::size_t item = 0; item < hand_off.items; ++item) {
        writer_.write(surfaces_.resource(hand_off.first + item, input), item, hand_off.seed(item));
      }
    });
    frame_.with_cuda(slot, [&](const Lease& lease) { filter(lease, hand_off); });
    undrawn = hand_off;
    newest_ = hand_off.first / hand_off.items;
  }

  void drain() override {
    for (std::size_t i = 1; i <= undrawn_.size(); ++i) {
      std::optional<HandOff>& undrawn = undrawn_[(newest_ + i) % undrawn_.size()];
      if (!undrawn) continue;
      frame_.with_graphics(surfaces_.groups(undrawn->first, undrawn->items), writer_.work(),
                           [&] { draw_results(*undrawn); });
      undrawn.reset();
    }
  }

 private:
  SurfaceDesc shared(Access access) { return with_access(buffers_ ? buffer_desc() : surface_desc(), access); }

  [[nodiscard]] Descs images() const { return in_each_format(surface_desc()); }

  /// An input and an output in each of the case's formats.
  [[nodiscard]] Descs in_pairs(SurfaceDesc first, SurfaceDesc second) const {
    Descs pairs;
    for (const SurfaceDesc& image : images()) {
      first.format = second.format = image.format;
      pairs.insert(pairs.end(), {first, second});
    }
    return pairs;
  }

  void filter(const Lease& lease, const HandOff& hand_off) {
    const auto surface = [&](std::size_t item, std::size_t end) {
      return lease.view(surfaces_.surface(hand_off.first + item, end));
    };
    const auto working = [&](std::size_t item, std::size_t end) {
      return linear_ != nullptr ? (*linear_)[2 * item + end].view() : surface(item, end);
    };
    for (std::size_t item = 0; linear_ != nullptr && item < hand_off.items; ++item) {
      kernels_.copy(copier_, working(item, input), surface(item, input));
    }
    // The input is read before the load in one frame and after it in the next, so that a race at either end
    // of the turn shows.
    if (hand_off.number % 2 == 0) load_cuda();
    kernels_.barrier();
    for (std::size_t item = 0; item < hand_off.items; ++item) {
      kernels_.filter(working(item, output), working(item, input), surfaces_.surface(item).desc().format,
                      blur_);
    }
    if (hand_off.number % 2 == 1) load_cuda();
    kernels_.barrier();
    for (std::size_t item = 0; linear_ != nullptr && item < hand_off.items; ++item) {
      kernels_.copy(copier_, surface(item, output), working(item, output));
    }
  }

  void draw_results(const HandOff& hand_off) {
    for (std::size_t item = 0; item < hand_off.items; ++item) {
      GraphicsResource& result = surfaces_.resource(hand_off.first + item, output);
      if (buffers_) graphics_.upload(uploaded_[item], result);
      draw(Pass::draw_texture, targets_[item], buffers_ ? uploaded_[item] : result);
    }
    for (std::size_t item = 0; item < hand_off.items; ++item) {
      verifier_.check(targets_[item], hand_off.seed(item), blur_ ? Transform::blur : Transform::invert);
    }
  }

  bool blur_;
  bool buffers_;
  SharedPool& surfaces_;
  PatternWriter writer_;
  GraphicsPool& uploaded_;
  GraphicsPool& targets_;
  std::vector<std::optional<HandOff>> undrawn_;
  std::size_t newest_ = 0;
  CudaPool* linear_ = nullptr;
  Copier copier_ = Copier::kernel;
};

}  // namespace

WorkloadInfo postprocess_workload() {
  return {.name = "postprocess",
          .summary = "graphics renders, CUDA inverts, graphics draws the result",
          .methods = {"surface", "memcpy", "kernel-copy", "pixel-buffer"},
          .axes = with_frame_axes({"count", "in-flight", "batch", "access"}),
          .mixes_formats = true,
          .make = make_workload<Postprocess>};
}

WorkloadInfo postprocess_blur_workload() {
  WorkloadInfo workload = postprocess_workload();
  workload.name = "postprocess-blur";
  workload.summary = "graphics renders, CUDA blurs, graphics draws the result";
  return workload;
}

}  // namespace interopbench::harness
