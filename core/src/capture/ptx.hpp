#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "interopbench/error.hpp"

namespace interopbench {

/// A kernel's name as its source has it, with no namespace, template arguments or parameters.
[[nodiscard]] std::string plain_name(std::string_view mangled);

/// Takes the next name, directive, number or sign off `text`, past comments and strings. Empty at the end.
[[nodiscard]] std::string_view next_token(std::string_view& text);

/// The symbols of a PTX module, and which of them each function names. The text must outlive this.
class PtxIndex {
 public:
  explicit PtxIndex(std::string_view ptx);

  [[nodiscard]] bool has_kernel(std::string_view name) const;
  /// The variable that interopbench_add_cuda has put into this file alone. Empty in other PTX.
  [[nodiscard]] std::string_view marker() const;
  /// Whether a kernel of that name from another file must be the same code as this file's.
  [[nodiscard]] bool has_shared_kernel(std::string_view name) const;
  /// Empty for anything but a kernel or a function that is defined here.
  [[nodiscard]] std::string_view body_of(std::string_view name) const;
  /// What the kernel, or a function that it may call, needs that only CUDA's own copy of the module has.
  [[nodiscard]] Refusal why_tied_to_cuda(std::string_view kernel) const;

 private:
  enum class Kind : std::uint8_t { kernel, function, system_function, variable, table };
  struct Symbol {
    Kind kind;
    std::string_view body;
    bool is_static;
  };

  void add(std::string_view head, std::string_view body);

  std::map<std::string_view, Symbol> symbols_;
};

}  // namespace interopbench
