#pragma once

#include "catalog/user_frame.hpp"
#include "watch/analysis/frame.hpp"

/// A watched frame as the steps that `advise --like` replays.
namespace interopbench::harness::watch {

/// One frame's steps as it was cut.
struct Recipe {
  UserFrame steps;
  std::string refusal = {};  ///< Why steps cannot hold it.
  Frame frame = {};
  double idle_in_pause_us = 0;  ///< The GPU's.
};

/// `busy_until` has, for each of the calls, when CUDA's work and graphics' up to it had all ended.
[[nodiscard]] Recipe recipe_of(Calls calls, std::size_t first, std::size_t last, FrameActivities activities,
                               std::span<const std::array<double, 2>> busy_until, const Timeline& timeline,
                               const Frame& frame);

}  // namespace interopbench::harness::watch
