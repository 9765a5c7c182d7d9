#pragma once

#include <map>

#include "cases/axes.hpp"

/// From values on axes to cases. Flags, plan files and suites all go through here.
namespace interopbench::harness {

inline constexpr std::size_t max_cases = 100'000;
/// The one length of ring that a replay is tried with.
inline constexpr std::uint32_t replay_ring = 3;

/// The values asked for, by the axis' name. An axis that was left out has no entry.
using Plan = std::map<std::string_view, AxisValues>;

/// Reads a comma-separated `list` onto an axis. Throws UsageError.
void add_values(Plan& plan, std::string_view axis, std::string_view list);

/// Whether the plan has that value on the axis, or leaves the axis out.
[[nodiscard]] bool allows(const Plan& plan, std::string_view axis, const AxisValue& value);

/// Whether it has neither too many surfaces nor too much load in a hand-off.
[[nodiscard]] bool is_within_limits(const Case& spec);

/// Appends the product of the axes, with defaults for those left out. Throws UsageError, before any work,
/// where `cases` would grow past max_cases.
void append_product(std::vector<Case>& cases, const Plan& plan);

/// Whether the case has one of the values on every axis that is given.
[[nodiscard]] bool matches(const Plan& plan, const Case& spec);

/// A sentence for each thing that the plan asks for and that none of the cases has.
[[nodiscard]] std::vector<std::string> left_out(const Plan& plan, std::span<const Case> cases);

/// The inverse of case_id. A replay needs its frame. Throws UsageError.
[[nodiscard]] Case parse_case_id(std::string_view id, const std::shared_ptr<const UserFrame>& frame = {});

}  // namespace interopbench::harness
