#pragma once

#include "result/result.hpp"

/// The report ranks too, since it merges files. tests/consistency/rankings.json holds the two to one rule.
namespace interopbench::harness {

using Cases = std::vector<const CaseResult*>;

/// Null where none is that case.
[[nodiscard]] const CaseResult* find_case(const Cases& cases, const Case& spec);

/// Why a verified case's time cannot be ranked: "disturbed" or "too few samples". Empty where it can.
[[nodiscard]] std::string_view doubt_about(const CaseResult& result);
[[nodiscard]] inline bool competes(const CaseResult& result) {
  return role_of(result.spec) == Role::contender && doubt_about(result).empty();
}

/// Most programs can take neither an experimental route nor a batch, and none moves to DXVK.
[[nodiscard]] bool is_exotic(const Environment& environment, const Case& way);
/// Whether it may be named as the best: it is not exotic, nor a ring on an empty frame, which can slow a real
/// one.
[[nodiscard]] inline bool may_lead(const Environment& environment, const Case& way) {
  return !is_exotic(environment, way) && (way.is_loaded() || way.in_flight == 1);
}

/// How much sooner `way` is done. A load's own time differs a little between APIs, which is not sharing's
/// doing; so between loaded ways with the same work, only as much counts as both frames and overheads show.
[[nodiscard]] double lead_us(const CaseResult& way, const CaseResult& other);

/// Whether its lead is beyond the intervals, and beyond what a machine drifts between two runs.
[[nodiscard]] bool is_faster(const CaseResult& way, const CaseResult& other);

/// How much larger than `lead_us` the true lead could be.
[[nodiscard]] double noise_us(const CaseResult& way, const CaseResult& other);

/// The verified cases of each task: the winner, then the others that compete from the fastest on, then those
/// that are not ranked. A ring, batch or flag wins only if it is faster than the same case without it.
[[nodiscard]] std::vector<Cases> rank(const std::vector<CaseResult>& cases);

}  // namespace interopbench::harness
