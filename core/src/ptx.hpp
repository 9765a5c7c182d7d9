#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "interopbench/error.hpp"

namespace interopbench {

/// A kernel's name as its source has it, with no namespace, template arguments or parameters.
[[nodiscard]] std::string plain_name(std::string_view mangled);

/// The symbols of a PTX module, and which of them each function names. The text must outlive this.
class PtxIndex {
 public:
  explicit PtxIndex(std::string_view ptx);

  [[nodiscard]] bool has_kernel(std::string_view name) const;
  /// Both have that kernel. Static kernels of different files can share a name, as a template's instances do.
  [[nodiscard]] bool has_same_code(std::string_view kernel, const PtxIndex& other) const;
  /// What the kernel, or a function that it may call, needs that only CUDA's own copy of the module has.
  [[nodiscard]] Refusal why_tied_to_cuda(std::string_view kernel) const;

 private:
  enum class Kind : std::uint8_t { kernel, function, system_function, variable, table };
  struct Symbol {
    Kind kind;
    std::string_view body;
  };

  void add(std::string_view head, std::string_view body);

  std::map<std::string_view, Symbol> symbols_;
};

}  // namespace interopbench
