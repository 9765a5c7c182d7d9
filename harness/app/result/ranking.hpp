#pragma once

#include "app/result/result.hpp"

/// The verdicts that the report also gives. tests/consistency holds the two together.
namespace interopbench::harness {

using Cases = std::vector<const CaseResult*>;

/// The verified cases of each task: the winner, then the other contenders from the fastest on, then those
/// that are not ranked. A ring, batch or flag wins only if it beats the same case without it beyond the
/// noise.
[[nodiscard]] std::vector<Cases> rank(const std::vector<CaseResult>& cases);

/// The overheads of an empty hand-off and of its control on one route.
struct ContextSwitches {
  std::string_view route;
  double hand_off_us;
  double unshared_us;

  [[nodiscard]] double share() const { return std::clamp(unshared_us / hand_off_us, 0.0, 1.0); }
};

/// From the first route that has both as plain, empty frames.
[[nodiscard]] std::optional<ContextSwitches> find_context_switches(const std::vector<CaseResult>& cases);

/// A copy of one texel or row, and the case that shows that its time follows the size of the surface.
struct HiddenCopy {
  const CaseResult* part;
  const CaseResult* against;
  std::string_view metric;
};

[[nodiscard]] std::vector<HiddenCopy> suspected_hidden_copies(const std::vector<CaseResult>& cases);

}  // namespace interopbench::harness
