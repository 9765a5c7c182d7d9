#include <cub/device/device_reduce.cuh>

#include "captured_kernels.hpp"

namespace interopbench::benchmarks {

__device__ void count_one(std::uint32_t* values, std::uint32_t first) {
  const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < value_count) values[i] = first + i;
}

__global__ void count_from(std::uint32_t* values, std::uint32_t first) { count_one(values, first); }
extern "C" __global__ void count_struct(Count arguments) { count_one(arguments.values, arguments.first); }

void count(cudaStream_t stream, std::uint32_t* values) {
  count_from<<<(value_count + 255) / 256, 256, 0, stream>>>(values, 0);
}

void count_and_sum(cudaStream_t stream, std::uint32_t* values, std::uint32_t* sum, void* scratch,
                   std::size_t scratch_bytes) {
  count(stream, values);
  cub::DeviceReduce::Sum(scratch, scratch_bytes, values, sum, value_count, stream);
}

}  // namespace interopbench::benchmarks
