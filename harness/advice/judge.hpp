#pragma once

#include "advice/advice.hpp"

namespace interopbench::harness {

/// Advice for one frame of each route. The first is for today's: on `route` if that is given, else the frame
/// that `advise` was given, else one on the first usual route. Empty where that frame has no time.
[[nodiscard]] std::vector<Advice> judge(const Result& result, std::string_view route = {});

/// Puts that into the result.
void write_advice(Result& result, std::string_view route = {});

/// The frame that `advise` was given and the ways whose verdict is unclear, or none.
[[nodiscard]] std::vector<Case> unsettled_ways(const Result& result);

}  // namespace interopbench::harness
