#pragma once

#include "result/result.hpp"

/// Whether a replay is the frame that was watched.
namespace interopbench::harness {

struct Fidelity {
  struct Part {
    std::string_view name;
    double watched_us;
    double replayed_us;
  };

  /// The busy frame, CUDA, graphics and sharing. None where it could not be replayed as it was watched.
  std::vector<Part> parts;

  /// `leniency` multiplies the limits.
  [[nodiscard]] bool holds(double leniency = 1) const;
  /// Both times, and where it does not hold, what differs.
  [[nodiscard]] std::string sentence() const;
};

/// The frame on its own route and at its own pace.
[[nodiscard]] Case as_watched(const Case& replay);

/// `replay` is that case, or null where it did not run.
[[nodiscard]] Fidelity fidelity_of(const WatchedTimes& watched, const CaseResult* replay);

}  // namespace interopbench::harness
