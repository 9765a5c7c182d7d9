#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace interopbench::harness {

struct PastedError {
  std::optional<int> code;
  std::string call;  ///< The interop function that the text names, if any.
};

/// From a number, a name, or a whole message as CUDA's samples, PyTorch, CuPy or PyCUDA print it.
[[nodiscard]] PastedError read_pasted_error(std::string_view text);

}  // namespace interopbench::harness
