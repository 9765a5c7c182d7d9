#include <cuda_runtime_api.h>

#include <string_view>

#include "interopbench/error.hpp"
#include "route/cuda_check.hpp"

namespace interopbench {
namespace {

std::string_view advice(cudaError_t code) {
  switch (code) {
    case cudaErrorInsufficientDriver:
      return "the NVIDIA driver is missing or older than this CUDA runtime: install or update it";
    case cudaErrorNoDevice: return "no NVIDIA GPU is visible: check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorMemoryAllocation: return "memory ran out: use smaller or fewer surfaces";
    case cudaErrorInvalidGraphicsContext:
    case cudaErrorOperatingSystem:
    case cudaErrorUnknown:
      return "most often, graphics runs on another GPU or a software renderer, or its context is not "
             "current: "
             "`interopbench doctor` tells which";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "the kernels were not built for this GPU: add it to INTEROPBENCH_CUDA_ARCHITECTURES, which "
             "below 75 takes CUDA 12";
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
      return "an earlier kernel faulted and the CUDA context is lost: find it with compute-sanitizer";
    default: return {};
  }
}

}  // namespace

std::string explain_cuda_error(int code) {
  const auto error = static_cast<cudaError_t>(code);
  std::string text = "error " + std::to_string(code) + " (" + cudaGetErrorName(error) + ")";
  if (const std::string_view remedy = advice(error); !remedy.empty()) (text += "; ") += remedy;
  return text;
}

void throw_cuda_error(int code, const char* call, const char* file, int line) {
  // Reported here, so the caller's next cudaGetLastError must not report it again.
  static_cast<void>(cudaGetLastError());
  const std::string_view path(file);
  const bool missing = code == cudaErrorInsufficientDriver || code == cudaErrorNoDevice;
  throw Error(missing ? ErrorKind::unavailable : ErrorKind::failed,
              std::string(call) + " at " + std::string(path.substr(path.find_last_of("/\\") + 1)) + ":" +
                  std::to_string(line) + " gave " + explain_cuda_error(code));
}

}  // namespace interopbench
