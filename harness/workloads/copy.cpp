// A copy between linear memory and a surface: its GPU time alone, and a whole frame around it, in which a
// copy that the driver hides in the hand-off would show.

#include <algorithm>

#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

/// Several times the largest L2 cache of any GPU so far.
constexpr std::uint64_t cold_bytes = 384ULL << 20;
constexpr std::uint64_t max_sets = 32;
constexpr std::size_t min_timed_copies = 8;

constexpr std::array<Choice<bool>, 2> directions{{{"to-surface", true}, {"from-surface", false}}};

std::array<Choice<Extent>, 3> regions(Extent size) {
  return {{{"all", size}, {"row", {size.width}}, {"texel", {}}}};
}

class Copy final : public Workload {
 public:
  Copy(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        to_surface_(row_named(directions, spec.direction).meaning),
        region_(row_named(regions(spec.size), spec.region).meaning),
        copier_(copier()) {
    if (surface_desc().layers() > 1) refuse("copy measures one part: use produce or consume for layers");
    const std::uint64_t sets = (cold_bytes - 1) / (2 * payload_bytes()) + 1;
    cold_ = sets <= max_sets;
    sets_ = cold_ ? sets : 1;

    linear_ = &resources_.reserve_cuda(linear_descs_for({as_linear(surface_desc())}), sets_);
    if (method_is("device-to-device")) {
      other_linear_ = &resources_.reserve_cuda(linear_descs_for({as_linear(surface_desc())}), sets_);
    } else {
      const bool whole = region_ == spec.size;
      const Access access = whole && to_surface_ ? Access::write_discard : Access::read_write;
      surfaces_ = &resources_.reserve_shared({with_access(surface_desc(), access)}, sets_);
      resources_.require_pass(Pass::check, surface_desc());
    }
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override {
    return region_.texels() * info(spec_.format).texel_bytes;
  }
  [[nodiscard]] bool has_frames() const override { return surfaces_ != nullptr; }
  [[nodiscard]] std::string cache() const override { return cold_ ? "cold" : "warm"; }

  void run(const HandOff& hand_off) override {
    const Surfaces first = surfaces_ != nullptr ? surfaces_->groups(0, 1) : Surfaces{};
    frame_.with_cuda(first, [&](const Lease& lease) {
      const Ends ends = ends_of(lease, 0);
      kernels_.fill(ends.from, source_format(), hand_off.seed(0));
      kernels_.barrier();
      kernels_.copy(copier_, ends.to, ends.from);
      kernels_.barrier();
      if (!ends_in_surface())
        kernels_.check(ends.to, spec_.format, hand_off.seed(0), verifier_.checks_every_texel());
    });
    if (first.empty()) return;
    frame_.with_graphics(first, Work::compute,
                         [&] { verifier_.check_corner(surfaces_->resource(0), hand_off.seed(0), region_); });
  }

  double sample_copy(const HandOff& hand_off) override {
    const std::size_t copies = std::max(sets_, min_timed_copies);
    const auto seed_of = [&](std::size_t set) {
      return slice_seed(~hand_off.seed(0), static_cast<std::uint32_t>(set) << 20);
    };
    frame_.with_cuda(surfaces_ != nullptr ? surfaces_->all() : Surfaces{}, [&](const Lease& lease) {
      // Each target holds an older pattern, so a copy that did nothing fails.
      for (std::size_t set = 0; set < sets_; ++set)
        kernels_.fill(ends_of(lease, set).from, source_format(), seed_of(set));
      kernels_.spin();
      compute().start_timer();
      for (std::size_t i = 0; i < copies; ++i) {
        const Ends ends = ends_of(lease, i % sets_);
        kernels_.barrier();
        kernels_.copy(copier_, ends.to, ends.from);
      }
      compute().stop_timer();
      kernels_.barrier();
      for (std::size_t set = 0; !ends_in_surface() && set < sets_; ++set) {
        kernels_.check(ends_of(lease, set).to, spec_.format, seed_of(set), verifier_.checks_every_texel());
      }
    });
    if (ends_in_surface()) {
      frame_.with_graphics(surfaces_->all(), Work::compute, [&] {
        for (std::size_t set = 0; set < sets_; ++set)
          verifier_.check_corner(surfaces_->resource(set), seed_of(set), region_);
      });
    }
    frame_.finish();
    return compute().timer_us() / static_cast<double>(copies);
  }

 private:
  struct Ends {
    View to;
    View from;
  };

  /// Then graphics checks the result: CUDA may have promised not to read it.
  [[nodiscard]] bool ends_in_surface() const { return to_surface_ && surfaces_ != nullptr; }

  [[nodiscard]] Format source_format() const {
    return !to_surface_ && surfaces_ != nullptr ? surface_desc().format : spec_.format;
  }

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
          .axes = {"resource", "access", "direction", "region"},
          .takes_packed_rgb = true,
          .ranked_by = "copy_us",
          .limit_method = "device-to-device",
          .make = make_workload<Copy>};
}

}  // namespace interopbench::harness
