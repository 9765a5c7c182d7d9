#include "kernels.hpp"

namespace interopbench::watched {

__global__ void store_clock_kernel(std::uint64_t* at) {
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*at));
}

__global__ void fill_kernel(cudaSurfaceObject_t surface, unsigned width, unsigned height, unsigned value) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) surf2Dwrite(value, surface, static_cast<int>(4 * x), static_cast<int>(y));
}

__global__ void compute_kernel(float* scratch, unsigned iterations) {
  float value = static_cast<float>(threadIdx.x);
  for (unsigned i = 0; i < iterations; ++i) value = value * 0.999F + 0.5F;
  if (value < 0) *scratch = value;
}

void store_clock(std::uint64_t* at, cudaStream_t stream) { store_clock_kernel<<<1, 1, 0, stream>>>(at); }

void fill(cudaSurfaceObject_t surface, unsigned width, unsigned height, unsigned value, cudaStream_t stream) {
  fill_kernel<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16), 0, stream>>>(surface, width,
                                                                                        height, value);
}

void compute(float* scratch, unsigned iterations, cudaStream_t stream) {
  compute_kernel<<<4096, 256, 0, stream>>>(scratch, iterations);
}

}  // namespace interopbench::watched
