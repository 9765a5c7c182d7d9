#pragma once

namespace interopbench::harness {

/// Names a stretch of this thread's time in Nsight. It costs nanoseconds unless a profiler is attached.
class NvtxRange {
 public:
  explicit NvtxRange(const char* name);
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange();
};

}  // namespace interopbench::harness
