#pragma once

#include <chrono>
#include <optional>

#include "measure/case_resources.hpp"
#include "measure/workload_kernels.hpp"

namespace interopbench::harness {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

/// Which sides of a frame run. The baselines run one side on the very same surfaces, with no hand-off.
enum class FrameMode : std::uint8_t { both, cuda_only, graphics_only };

/// Host time spent inside the calls that the result reports apart.
struct CallTimes {
  double map_us = 0;
  double unmap_us = 0;
  double register_us = 0;
};

/// The seed of one part of a surface whose first part has `seed`.
[[nodiscard]] inline std::uint32_t part_seed(std::uint32_t seed, Part part) {
  return slice_seed(seed, part.layer) + part.level * 0x632BE5ABU;
}

/// What a workload's frame is written against. It decides when to flush and how much to check, so that every
/// workload on every API keeps the same rules.
class FrameContext {
 public:
  FrameContext(Graphics& graphics, WorkloadKernels& kernels, bool copies_through_host);
  FrameContext(const FrameContext&) = delete;
  FrameContext& operator=(const FrameContext&) = delete;
  ~FrameContext();

  [[nodiscard]] CaseResources& resources() noexcept { return resources_; }
  [[nodiscard]] Graphics& graphics() noexcept { return graphics_; }
  [[nodiscard]] WorkloadKernels& kernels() noexcept { return kernels_; }
  [[nodiscard]] Compute& compute() noexcept { return graphics_.device().compute(); }
  [[nodiscard]] CallTimes& call_times() noexcept { return call_times_; }
  /// True in the untimed run that checks every texel.
  [[nodiscard]] bool verifying() const noexcept { return verifying_; }

  /// CUDA's turn: calls `body(lease)`.
  template <class Body>
  void with_cuda(Surfaces surfaces, Body&& body) {
    if (mode_ == FrameMode::graphics_only) return;
    Lease lease = begin_cuda(surfaces);
    body(mode_ == FrameMode::both ? lease : held_lease_);
    end_cuda(lease);
  }

  /// Graphics' turn.
  template <class Body>
  void with_graphics(Surfaces surfaces, Work work, Body&& body) {
    if (mode_ == FrameMode::cuda_only) return;
    unflushed_ = true;
    cuda_was_last_ = false;
    Use use = mode_ == FrameMode::both ? graphics_.device().use(surfaces, work) : Use{};
    body();
    use.end();
  }

  /// Draws the pattern into every part of an image.
  void render(GraphicsResource& image, std::uint32_t seed);
  /// The touch pass on the last part or, when verifying, every texel of every part.
  void check(GraphicsResource& source, std::uint32_t seed, Transform transform = Transform::none);
  /// The same for one corner of a surface that has one part.
  void check_corner(GraphicsResource& source, std::uint32_t seed, Extent corner);
  void draw(Pass pass, GraphicsResource& target, GraphicsResource& source,
            GraphicsResource* chroma = nullptr);

  /// Flushes, if there is anything to flush.
  void flush();
  /// Returns when both sides are idle.
  void finish();
  /// Returns when the side that had the last turn is done with it; graphics may then still need `finish`.
  void wait_for_consumer();

  void set_verifying(bool verifying) noexcept { verifying_ = verifying; }
  /// A baseline's checks read stale data, so the tallies are dropped when it ends: finish_and_check before
  /// it.
  void set_mode(FrameMode sides);
  /// Finishes, and says what the checks since the last call found wrong, if anything.
  [[nodiscard]] std::optional<std::string> finish_and_check();

 private:
  Lease begin_cuda(Surfaces surfaces);
  void end_cuda(Lease& lease);
  void run_check(GraphicsResource& source, PassConstants constants);

  Graphics& graphics_;
  WorkloadKernels& kernels_;
  const bool shares_queue_;
  CaseResources resources_;
  Lease held_lease_;
  Use held_use_;
  FrameMode mode_ = FrameMode::both;
  CallTimes call_times_;
  std::uint32_t graphics_checks_ = 0;
  bool verifying_ = false;
  bool unflushed_ = false;
  bool graphics_busy_ = false;
  bool cuda_was_last_ = false;
};

}  // namespace interopbench::harness
