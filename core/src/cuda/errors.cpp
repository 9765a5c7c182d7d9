#include <cuda_runtime_api.h>

#include <string_view>

#include "interopbench/error.hpp"
#include "route/cuda_check.hpp"

namespace interopbench {

std::string_view cuda_error_name(int code) { return cudaGetErrorName(static_cast<cudaError_t>(code)); }

void throw_cuda_error(int code, const char* call, const char* file, int line) {
  // Reported here, so the caller's next cudaGetLastError must not report it again.
  static_cast<void>(cudaGetLastError());
  const std::string_view path(file);
  const bool missing = code == cudaErrorInsufficientDriver || code == cudaErrorNoDevice;
  throw Error(missing ? ErrorKind::unavailable : ErrorKind::failed,
              std::string(call) + " at " + std::string(path.substr(path.find_last_of("/\\") + 1)) + ":" +
                  std::to_string(line) + " gave " + explain_cuda_error(code, call));
}

}  // namespace interopbench
