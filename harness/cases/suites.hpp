#pragma once

#include <vector>

#include "catalog/case.hpp"

namespace interopbench::harness {

/// What the cases of a suite depend on.
struct Machine {
  bool has_gpu = false;
  bool has_dxvk = false;
};

/// Hand-picked cases. Without a GPU the surfaces are small, since software renderers do the work.
[[nodiscard]] std::vector<Case> quick_suite(Machine machine);
[[nodiscard]] std::vector<Case> full_suite(Machine machine);

}  // namespace interopbench::harness
