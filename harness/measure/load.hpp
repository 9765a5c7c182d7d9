#pragma once

#include "measure/case_context.hpp"
#include "measure/outcome.hpp"

namespace interopbench::harness {

/// Runs one side's load, on memory of its own. The constructor reserves that.
class LoadRunner {
 public:
  /// With a load of no launches it reserves and runs nothing.
  LoadRunner(CaseContext& context, const Load& load);

  /// Within that side's turn.
  void run(std::uint32_t frames) const { run(load_, frames); }
  /// The same for a load of no more rows than the constructor's.
  void run(const Load& load, std::uint32_t frames) const;
  /// Launches that each take `ms`, but never longer than those of the load as it was sized.
  void launch(double ms, std::uint32_t launches) const;

 private:
  CaseContext& context_;
  Load load_;
  CudaPool* memory_ = nullptr;
  GraphicsPool* target_ = nullptr;
};

/// Finds the work that takes that side `ms` alone. It starts small and grows by measured steps, so no launch
/// is ever much longer than the fraction of a millisecond that it should be.
[[nodiscard]] Load size_load(Graphics& graphics, WorkloadKernels& kernels, Side side, double ms);

/// What graphics' load is drawn into, and the constants of its draws.
inline constexpr SurfaceDesc load_target{Resource::texture2d, Format::rgba8, {1024, graphics_shape.max_rows}};
[[nodiscard]] PassConstants load_constants(const Load& load);
/// The memory of CUDA's load.
[[nodiscard]] inline SurfaceDesc load_memory(const Load& load) {
  return {Resource::buffer, Format::rgba32ui, {load_row_threads, load.rows}};
}

}  // namespace interopbench::harness
