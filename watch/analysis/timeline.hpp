#pragma once

#include "watch/analysis/activities.hpp"

namespace interopbench::harness::watch {

/// What a moment went to. Where several apply, it goes to the first.
enum class Spent : std::uint8_t {
  kernels,
  switch_within_drawing,  ///< CUDA took a time slice between two of graphics' stamps.
  drawing,
  bound_drawing,
  array_copies,
  other_cuda,  ///< Copies, memsets and the pauses between queued kernels.
  cuda_host_copies,
  graphics_host_copies,
  to_cuda,
  to_graphics,
  stall,
  unexplained,  ///< Work was queued and did not run.
  // From here on the GPU has nothing to do, and the program's thread says why.
  in_host_copy,
  in_hand_off,
  in_registering,
  in_present,
  in_wait,
  own,
};

/// Microseconds.
struct Spending {
  std::array<double, static_cast<std::size_t>(Spent::own) + 1> us = {};

  double& operator[](Spent on) { return us.at(static_cast<std::size_t>(on)); }
  template <class... Kinds>
  [[nodiscard]] double of(Kinds... on) const {
    return (us.at(static_cast<std::size_t>(on)) + ...);
  }
};

/// One line of time in which each moment has one cause, from what the GPU and the program's thread did.
class Timeline {
 public:
  /// `thread` is the one that makes the frames.
  Timeline(Calls calls, const Activities& activities, std::uint32_t thread);

  /// It adds up to the window's length.
  [[nodiscard]] Spending within(TimeSpan window) const;

 private:
  std::vector<std::pair<double, Spent>> changes_;
};

}  // namespace interopbench::harness::watch
