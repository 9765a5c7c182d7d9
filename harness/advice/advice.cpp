#include "advice/advice.hpp"

namespace interopbench::harness {
namespace {

/// Less is not worth a change, and is within what a machine drifts between two runs.
double least_worth_us(const CaseResult& from) { return std::max(50.0, 0.01 * from.frame()->p50); }

bool beats(const CaseResult& way, const CaseResult& other) {
  // A disturbance only ever lengthens a time, so a quiet way proves nothing by beating a disturbed one.
  if (other.is_disturbed() && !way.is_disturbed()) return false;
  return lead_us(way, other) > least_worth_us(other) && is_faster(way, other);
}

/// For a way that neither beats today's nor is beaten.
bool could_hide_a_saving(const CaseResult& way, const CaseResult& today) {
  const double noise = noise_us(way, today);
  return way.is_disturbed() != today.is_disturbed() ||
         (noise > least_worth_us(today) / 2 && lead_us(way, today) + noise > 2 * least_worth_us(today));
}

/// Nobody waits a whole frame longer to save a hundredth of one.
bool is_worth_its_latency(const CaseResult& way, const CaseResult& other) {
  return lead_us(way, other) > 0.05 * (way.median_us("latency_us") - other.median_us("latency_us"));
}

/// A paced frame ends before the next begins, so only a run flat out shows what overlapping them gains.
const CaseResult* way_that_holds_rate(const Result& result, const CaseResult& today) {
  if (today.outcome.missed_frames.value_or(0) < 0.05) return nullptr;
  Case flat_out = today.spec;
  flat_out.hz = 0;
  for (const Cases& ways : rank(result.cases)) {
    const CaseResult* best = ways.front();
    if (task_id(best->spec) == task_id(flat_out) && competes(*best) &&
        best->frame()->ci95[1] < 1e6 / today.spec.hz)
      return best;
  }
  return nullptr;
}

Effort effort_of(const Case& today, Case way) {
  if (route_named(way.route).backend() != route_named(today.route).backend()) return Effort::other_api;
  way.wait = today.wait;
  way.access = today.access;
  return way == today ? Effort::one_line : Effort::same_api;
}

std::vector<Loss> losses_of(const CaseResult& today, double lost_us) {
  std::vector<Loss> losses;
  const auto add_gap = [&](Place place, MetricName name) {
    if (today.metric(name.text) != nullptr) losses.push_back({place, today.median_us(name)});
  };
  // A span is always a little longer than the work alone, by its timestamps and by caches that went cold.
  const auto add_stall = [&](Place place, MetricName span, MetricName alone) {
    const double longer_us = today.median_us(span) - today.median_us(alone);
    if (longer_us > std::max(100.0, 0.03 * today.median_us(alone))) losses.push_back({place, longer_us});
  };
  add_gap(Place::to_cuda, "to_cuda_us");
  add_gap(Place::to_graphics, "to_graphics_us");
  add_gap(Place::both_gaps, "gaps_us");
  if (losses.empty()) return losses;
  add_stall(Place::cuda_stall, "cuda_span_us", "cuda_only_us");
  add_stall(Place::graphics_stall, "graphics_span_us", "graphics_only_us");
  if (today.spec.is_paced() && today.spec.batch > 1)
    losses.push_back({Place::batch, (today.spec.batch - 1) * 1e6 / today.spec.hz});
  for (const Loss& loss : losses) lost_us -= loss.us;
  losses.push_back({Place::elsewhere, lost_us});
  return losses;
}

Verdict verdict_on(const Option& option, const Advice& advice) {
  const CaseResult& today = *advice.today;
  const std::vector<Option>& options = advice.options;
  if (beats(today, *option.way)) return Verdict::slower;
  if (!beats(*option.way, today))
    return could_hide_a_saving(*option.way, today) ? Verdict::unclear : Verdict::no_difference;
  const Case& spec = option.way->spec;
  // A way that most programs cannot take is no reason to pass over one that they can.
  const auto could_replace = [&](const Option& other) {
    return beats(*other.way, today) &&
           (is_exotic(*advice.environment, spec) || !is_exotic(*advice.environment, other.way->spec));
  };
  const bool is_needless = std::any_of(options.begin(), options.end(), [&](const Option& other) {
    const bool is_plainer =
        other.way->spec == untuned(spec) && other.way != option.way && other.effort <= option.effort;
    // A way that adds more latency is no substitute.
    const bool is_easier =
        other.effort < option.effort &&
        other.latency_added_us <= std::max(option.latency_added_us, 0.0) + least_worth_us(today);
    return (is_plainer || is_easier) && could_replace(other) && !beats(*option.way, *other.way);
  });
  if (is_needless) return Verdict::easier_way_pays;
  const bool has_prompter_match = std::any_of(options.begin(), options.end(), [&](const Option& other) {
    return other.effort <= option.effort && option.latency_added_us > 0 &&
           other.latency_added_us < option.latency_added_us - least_worth_us(today) && could_replace(other) &&
           !is_worth_its_latency(*option.way, *other.way);
  });
  return has_prompter_match || !is_worth_its_latency(*option.way, today) ? Verdict::costs_latency
                                                                         : Verdict::pays;
}

}  // namespace

std::optional<Advice> advise(const Result& result) {
  for (const Cases& ways : rank(result.cases)) {
    const auto found = std::find_if(
        ways.begin(), ways.end(), [&](const CaseResult* way) { return case_id(way->spec) == result.today; });
    const std::optional<double> lost_us = found == ways.end() ? std::nullopt : (*found)->overhead_us();
    if (!lost_us) continue;
    const CaseResult& today = **found;
    Advice advice{&result.environment, &today, today.frame()->p50, *lost_us, losses_of(today, *lost_us), {}};
    for (const CaseResult* way : ways) {
      if (way == &today || !way->overhead_us() || role_of(way->spec) != Role::contender) continue;
      advice.options.push_back({way, effort_of(today.spec, way->spec), Verdict::no_difference,
                                lead_us(*way, today),
                                way->median_us("latency_us") - today.median_us("latency_us")});
    }
    for (Option& option : advice.options) option.verdict = verdict_on(option, advice);
    std::stable_sort(advice.options.begin(), advice.options.end(), [](const Option& a, const Option& b) {
      return std::pair(a.effort, -a.saved_us) < std::pair(b.effort, -b.saved_us);
    });
    advice.holds_rate = way_that_holds_rate(result, today);
    return advice;
  }
  return {};
}

std::vector<Case> unsettled_ways(const Result& result) {
  const std::optional<Advice> advice = advise(result);
  if (!advice || advice->count(Verdict::unclear) == 0) return {};
  std::vector<Case> ways{advice->today->spec};
  for (const Option& option : advice->options) {
    if (option.verdict == Verdict::unclear) ways.push_back(option.way->spec);
  }
  return ways;
}

}  // namespace interopbench::harness
