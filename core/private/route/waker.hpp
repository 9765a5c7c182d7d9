#pragma once

#include "interopbench/compute.hpp"

namespace interopbench {

/// Makes the GPU switch to CUDA's context once the stream's waits are over. A wait for a semaphore alone
/// leaves that switch to the next kernel.
class Waker {
 public:
  /// Always with the same `compute`, which must outlive this.
  void wake(Compute& compute);

 private:
  std::unique_ptr<Module> module_;
  const void* kernel_ = nullptr;
};

}  // namespace interopbench
