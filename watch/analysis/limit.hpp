#pragma once

#include "watch/analysis/frame.hpp"

namespace interopbench::harness::watch {

/// What keeps the frames from coming faster.
enum class Limit : std::uint8_t { gpu, cpu, pace, present };
inline constexpr std::array<std::string_view, 4> limit_names{"gpu", "cpu", "pace", "present"};

struct Pacing {
  Limit limit = Limit::gpu;
  double hz = 0;  ///< Zero where nothing holds the frames to a rate.
};

[[nodiscard]] Pacing pacing_of(const std::vector<Frame>& sample, const Frame& typical);

}  // namespace interopbench::harness::watch
