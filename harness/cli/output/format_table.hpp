#pragma once

#include <string>
#include <vector>

#include "measure/outcome.hpp"

namespace interopbench::harness {

/// For each route a grid of formats against resources, with the reasons below it.
[[nodiscard]] std::string format_table(const std::vector<FormatProbe>& probes);

}  // namespace interopbench::harness
