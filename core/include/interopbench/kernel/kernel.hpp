#pragma once

// A kernel that runs on all three kinds of Compute is a struct of arguments with a `kernel_name`, and a
// function `run(arguments, thread)` beside it. A .cu file exports it with INTEROPBENCH_KERNEL, and
// `twin<Arguments>()` is the same work for the CPU.

#include <cstdint>
#include <cstring>

#include "interopbench/compute.hpp"

#ifdef __CUDACC__
#define INTEROPBENCH_HD __host__ __device__ __forceinline__
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define INTEROPBENCH_GRID_CONSTANT
#else
#define INTEROPBENCH_GRID_CONSTANT __grid_constant__
#endif
#define INTEROPBENCH_KERNEL(name, Arguments)                                                               \
  static_assert(Arguments::kernel_name == #name);                                                          \
  extern "C" __global__ void __launch_bounds__(256)                                                        \
      name(const INTEROPBENCH_GRID_CONSTANT Arguments arguments) {                                         \
    run(arguments,                                                                                         \
        interopbench::Thread{blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, \
                             blockIdx.z * blockDim.z + threadIdx.z});                                      \
  }
#else
#define INTEROPBENCH_HD inline
#endif

// Unrolling a loop that seldom runs only costs registers. One that indexes an array must be unrolled, for the
// array to stay in registers.
#ifdef __CUDA_ARCH__
#define INTEROPBENCH_RARE_LOOP _Pragma("unroll 1")
#define INTEROPBENCH_UNROLLED _Pragma("unroll")
#else
#define INTEROPBENCH_UNROLLED
#define INTEROPBENCH_RARE_LOOP
#endif

namespace interopbench {

struct Thread {
  std::uint32_t x, y, z;
};

template <class Arguments>
constexpr Twin twin() {
  return {Arguments::kernel_name, [](const void* packed, Extent threads) {
            const Arguments arguments = *static_cast<const Arguments*>(packed);
            for (std::uint32_t z = 0; z < threads.depth; ++z) {
              for (std::uint32_t y = 0; y < threads.height; ++y) {
                for (std::uint32_t x = 0; x < threads.width; ++x) run(arguments, Thread{x, y, z});
              }
            }
          }};
}

template <class To, class From>
INTEROPBENCH_HD To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

INTEROPBENCH_HD float half_to_float(std::uint32_t half) {
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<unsigned short>(half)));
  return value;
#else
  const std::uint32_t sign = (half & 0x8000U) << 16;
  const std::uint32_t magnitude = (half & 0x7fffU) << 13;
  if ((half & 0x7c00U) == 0x7c00U) return same_bits<float>(sign | magnitude | 0x7f800000U);
  // The product moves the exponent's bias, and makes subnormal halves normal.
  return same_bits<float>(sign | magnitude) * 0x1p112F;
#endif
}

/// Rounds to the nearest half, and to even on a tie.
INTEROPBENCH_HD std::uint32_t float_to_half(float value) {
#ifdef __CUDA_ARCH__
  unsigned short half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
  return half;
#else
  const std::uint32_t sign = same_bits<std::uint32_t>(value) >> 16 & 0x8000U;
  const std::uint32_t magnitude = same_bits<std::uint32_t>(value) & 0x7fffffffU;
  if (magnitude > 0x7f800000U) return 0x7fffU;
  if (magnitude >= 0x477ff000U) return sign | 0x7c00U;
  // Beside 0.5, a float's last digit is a subnormal half's, so the addition rounds.
  if (magnitude < 0x38800000U)
    return sign | (same_bits<std::uint32_t>(same_bits<float>(magnitude) + 0.5F) & 0x7ffU);
  return sign | (magnitude - (112U << 23) + 0xfffU + (magnitude >> 13 & 1U)) >> 13;
#endif
}

/// Clamps to [0, 1], NaN to 0, and rounds to the nearest of `most` steps.
INTEROPBENCH_HD std::uint32_t to_unorm(float value, float most) {
#ifdef __CUDA_ARCH__
  const float clamped = __saturatef(value);
#else
  const float clamped = value > 0 ? (value < 1 ? value : 1) : 0;
#endif
  // Adding 2^23 leaves the rounded integer in the low bits, with no conversion instruction.
  return same_bits<std::uint32_t>(clamped * most + 0x1p23F) & 0x7fffffU;
}

}  // namespace interopbench
