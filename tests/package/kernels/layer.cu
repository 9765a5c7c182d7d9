#include <cuda_bf16.h>

constexpr int shape[] = SHAPE;
static_assert(HIDDEN == 128 && shape[1] == 3 && FUSED == 1 && FROM_FLAGS == 7 && NDEBUG == 1);

// There is no __hfma for bfloat16 before architecture 80.
extern "C" __global__ void layer(__nv_bfloat16* values) {
  values[0] = __hfma(values[0], values[1], values[2]);
}
