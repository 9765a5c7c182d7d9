#pragma once

#include <fmt/format.h>

#include "interopbench/cuda_device.hpp"
#include "interopbench/error.hpp"
#include "measure/outcome.hpp"

namespace interopbench::benchmarks {

/// Throws unless the round was measured and its pixels were right.
inline harness::Round required(harness::Round round) {
  if (round.status != harness::Status::ok) throw Error(ErrorKind::failed, round.reason);
  return round;
}

/// Calls `body` with the first CUDA device, and gives the exit status.
inline int run_on_gpu(void (*body)(const CudaDevice& cuda)) {
  const CudaSystem system = query_cuda();
  if (system.devices.empty()) {
    fmt::print(stderr, "{}\n", system.problem);
    return 3;
  }
  try {
    body(system.devices.front());
    return 0;
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}

}  // namespace interopbench::benchmarks
