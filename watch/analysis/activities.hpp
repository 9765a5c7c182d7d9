#pragma once

#include "watch/analysis/calls.hpp"

/// What ran on the GPU in a stretch of calls.
namespace interopbench::harness::watch {

struct Activity {
  enum class Kind : std::uint8_t {
    kernel,      ///< Or a piece of one that graphics interrupted.
    copy,        ///< CUDA's, or a memset. It may run beside graphics.
    array_copy,  ///< Into a shared array or out of one.
    host_copy,   ///< CUDA's half of a trip through the host.
    drawing,
    host_transfer,  ///< Graphics' half of such a trip.
    /// Timestamps of ours with nothing between them. They show only that graphics had the GPU then.
    visit,
  };

  Kind kind;
  TimeSpan ran;
  double ready = 0;       ///< When the program had handed it to the GPU.
  std::size_t call = 0;   ///< The one that launched it, or for graphics the one that follows it.
  bool is_bound = false;  ///< The GPU may have been waiting for more of it for a part of `ran`.

  [[nodiscard]] bool is_cudas() const { return kind <= Kind::host_copy; }
};

struct Activities {
  std::vector<Activity> all;  ///< By their begin.
  /// What the GPU takes to switch between CUDA's context and graphics'. Zero where it never did so.
  double switch_us = 0;
};

/// Two timestamps with nothing between them are closer.
inline constexpr double least_drawing_us = 2.5;
/// A switch takes longer, and a launch or a pause between two kernels does not.
inline constexpr double least_switch_us = 40;

[[nodiscard]] Activities activities_of(Calls calls);

}  // namespace interopbench::harness::watch
