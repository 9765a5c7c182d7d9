#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace interopbench::watched {

void store_clock(std::uint64_t* at, cudaStream_t stream);
void fill(cudaSurfaceObject_t surface, unsigned width, unsigned height, unsigned value, cudaStream_t stream);
/// Fixed work on every multiprocessor.
void compute(float* scratch, unsigned iterations, cudaStream_t stream);

}  // namespace interopbench::watched
