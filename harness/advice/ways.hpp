#pragma once

#include "cases/plan.hpp"

namespace interopbench::harness {

/// Today's way first, then the others of doing its task on those routes, then the controls that show the
/// cause of a hand-off's cost.
[[nodiscard]] std::vector<Case> ways_to_try(const Case& today, const Names& usable_routes);

}  // namespace interopbench::harness
