#pragma once

#include <span>

#include "catalog/user_frame.hpp"
#include "support/text.hpp"

/// The changes that a user could make to a frame. A replay's method is their names, joined by "+".
namespace interopbench::harness {

inline constexpr std::string_view unchanged_method = "as-is";

struct Rewrite {
  std::string_view name;
  /// Returns whether it changed anything.
  bool (*apply)(UserFrame& frame);
  bool is_one_line;
  std::string_view how;
  std::string_view drawback;
  std::string_view python;       ///< The change with our binding.
  std::string_view code = name;  ///< In a result's advice.
};

/// In the order in which they are applied.
[[nodiscard]] std::span<const Rewrite> rewrites();

/// Whether the method's earlier acquire takes some drawing along, to before some kernels.
[[nodiscard]] bool reorders_drawing(const UserFrame& frame, std::string_view method);

/// None for the frame as it is.
[[nodiscard]] Names rewrites_in(std::string_view method);
[[nodiscard]] std::string method_of(const Names& names);

/// Empty where one of the method's rewrites is unknown, or does not apply to the frame.
[[nodiscard]] std::optional<UserFrame> rewritten(UserFrame frame, std::string_view method);

}  // namespace interopbench::harness
