#pragma once

#include <vector>

#include "catalog/case.hpp"

namespace interopbench::harness {

/// Hand-picked cases. Without a GPU the surfaces are small, since software renderers do the work.
[[nodiscard]] std::vector<Case> quick_suite(bool has_gpu);
[[nodiscard]] std::vector<Case> full_suite(bool has_gpu);

}  // namespace interopbench::harness
