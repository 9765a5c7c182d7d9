#pragma once

#include "cases/plan.hpp"

namespace interopbench::harness {

/// Today's way first, then the others of doing its task on those routes, then the controls that show the
/// cause of a hand-off's cost.
[[nodiscard]] std::vector<Case> ways_to_try(const Case& today, const Names& usable_routes);

/// The same for a user's frame: its rewrites, alone and together, and the frame on the other APIs.
[[nodiscard]] std::vector<Case> replays_to_try(const Case& today, const Names& usable_routes);

}  // namespace interopbench::harness
