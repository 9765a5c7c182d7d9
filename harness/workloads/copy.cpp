// A copy between linear memory and a surface: its GPU time alone, and a whole frame around it, in which a
// copy that the driver hides in the hand-off would show.

#include <algorithm>

#include "measure/workload.hpp"

namespace interopbench::harness {
namespace {

/// Several times the largest L2 cache of any GPU so far.
constexpr std::uint64_t cold_bytes = 384ULL << 20;
constexpr std::uint64_t most_sets = 32;
constexpr std::size_t fewest_timed_copies = 8;

class Copy final : public Workload {
 public:
  Copy(Rig& rig, const Case& spec)
      : Workload(rig, spec),
        to_surface_(spec.direction != "from-surface"),
        region_(spec.region == "texel" ? Extent{}
                : spec.region == "row" ? Extent{spec.size.width}
                                       : spec.size),
        copier_(copier()) {
    if (described().layers() > 1) refuse("copy measures one part: use produce or consume for layers");
    const std::uint64_t sets = (cold_bytes - 1) / (2 * payload_bytes()) + 1;
    cold_ = sets <= most_sets;
    sets_ = cold_ ? sets : 1;

    linear_ = &rig.stock().for_cuda(linear_twin_of(described()), sets_);
    if (method_is("device-to-device")) {
      other_linear_ = &rig.stock().for_cuda(linear_twin_of(described()), sets_);
    } else {
      const bool whole = region_ == spec.size;
      const Access access = whole && to_surface_ ? Access::write_discard : Access::read_write;
      surfaces_ = &rig.stock().shared({with_access(described(), access)}, sets_);
      rig.stock().need(Pass::check, described());
    }
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override {
    return region_.texels() * info(spec_.format).texel_bytes;
  }
  [[nodiscard]] bool has_frames() const override { return surfaces_ != nullptr; }
  [[nodiscard]] std::string cache() const override { return cold_ ? "cold" : "warm"; }

  void step(const Step& step) override {
    const Surfaces first = surfaces_ != nullptr ? surfaces_->groups(0, 1) : Surfaces{};
    rig_.with_cuda(first, [&](const Lease& lease) {
      const Ends ends = ends_of(lease, 0);
      rig_.cuda().fill(ends.from, spec_.format, step.seed(0));
      rig_.cuda().barrier();
      rig_.cuda().copy(copier_, ends.to, ends.from);
      rig_.cuda().barrier();
      if (!ends_in_surface()) rig_.cuda().check(ends.to, spec_.format, step.seed(0), rig_.verifying());
    });
    if (first.empty()) return;
    rig_.with_graphics(first, Work::compute,
                       [&] { rig_.check_corner(surfaces_->resource(0), step.seed(0), region_); });
  }

  double sample_copy(const Step& step) override {
    const std::size_t copies = std::max(sets_, fewest_timed_copies);
    const auto seed_of = [&](std::size_t set) {
      return slice_seed(~step.seed(0), static_cast<std::uint32_t>(set) << 20);
    };
    Launcher& cuda = rig_.cuda();
    rig_.with_cuda(surfaces_ != nullptr ? surfaces_->all() : Surfaces{}, [&](const Lease& lease) {
      // Each target holds an older pattern, so a copy that did nothing fails.
      for (std::size_t set = 0; set < sets_; ++set)
        cuda.fill(ends_of(lease, set).from, spec_.format, seed_of(set));
      cuda.pause();
      rig_.compute().start_timer();
      for (std::size_t i = 0; i < copies; ++i) {
        const Ends ends = ends_of(lease, i % sets_);
        cuda.barrier();
        cuda.copy(copier_, ends.to, ends.from);
      }
      rig_.compute().stop_timer();
      cuda.barrier();
      for (std::size_t set = 0; !ends_in_surface() && set < sets_; ++set) {
        cuda.check(ends_of(lease, set).to, spec_.format, seed_of(set), rig_.verifying());
      }
    });
    if (ends_in_surface()) {
      rig_.with_graphics(surfaces_->all(), Work::compute, [&] {
        for (std::size_t set = 0; set < sets_; ++set)
          rig_.check_corner(surfaces_->resource(set), seed_of(set), region_);
      });
    }
    rig_.finish();
    return rig_.compute().timer_us() / static_cast<double>(copies);
  }

 private:
  struct Ends {
    View to;
    View from;
  };

  /// Then graphics checks the result: CUDA may have promised not to read it.
  [[nodiscard]] bool ends_in_surface() const { return to_surface_ && surfaces_ != nullptr; }

  [[nodiscard]] Ends ends_of(const Lease& lease, std::size_t set) const {
    const View linear = (*linear_)[set].view().corner(region_);
    const View other =
        (surfaces_ != nullptr ? lease.view(surfaces_->surface(set)) : (*other_linear_)[set].view())
            .corner(region_);
    return to_surface_ ? Ends{other, linear} : Ends{linear, other};
  }

  bool to_surface_;
  Extent region_;
  Copier copier_;
  bool cold_ = false;
  std::size_t sets_ = 1;
  CudaPool* linear_ = nullptr;
  CudaPool* other_linear_ = nullptr;
  SharedPool* surfaces_ = nullptr;
};

}  // namespace

WorkloadInfo copy_workload() {
  return {.name = "copy",
          .summary = "GPU time of a copy between linear memory and a surface; device-to-device is the limit",
          .methods = {"memcpy", "kernel-copy", "device-to-device"},
          .takes = {.resource = true, .access = true, .direction_and_region = true},
          .make = make_workload<Copy>};
}

}  // namespace interopbench::harness
