#pragma once

// Ordinary CUDA code, which knows nothing of the library. Each function enqueues in `stream`.

#include <cuda_runtime_api.h>

#include <cstdint>

namespace captured {

using Word = std::uint32_t;

struct Scratch {
  void* memory;
  std::size_t bytes;
};

/// Kernel `paint`, whose parameters are those after `stream`: texel i gets first + i.
void paint_image(cudaStream_t stream, cudaSurfaceObject_t image, Word first, Word width, Word height);
/// Kernel `reverse_blocks`, a template with dynamic shared memory: reverses each 256 words, and adds `bias`.
void reverse(cudaStream_t stream, Word* to, const Word* from, Word bias, Word count);
void cub_sum(cudaStream_t stream, Word* sum, const Word* from, Word count, Scratch scratch);
void cub_sort(cudaStream_t stream, Word* to, const Word* from, Word count, Scratch scratch);
void thrust_triple(cudaStream_t stream, Word* to, const Word* from, Word count);
/// Each fills two words, with kernels that have the same names in two files.
void write_ones(cudaStream_t stream, Word* results);
void write_twos(cudaStream_t stream, Word* results);
void fetch_texel(cudaStream_t stream, float* result, cudaTextureObject_t image);
/// Large angles need a table that the compiler puts in the module.
void sine(cudaStream_t stream, float* result, float angle);

// What a Vulkan queue cannot run. Each writes 42.
void use_global(cudaStream_t stream, Word* result);
void use_printf(cudaStream_t stream, Word* result);

}  // namespace captured
