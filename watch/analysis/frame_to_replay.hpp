#pragma once

#include "watch/analysis/phases.hpp"
#include "watch/analysis/result.hpp"

namespace interopbench::harness::watch {

/// The steps of a typical frame from where the program starts it, and with a pace without the wait for the
/// next. Throws UsageError, in a whole sentence, where there can be none.
[[nodiscard]] UserFrame frame_to_replay(const Phase& phase, const Frame& typical,
                                        const PhaseResult& described, Api api);

}  // namespace interopbench::harness::watch
