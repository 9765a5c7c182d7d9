#include <cuda_runtime_api.h>

#include <cstring>

#include "interopbench/cuda_device.hpp"
#include "route/cuda_check.hpp"
#include "route/error_causes.hpp"
#include "route/platform.hpp"

namespace interopbench {
namespace {

cudaError_t describe(int ordinal, CudaDevice& device) {
  cudaDeviceProp properties{};
  if (const cudaError_t error = cudaGetDeviceProperties(&properties, ordinal)) return error;
  device.ordinal = ordinal;
  device.name = properties.name;
  std::memcpy(device.uuid.data(), properties.uuid.bytes, device.uuid.size());
  // CUDA leaves the LUID undefined where there is none, and then sets no node in the mask.
  if (properties.luidDeviceNodeMask != 0)
    std::memcpy(device.luid.data(), properties.luid, device.luid.size());
  device.major = properties.major;
  device.minor = properties.minor;
  device.memory_bytes = properties.totalGlobalMem;
  device.l2_bytes = static_cast<std::uint64_t>(properties.l2CacheSize);
  device.tcc = properties.tccDriver != 0;
  int mps = 0;
  // Drivers before CUDA 12.3 do not know the attribute.
  if (cudaDeviceGetAttribute(&mps, cudaDevAttrMpsEnabled, ordinal) != cudaSuccess)
    static_cast<void>(cudaGetLastError());
  device.mps = mps != 0;
  return cudaSuccess;
}

}  // namespace

CudaSystem query_cuda() {
  CudaSystem system;
  system.built = true;
  if (const Refusal refusal = load_cuda_runtime()) {
    system.problem = *refusal;
    return system;
  }
  system.stand_in = cuda_runtime_is_stand_in();
  if (cudaRuntimeGetVersion(&system.runtime_version) != cudaSuccess) system.runtime_version = CUDART_VERSION;
  if (cudaDriverGetVersion(&system.driver_version) != cudaSuccess) system.driver_version = 0;

  int count = 0;
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess && count == 0) error = cudaErrorNoDevice;
  for (int ordinal = 0; error == cudaSuccess && ordinal < count; ++ordinal) {
    error = describe(ordinal, system.devices.emplace_back());
  }
  if (error != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    system.devices.clear();
    system.error_code = error;
    system.problem = "CUDA finds no device: " + explain_cuda_error(error);
  }
  return system;
}

int current_cuda_device() {
  int ordinal = -1;
  if (load_cuda_runtime() || cudaGetDevice(&ordinal) == cudaSuccess) return ordinal;
  static_cast<void>(cudaGetLastError());
  return -1;
}

std::string cuda_fault(int ordinal) {
  if (cuda_runtime_is_stand_in()) return {};  // It serves one thread.
  cudaError_t error = cudaSetDevice(ordinal);
  if (error == cudaSuccess) error = cudaStreamQuery(cudaStreamPerThread);
  const bool is_lost = is_a_kernels_fault(error) || error == cudaErrorECCUncorrectable;
  return is_lost ? "CUDA gave " + explain_cuda_error(error) : "";
}

}  // namespace interopbench
