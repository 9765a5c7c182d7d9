#pragma once

#include <vector>

#include "watch/analysis/sequencer.hpp"

namespace interopbench::harness::watch {

/// One turn of CUDA's, from the first map or wait to the last unmap or signal, with what surrounds it.
struct CudaTurn {
  Api api = Api::none;
  std::uint64_t key = 0;  ///< It tells the turns of one frame apart.
  std::uint64_t context = 0;
  std::uint32_t acquires = 0;
  std::uint32_t releases = 0;
  std::uint32_t surfaces = 0;
  bool is_mixed = false;  ///< Several contexts took part, or more work than is kept.

  // On the CPU.
  double called = 0;
  std::optional<double> first_launch = {};
  double released = 0;
  std::vector<double> flushes = {};  ///< Calls after the release by which graphics' work had been submitted.
  bool is_awaited = false;           ///< One of those waited for a semaphore.

  // On the GPU.
  std::optional<Stamp> last_graphics_begin = {};
  std::optional<Stamp> last_present = {};
  std::optional<Stamp> graphics_end = {};
  std::optional<Stamp> graphics_begin = {};
  std::vector<Activity> before = {};  ///< Launched since the last turn.
  std::vector<Activity> inside = {};
  std::vector<Activity> after = {};
};

/// What could be told of a turn. Gaps hold no time in which other CUDA work ran, nor a long wait for the CPU.
struct TurnTimes {
  std::optional<std::pair<double, double>> cuda = {};  ///< The begin and end of its work.
  std::optional<double> graphics_span = {};            ///< Of graphics' turn before it.
  std::optional<double> gaps = {};
  std::optional<double> to_cuda = {};  ///< Only where the clocks are aligned closely.
  bool overlaps = false;               ///< One side ran ahead of the other.
  double stall = 0;
  double stall_in_kernels = 0;    ///< That part of `stall` which CUPTI counts as work.
  double work_before = 0;         ///< Launched since the last turn.
  double drawing = 0;             ///< That part of `graphics_span` in which graphics may have worked.
  bool drawing_is_bound = false;  ///< The GPU was idle for an unknown part of it.
};

[[nodiscard]] TurnTimes time_turn(const CudaTurn& turn);

}  // namespace interopbench::harness::watch
