#pragma once

// The stand-in is an imitation of the CUDA runtime's DLL, for testing d3d11/register with no NVIDIA GPU. It
// moves real texels and runs the kernels' CPU twins at once. Where CUDA's documents leave something open, it
// does what would break a careless caller. Its times mean nothing, and it is not thread-safe.

#include <cstdint>

namespace interopbench::stand_in {

/// What the DLL's function `interopbench_stand_in` points to.
struct Controls {
  /// If positive, it counts down at each call but those that destroy, and the one that reaches zero fails.
  std::int64_t calls_until_failure = 0;
  const char* failed_call = "";
  /// The answer of cudaD3D11GetDevice; negative for an adapter that has no CUDA device.
  int adapters_device = 0;

  std::int64_t stream_queries = 0;
  std::int64_t live_objects = 0;
  /// Calls that broke a rule of CUDA's. A refusal to register some format is an answer, and is not counted.
  std::int64_t violations = 0;
  const char* last_violation = "";
};

}  // namespace interopbench::stand_in
