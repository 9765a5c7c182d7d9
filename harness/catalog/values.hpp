#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "interopbench/surface_desc.hpp"
#include "support/text.hpp"

/// Names, sizes and numbers as people type them. What cannot be read throws UsageError.
namespace interopbench::harness {

inline constexpr std::uint32_t max_side = 65'536;
inline constexpr double max_seconds = 86'400;

/// The form in which names are compared: letter case, dashes, underscores and spaces make no difference.
[[nodiscard]] std::string normalized(std::string_view name);

/// Says that `typed` is no known `what`, suggests a near miss and lists the choices.
[[nodiscard]] std::string unknown_name(std::string_view what, std::string_view typed,
                                       std::span<const std::string_view> choices);

/// The same with a suggestion of the caller's, which may be empty.
[[nodiscard]] std::string unknown_name(std::string_view what, std::string_view typed,
                                       std::string_view suggestion,
                                       std::span<const std::string_view> choices);
/// The index of the nearest of `spellings`, if it is near enough to be a slip or a part of it.
[[nodiscard]] std::optional<std::size_t> near_miss(std::string_view typed,
                                                   std::span<const std::string_view> spellings);

[[nodiscard]] std::size_t parse_index(std::string_view what, std::string_view typed,
                                      std::span<const std::string_view> choices);
[[nodiscard]] inline std::string_view parse_name(std::string_view what, std::string_view typed,
                                                 std::span<const std::string_view> choices) {
  return choices[parse_index(what, typed, choices)];
}
/// One route, or all of a backend's.
[[nodiscard]] Names parse_routes(std::string_view typed);
[[nodiscard]] Resource parse_resource(std::string_view typed);
[[nodiscard]] Format parse_format(std::string_view typed);
/// One, or several joined by "+".
[[nodiscard]] std::vector<Format> parse_formats(std::string_view typed);
/// Sides, or a buffer's length. A length has no height: its width counts elements, or with a depth bytes.
[[nodiscard]] Extent parse_size(std::string_view typed);
[[nodiscard]] inline bool is_length(Extent size) { return size.height == 0; }
/// Rows for a buffer of that length, with less than a row to spare. Kernels and draws need two dimensions.
[[nodiscard]] Extent fold_length(Extent length, Format format);
[[nodiscard]] std::uint32_t parse_number(std::string_view typed, std::uint32_t min, std::uint32_t max);
/// Zero, or a number from `min` to `max`, with or without its unit.
[[nodiscard]] double parse_amount(std::string_view typed, std::string_view unit, double min, double max);
[[nodiscard]] double parse_seconds(std::string_view typed);
[[nodiscard]] bool parse_switch(std::string_view typed);

[[nodiscard]] Names resource_names();

}  // namespace interopbench::harness
