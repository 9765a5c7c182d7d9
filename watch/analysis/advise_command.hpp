#pragma once

#include "watch/analysis/frames.hpp"
#include "watch/analysis/result.hpp"

/// The watched frame in the words of the other commands.
namespace interopbench::harness::watch {

/// The largest first, and at most a few kinds.
[[nodiscard]] std::vector<SharedSurfaces> describe_shapes(
    const std::map<tracer::Shape, std::uint32_t>& shapes);

/// The command that measures a frame like this one. Empty where CUDA and graphics exchange nothing.
[[nodiscard]] std::vector<std::string> advise_command_for(const Frames& frames, const WatchResult& result);

}  // namespace interopbench::harness::watch
