#pragma once

#include <cstdint>

#include "measure/outcome.hpp"

namespace interopbench::harness {

inline constexpr std::uint32_t max_rounds = 1000;
inline constexpr std::uint32_t max_device = 255;

/// How a run measures. Times are in seconds.
struct Settings {
  std::uint32_t rounds = 5;
  double min_time = RoundOptions{}.min_time;
  double max_time = RoundOptions{}.max_time;
  double timeout = 60;
  std::uint32_t device = 0;
  bool formats = false;  ///< The run includes the format table.
};

/// Shorter, since `advise` tries some twenty ways while its user waits.
inline constexpr Settings advice_settings{.rounds = 3, .min_time = 0.02, .max_time = 0.04};

}  // namespace interopbench::harness
