#pragma once

#include <string>
#include <string_view>

namespace interopbench {

/// Empty where it is unknown.
[[nodiscard]] std::string_view cuda_error_name(int code);

/// A cudaError_t's number and name, with its likeliest cause in that function and the remedy. It ends with no
/// full stop.
[[nodiscard]] std::string explain_cuda_error(int code, std::string_view function = {});

[[noreturn]] void throw_cuda_error(int code, const char* call, const char* file, int line);

inline void check_cuda(int code, const char* call, const char* file, int line) {
  if (code != 0) throw_cuda_error(code, call, file, line);
}

}  // namespace interopbench

#define INTEROPBENCH_CUDA(function, ...) \
  ::interopbench::check_cuda(function(__VA_ARGS__), #function, __FILE__, __LINE__)
