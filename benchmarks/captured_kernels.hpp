#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace interopbench::benchmarks {

inline constexpr std::uint32_t value_count = 1920 * 1080;

/// Ordinary CUDA: kernel `count_from` writes first + i into value i, and CUB then sums the values. `first` is
/// the kernel's parameter 1.
void count_and_sum(cudaStream_t stream, std::uint32_t* values, std::uint32_t* sum, void* scratch,
                   std::size_t scratch_bytes);

/// The first of those kernels alone, and the same as a struct for Compute::launch.
void count(cudaStream_t stream, std::uint32_t* values);
struct Count {
  std::uint32_t* values;
  std::uint32_t first;
};

}  // namespace interopbench::benchmarks
