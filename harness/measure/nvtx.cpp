#include "measure/nvtx.hpp"

// The CUDA toolkit brings it.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
static void nvtxRangePushA(const char* /*name*/) {}
static void nvtxRangePop() {}
#endif

namespace interopbench::harness {

NvtxRange::NvtxRange(const char* name) { nvtxRangePushA(name); }

NvtxRange::~NvtxRange() { nvtxRangePop(); }

}  // namespace interopbench::harness
