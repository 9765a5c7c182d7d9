#pragma once

#include "advice/advice.hpp"

/// The advice in words.
namespace interopbench::harness {

inline constexpr std::array<std::string_view, 3> effort_names{"One line", "Other sharing, same API",
                                                              "Another API"};

/// A smaller time is within what the timestamps themselves take.
inline constexpr double least_told_us = 50;

/// Such as "0.35 ms".
[[nodiscard]] std::string milliseconds(double us);

/// What to do in order to get from today's way to that one, and its catch.
[[nodiscard]] AdvisedChange describe(const Option& option, const Advice& advice);

/// Empty unless other programs were busy while the ways were measured.
[[nodiscard]] std::string caution(const Advice& advice);

[[nodiscard]] AdviceRecord record_of(const Advice& advice);

}  // namespace interopbench::harness
