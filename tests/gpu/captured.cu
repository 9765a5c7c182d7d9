#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "gpu/captured.hpp"

static __global__ void write_own(captured::Word* result) { *result = 1; }
__global__ void write_plain(captured::Word* result) { *result = 1; }

namespace captured {
namespace {

__global__ void fetch(float* result, cudaTextureObject_t image) { *result = tex2D<float4>(image, 0, 0).x; }

__global__ void paint(cudaSurfaceObject_t image, Word first, Word width, Word height) {
  const Word x = blockIdx.x * blockDim.x + threadIdx.x;
  const Word y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) surf2Dwrite(first + y * width + x, image, x * sizeof(Word), y);
}

template <class Item>
struct Buffers {
  char padding;
  Item* to;
  const Item* from;
};

template <class Item, int block>
__global__ void reverse_blocks(Buffers<Item> buffers, Item bias) {
  extern __shared__ Word tile[];
  tile[threadIdx.x] = buffers.from[blockIdx.x * block + threadIdx.x];
  __syncthreads();
  buffers.to[blockIdx.x * block + threadIdx.x] = tile[block - 1 - threadIdx.x] + bias;
}

struct Triple {
  __device__ Word operator()(Word value) const { return 3 * value; }
};

__global__ void take_sine(float* result, float angle) { *result = sinf(angle); }

}  // namespace

__device__ Word answer = 42;
__device__ __noinline__ Word read_answer() { return answer; }
__global__ void with_global(Word* result) { *result = read_answer(); }

__global__ void with_printf(Word* result) {
  if (result == nullptr) printf("no result\n");
  *result = 42;
}

void paint_image(cudaStream_t stream, cudaSurfaceObject_t image, Word first, Word width, Word height) {
  paint<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16), 0, stream>>>(image, first, width,
                                                                                  height);
}

void reverse(cudaStream_t stream, Word* to, const Word* from, Word bias, Word count) {
  reverse_blocks<Word, 256><<<count / 256, 256, 256 * sizeof(Word), stream>>>({0, to, from}, bias);
}

void cub_sum(cudaStream_t stream, Word* sum, const Word* from, Word count, Scratch scratch) {
  cub::DeviceReduce::Sum(scratch.memory, scratch.bytes, from, sum, count, stream);
}

void cub_sort(cudaStream_t stream, Word* to, const Word* from, Word count, Scratch scratch) {
  cub::DeviceRadixSort::SortKeys(scratch.memory, scratch.bytes, from, to, count, 0, 32, stream);
}

void thrust_triple(cudaStream_t stream, Word* to, const Word* from, Word count) {
  thrust::transform(thrust::cuda::par_nosync.on(stream), from, from + count, to, Triple{});
}

void write_ones(cudaStream_t stream, Word* results) {
  write_own<<<1, 1, 0, stream>>>(results);
  write_plain<<<1, 1, 0, stream>>>(results + 1);
}

void fetch_texel(cudaStream_t stream, float* result, cudaTextureObject_t image) {
  fetch<<<1, 1, 0, stream>>>(result, image);
}

void sine(cudaStream_t stream, float* result, float angle) { take_sine<<<1, 1, 0, stream>>>(result, angle); }
void use_global(cudaStream_t stream, Word* result) { with_global<<<1, 1, 0, stream>>>(result); }
void use_printf(cudaStream_t stream, Word* result) { with_printf<<<1, 1, 0, stream>>>(result); }

}  // namespace captured
