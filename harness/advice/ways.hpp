#pragma once

#include "cli/input/selection.hpp"

namespace interopbench::harness {

/// The one frame that the axes describe: on its route, or with none given on each that it could be taken to
/// use, the likeliest first. Throws UsageError.
[[nodiscard]] std::vector<Case> candidates_for_today(const Selection& selection);

/// Today's way first, then the others of doing its task on those routes, then the controls that show the
/// cause of a hand-off's cost.
[[nodiscard]] std::vector<Case> ways_to_try(const Case& today, const Names& usable_routes);

}  // namespace interopbench::harness
