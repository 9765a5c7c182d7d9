#pragma once

#include "d3d11/passes/graphics_resource.hpp"
#include "d3d11/passes/pipelines.hpp"

namespace interopbench::d3d11 {

/// The check pass: one point a texel, whose counts are blended into one pixel. It needs no compute shader, so
/// the code that checks on Windows is the code that is tested under Wine.
class Checker {
 public:
  Checker(const Gpu& gpu, Pipelines& pipeline);

  void run(D3d11Resource& source, harness::PassConstants constants);
  /// Blocks. The counts are floats, which stop rising at 2^24.
  [[nodiscard]] harness::CheckCounters take_counters();

 private:
  void touch(D3d11Resource& source, const harness::PassConstants& constants, std::uint32_t last_index);
  void sweep(D3d11Resource& source, const harness::PassConstants& constants, std::uint32_t last_index);
  void start_at(D3d11Resource& source, const harness::PassConstants& constants, Span span);
  void clear_counters();

  const Gpu& gpu_;
  Pipelines& pipelines_;
  D3d11Resource counters_;
  ComPtr<ID3D11Resource> counters_staging_;
  ComPtr<ID3D11BlendState> adding_;
  DynamicBuffer touched_indices_;
  ComPtr<ID3D11Buffer> falling_indices_;
};

}  // namespace interopbench::d3d11
