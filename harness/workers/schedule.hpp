#pragma once

#include <functional>
#include <vector>

#include "result/result.hpp"
#include "workers/supervisor.hpp"

/// The order of the work. Both functions throw Interrupted.
namespace interopbench::harness {

struct Listener {
  /// Before each step.
  std::function<void(std::size_t done, std::size_t left, std::string_view stage, std::string_view step)>
      progress = [](auto...) {};
  std::function<void(std::string_view)> warn = [](auto) {};
  /// After each step, which has changed the result.
  std::function<void()> changed = [] {};
};

/// Gives every case the rounds that it lacks. In each round the backends take turns, each in a fresh worker,
/// so that drift in the machine falls on all of them alike. Disturbed rounds are made up for at the end,
/// unless the disturbance goes on.
///
/// A result that is for advice has `unsettled`, which names the cases that need more rounds than planned. If
/// its first round is disturbed, all its rounds count as disturbed, so that every way meets the same noise.
void measure_rounds(Supervisor& supervisor, Result& result, const Listener& listener, bool trace = false,
                    const std::function<std::vector<Case>()>& unsettled = {});

/// Adds those of `probes` that the result's format table lacks.
void probe_formats(Supervisor& supervisor, const std::vector<Case>& probes, Result& result,
                   const Listener& listener);

}  // namespace interopbench::harness
