#pragma once

#include "result/result.hpp"

namespace interopbench::harness {

/// What `advise` closes with. Where today's case was not measured, it is the summary of a run.
[[nodiscard]] std::string advice_text(const Result& result);

}  // namespace interopbench::harness
