#pragma once

// What each of CUDA's errors means in each interop call. The library, `doctor` and `watch` all read this.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace interopbench {

// clang-format off
enum class CallKind : std::uint8_t {
  any, registering, mapping, unmapping, pointer, array, importing, mapping_import, semaphore
};
// clang-format on

/// By a function's name in the runtime, the driver or PyCUDA. It is `any` for one that is not interop's.
[[nodiscard]] CallKind kind_of_call(std::string_view function);
/// Such as "registering".
[[nodiscard]] std::string_view name(CallKind kind);

struct ErrorNames {
  int code;
  std::string_view runtime;
  std::string_view driver;   ///< Empty where only the runtime gives it.
  std::string_view message;  ///< As cudaGetErrorString, and so PyTorch, has it.
};

[[nodiscard]] std::span<const ErrorNames> known_errors();
/// Null for an unknown error.
[[nodiscard]] const ErrorNames* names_of_error(int code);

struct Cause {
  std::string_view code;  ///< Stable, for scripts.
  std::string_view api;   ///< The backend, where it can happen on only one.
  std::string_view text;
  std::string_view remedy;
};

[[nodiscard]] const Cause& cause_named(std::string_view code);

struct ErrorMeaning {
  CallKind call;
  std::string_view meaning;
  std::vector<const Cause*> causes;  ///< The likeliest first.
};

/// The one that fits that function, without the causes that its API rules out.
[[nodiscard]] std::optional<ErrorMeaning> meaning_in(std::string_view function, int code);
/// That one alone. Where there is none, or the function is not interop's, all that the error has.
[[nodiscard]] std::vector<ErrorMeaning> meanings_of(int code, std::string_view function);

/// After such an error, every call in the process fails.
[[nodiscard]] bool is_a_kernels_fault(int code);

}  // namespace interopbench
