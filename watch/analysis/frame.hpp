#pragma once

#include "watch/analysis/timeline.hpp"

namespace interopbench::harness::watch {

/// What the program calls in a frame. Like frames agree on all of it.
struct Outline {
  bool ends_in_present = false;
  std::uint32_t hand_offs = 0;  ///< Each map call is one, and so are all the semaphore waits before a signal.
  std::uint32_t turns = 0;
  std::uint32_t surfaces = 0;
  std::uint32_t registrations = 0;
  bool has_cuda_work = false;
  bool goes_through_host = false;

  friend bool operator==(const Outline&, const Outline&) = default;
};

/// The longest time in a frame for which the thread made no call, or was in a present. A pace would be kept
/// there.
struct Pause {
  TimeSpan time;
  bool is_present = false;
};

/// All that is kept of one frame. Times are microseconds.
struct Frame {
  Outline outline;
  double length_us = 0;
  bool is_timed = true;  ///< All the GPU's times for it came.
  Spending spent;
  double switch_us = 0;

  Pause pause;
  double busy_before_pause_us = 0;  ///< Since the last frame's pause. Zero where that is not known.
  double slept_us = 0;
  double blocked_us = 0;  ///< In calls that wait for the GPU.
  double map_us = 0;
  double unmap_us = 0;
  double register_us = 0;

  double work_before_acquire_us = 0;  ///< CUDA's, with no drawing between it and the acquire.
  std::uint32_t turns_after_no_drawing = 0;
  std::uint32_t unmapped_copies = 0;
  std::uint64_t array_copy_bytes = 0;
  std::uint64_t host_copy_bytes = 0;
  bool has_pageable_copy = false;
  bool reads_from_graphics = false;
  bool has_graphics_times = false;
  bool sees_graphics_half = false;  ///< Of a trip through the host.
  bool uses_semaphores = false;
  std::uint64_t handles = 0;  ///< Registrations and imports that are alive at its end.
};

/// Those of `activities` that a frame's calls issued.
using FrameActivities = std::span<const Activity* const>;

/// All but its length and what that went to.
[[nodiscard]] Frame frame_of(Calls all_calls, std::size_t first, std::size_t last, FrameActivities activities,
                             std::uint32_t thread);

/// Those that the calls hand over, or where they name none all that are shared.
[[nodiscard]] SharedObjects surfaces_in(Calls calls);

}  // namespace interopbench::harness::watch
