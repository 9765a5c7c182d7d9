#pragma once

#include "d3d11/passes/graphics_resource.hpp"
#include "d3d11/passes/pipelines.hpp"

namespace interopbench::d3d11 {

/// The check pass and its counters, which hlsl/check.hlsl describes.
class Checker {
 public:
  Checker(const Gpu& gpu, Pipelines& pipelines);

  void run(D3d11Resource& source, const harness::PassConstants& constants);
  /// Blocks.
  [[nodiscard]] harness::CheckCounters take_counters();

 private:
  void clear_counters();

  const Gpu& gpu_;
  Pipelines& pipelines_;
  D3d11Resource counters_;
  ComPtr<ID3D11Resource> counters_staging_;
};

}  // namespace interopbench::d3d11
