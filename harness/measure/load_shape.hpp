#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "catalog/case.hpp"
#include "kernels/load.hpp"

namespace interopbench::harness {

enum class Side : std::uint8_t { cuda, graphics };

inline constexpr std::array<std::string_view, 2> side_names{"cuda", "graphics"};

[[nodiscard]] constexpr std::string_view name(Side side) {
  return side_names.at(static_cast<std::size_t>(side));
}

/// Fixed work that stands for a user's own: kernels or draws over `rows`, with `iterations` in each thread.
struct Load {
  Side side = Side::cuda;
  double ms = 0;  ///< What was asked for.
  std::uint32_t launches = 0;
  std::uint32_t rows = 0;
  std::uint32_t iterations = 0;
  double measured_ms = 0;  ///< What it took alone when it was sized.
};

/// The load that a case needs sized. A replay scales one of a millisecond to each of its steps.
[[nodiscard]] inline double load_ms(const Case& spec, Side side) {
  return spec.frame ? 1 : (side == Side::cuda ? spec.cuda_ms : spec.graphics_ms);
}

/// The load in `loads` for that side and time, or one of no launches.
[[nodiscard]] inline Load find_load(const std::vector<Load>& loads, Side side, double ms) {
  for (const Load& load : loads) {
    if (load.side == side && load.ms == ms) return load;
  }
  return {side};
}

/// How a side's load is split, and the bounds of its work.
struct LoadShape {
  double launch_ms;  ///< The longest that one kernel or draw should take.
  std::uint32_t min_launches;
  std::uint32_t max_rows;
  std::uint32_t min_iterations;

  [[nodiscard]] std::uint32_t launches(double ms) const {
    // A launch takes microseconds however little it does, so a tiny load has fewer.
    const double fewest = std::min<double>(min_launches, std::ceil(ms / 0.025));
    return static_cast<std::uint32_t>(std::max(std::ceil(ms / launch_ms), fewest));
  }
};

/// CUDA's rows are 64 MB, more than the L2 cache of most GPUs, and many times the blocks that fit on one.
inline constexpr LoadShape cuda_shape{0.25, 4, 16'384, 4};
inline constexpr LoadShape graphics_shape{0.5, 1, 512, 1};

[[nodiscard]] constexpr const LoadShape& shape_of(Side side) {
  return side == Side::cuda ? cuda_shape : graphics_shape;
}

}  // namespace interopbench::harness
