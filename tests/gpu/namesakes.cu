#include "gpu/captured.hpp"

// captured.cu has other kernels of these names.
static __global__ void write_own(captured::Word* result) { *result = 2; }
static __global__ void write_plain(captured::Word* result) { *result = 2; }

void captured::write_twos(cudaStream_t stream, Word* results) {
  write_own<<<1, 1, 0, stream>>>(results);
  write_plain<<<1, 1, 0, stream>>>(results + 1);
}
