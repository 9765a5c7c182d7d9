#pragma once

#include <string>

namespace interopbench {

/// A cudaError_t's number and, in a build with CUDA, its name with its likely cause and remedy.
[[nodiscard]] std::string explain_cuda_error(int code);

[[noreturn]] void throw_cuda_error(int code, const char* call, const char* file, int line);

inline void check_cuda(int code, const char* call, const char* file, int line) {
  if (code != 0) throw_cuda_error(code, call, file, line);
}

}  // namespace interopbench

#define INTEROPBENCH_CUDA(function, ...) \
  ::interopbench::check_cuda(function(__VA_ARGS__), #function, __FILE__, __LINE__)
