#pragma once

#include "watch/analysis/calls.hpp"

namespace interopbench::harness::watch {

/// Indices from `first` up to, but without, `last`.
struct Range {
  std::size_t first = 0;
  std::size_t last = 0;

  [[nodiscard]] std::size_t size() const { return last - first; }
};

/// The frames of a program that presents nothing, in order: the repeats of its shortest repeating sequence of
/// calls. Each starts where the thread pauses longest.
[[nodiscard]] std::vector<Range> repeats_in(Calls calls, std::uint32_t thread);

}  // namespace interopbench::harness::watch
