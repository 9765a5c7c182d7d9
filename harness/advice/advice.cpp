#include "advice/advice.hpp"

#include "catalog/rewrites.hpp"

namespace interopbench::harness {
namespace {

double least_worth_us(const CaseResult& from) { return harness::least_worth_us(from.frame()->p50); }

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

bool is_often_late(const CaseResult& way) { return way.outcome.missed_frames.value_or(0) >= 0.05; }

/// The cure of least effort for frames that are late.
const CaseResult* way_that_holds_rate(const Result& result, const Advice& advice) {
  const CaseResult& today = *advice.today;
  if (!is_often_late(today)) return nullptr;
  for (const Option& option : advice.options) {
    if (option.verdict == Verdict::pays && !is_often_late(*option.way)) return option.way;
  }
  // A paced frame ends before the next begins, so only a run flat out shows what overlapping them gains.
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
  const Names changes = way.frame ? rewrites_in(way.method) : Names{};
  const auto is_one_line = [](std::string_view name) { return row_named(rewrites(), name).is_one_line; };
  if (way.frame && std::all_of(changes.begin(), changes.end(), is_one_line)) way.method = today.method;
  way.wait = today.wait;
  way.access = today.access;
  way.acquire = today.acquire;
  return way == today ? Effort::one_line : Effort::same_api;
}

bool is_untried_at_home(const CaseResult& way, const CaseResult& today, const Cases& ways) {
  // Only routes with a hand-off gain alike from a ring or a flag, and today's may lack another method.
  const auto hands_over = [](const Case& spec) {
    return !route_named(spec.route).is_staged() && !route_named(spec.route).runs_in_queue();
  };
  if (way.spec.method != today.spec.method || !hands_over(way.spec) || !hands_over(today.spec)) return false;
  Case moved = today.spec;
  Case at_home = way.spec;
  std::swap(moved.route, at_home.route);
  const CaseResult* move_alone = find_case(ways, moved);
  return move_alone != nullptr && !beats(*move_alone, today) && find_case(ways, at_home) == nullptr;
}

std::vector<Loss> losses_of(const CaseResult& today, double lost_us) {
  std::vector<Loss> losses;
  const auto add_gap = [&](Place place, MetricName name) {
    if (today.metric(name.text) != nullptr) losses.push_back({place, today.median_us(name)});
  };
  add_gap(Place::to_cuda, "to_cuda_us");
  add_gap(Place::to_graphics, "to_graphics_us");
  add_gap(Place::both_gaps, "gaps_us");
  if (losses.empty()) return losses;
  losses.push_back({Place::cuda_stall, today.stall_us(Side::cuda)});
  losses.push_back({Place::graphics_stall, today.stall_us(Side::graphics)});
  if (today.spec.is_paced() && today.spec.batch > 1)
    losses.push_back({Place::batch, (today.spec.batch - 1) * 1e6 / today.spec.hz});
  for (const Loss& loss : losses) lost_us -= loss.us;
  losses.push_back({Place::elsewhere, lost_us});
  return losses;
}

/// Whether getting from `today` to `way` takes only some of the changes that `other` takes.
bool is_on_the_way(const Case& today, Case way, const Case& other) {
  if (way.frame && method_of(rewrites_in(way.method + "+" + other.method)) == other.method)
    way.method = other.method;
  return std::all_of(axes().begin(), axes().end(), [&](const Axis& axis) {
    return axis.field.get(way) == axis.field.get(today) || axis.field.get(way) == axis.field.get(other);
  });
}

void add_replay_facts(Advice& advice, const Result& result, const Cases& ways) {
  const Case& today = advice.today->spec;
  if (const std::optional<WatchedTimes>& watched = today.frame->watched) {
    const auto control =
        std::find_if(result.cases.begin(), result.cases.end(),
                     [spec = as_watched(today)](const CaseResult& record) { return record.spec == spec; });
    advice.fidelity = fidelity_of(*watched, control == result.cases.end() ? nullptr : &*control);
  }
  if (advice.is_unlike_watched()) return;
  advice.on_each_api = {advice.today};
  for (const RouteInfo& route : routes) {
    Case moved = today;
    moved.route = route.name;
    const CaseResult* way = find_case(ways, moved);
    if (way != nullptr && way->overhead_us()) add_once(advice.on_each_api, way);
  }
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
        (other.way->spec == untuned(spec) || is_on_the_way(today.spec, other.way->spec, spec)) &&
        other.way != option.way && other.effort <= option.effort;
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

bool beats(const CaseResult& way, const CaseResult& other) {
  // A disturbance only ever lengthens a time, so a quiet way proves nothing by beating a disturbed one.
  if (other.is_disturbed() && !way.is_disturbed()) return false;
  return lead_us(way, other) > least_worth_us(other) && is_faster(way, other);
}

bool Advice::is_safe(const Option& option) const {
  const Case& spec = option.way->spec;
  const bool stays_on_dxvk = runs_on_dxvk(*environment, spec.route) && spec.in_flight * spec.batch == 1;
  return option.verdict == Verdict::pays && !option.is_untried_at_home &&
         (may_lead(*environment, spec) || stays_on_dxvk);
}

const Option* Advice::recommended() const {
  // Among ways of equal effort that save about as much, the one that changes fewest axes comes first.
  const auto place = [&](const Option& option) {
    const bool is_outdone = std::any_of(options.begin(), options.end(), [&](const Option& other) {
      return is_safe(other) && other.effort == option.effort && beats(*other.way, *option.way);
    });
    const auto changed_axes = std::count_if(axes().begin(), axes().end(), [&](const Axis& axis) {
      return axis.field.get(option.way->spec) != axis.field.get(today->spec);
    });
    const std::size_t rewritten = today->spec.frame ? rewrites_in(option.way->spec.method).size() : 0;
    return std::tuple(option.effort, is_outdone, changed_axes, rewritten,
                      !route_named(option.way->spec.route).is_usual);
  };
  const Option* best = nullptr;
  for (const Option& option : options) {
    if (is_safe(option) && (best == nullptr || place(option) < place(*best))) best = &option;
  }
  return best;
}

Advice advise(const Result& result, const CaseResult& today, const Cases& ways) {
  const double lost_us = today.overhead_us().value();
  Advice advice{&result.environment, &today, today.frame()->p50, lost_us, losses_of(today, lost_us), {}};
  if (today.spec.frame) add_replay_facts(advice, result, ways);
  for (const CaseResult* way : ways) {
    if (advice.is_unlike_watched() || way == &today || !way->overhead_us() ||
        role_of(way->spec) != Role::contender)
      continue;
    // Nobody would move a program to Direct3D on Linux.
    if (runs_on_dxvk(result.environment, way->spec.route) &&
        !runs_on_dxvk(result.environment, today.spec.route))
      continue;
    advice.options.push_back({way, effort_of(today.spec, way->spec), Verdict::no_difference,
                              lead_us(*way, today),
                              way->median_us("latency_us") - today.median_us("latency_us"),
                              is_untried_at_home(*way, today, ways)});
  }
  for (Option& option : advice.options) option.verdict = verdict_on(option, advice);
  std::stable_sort(advice.options.begin(), advice.options.end(), [](const Option& a, const Option& b) {
    return std::pair(a.effort, -a.saved_us) < std::pair(b.effort, -b.saved_us);
  });
  advice.holds_rate = way_that_holds_rate(result, advice);
  return advice;
}

}  // namespace interopbench::harness
