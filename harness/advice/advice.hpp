#pragma once

#include "advice/fidelity.hpp"
#include "advice/ranking.hpp"

/// What a result says about leaving today's way. Times are microseconds a frame.
namespace interopbench::harness {

/// Less is not worth a change, and is within what a machine drifts between two runs.
[[nodiscard]] inline double least_worth_us(double frame_us) { return std::max(50.0, 0.01 * frame_us); }

enum class Effort : std::uint8_t { one_line, same_api, other_api };

enum class Verdict : std::uint8_t {
  pays,
  easier_way_pays,  ///< It saves, but no more than a change of less effort or the same way with less tuning.
  costs_latency,    ///< What it saves is small beside the latency that it adds.
  unclear,          ///< Noise could hide a saving, or have made one up.
  no_difference,
  slower,
};

struct Option {
  const CaseResult* way;
  Effort effort;
  Verdict verdict;
  double saved_us;
  double latency_added_us;
  /// It is on another route, but owes its saving to a ring, batch or flag that was not tried on today's.
  bool is_untried_at_home;
};

enum class Place : std::uint8_t {
  to_cuda,
  to_graphics,
  both_gaps,
  cuda_stall,
  graphics_stall,
  batch,
  elsewhere
};

struct Loss {
  Place place;
  double us;
};

struct Advice {
  const Environment* environment;
  const CaseResult* today;
  double frame_us;
  double lost_us;
  std::vector<Loss> losses;     ///< They add up to `lost_us`. Empty where the turns were not timed apart.
  std::vector<Option> options;  ///< By effort, then from the largest saving on.
  /// Where today's frames are late: the easiest change that pays and is on time, or else a way whose frames
  /// overlap, and which flat out is fast enough for the rate.
  const CaseResult* holds_rate = nullptr;
  /// Of a watched frame's replay. Unless it holds, there are no options.
  Fidelity fidelity = {};
  Cases on_each_api = {};  ///< A replay's unchanged frame, today's first.

  [[nodiscard]] bool was_watched() const { return today->spec.frame && today->spec.frame->watched; }
  [[nodiscard]] bool is_unlike_watched() const { return was_watched() && !fidelity.holds(); }
  [[nodiscard]] std::size_t count(Verdict verdict) const {
    return static_cast<std::size_t>(
        std::count_if(options.begin(), options.end(),
                      [verdict](const Option& option) { return option.verdict == verdict; }));
  }
  /// Whether it is an ordinary change that pays.
  [[nodiscard]] bool is_safe(const Option& option) const;
  /// Of those, the one of least effort. Null where there is none.
  [[nodiscard]] const Option* recommended() const;
  /// Whether it can neither name a change that pays, nor say that none does.
  [[nodiscard]] bool is_too_noisy() const { return count(Verdict::pays) == 0 && count(Verdict::unclear) > 0; }
};

/// Whether it is done sooner, by enough to matter and beyond the noise.
[[nodiscard]] bool beats(const CaseResult& way, const CaseResult& other);

/// `ways` are the verified cases of today's task, today's among them.
[[nodiscard]] Advice advise(const Result& result, const CaseResult& today, const Cases& ways);

}  // namespace interopbench::harness
