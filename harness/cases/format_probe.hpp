#pragma once

#include "cases/case_runner.hpp"

namespace interopbench::harness {

/// Sends the pattern through a surface of that kind in both directions.
[[nodiscard]] FormatProbe probe_format(CaseRunner& runner, std::string_view route, Resource resource,
                                       Format format);

}  // namespace interopbench::harness
