#include "advice/judge.hpp"

#include "advice/changes.hpp"

namespace interopbench::harness {

std::vector<Advice> judge(const Result& result, std::string_view route) {
  // Without CUDA a run's times say nothing about sharing, so only `advise` itself gets an answer then.
  if (result.environment.compute != "cuda" && (result.environment.compute != "cpu" || result.today.empty()))
    return {};
  const auto is_named = [&](const CaseResult& way) { return case_id(way.spec) == result.today; };
  std::vector<Advice> all;
  const std::vector<Cases> tasks = rank(result.cases);
  for (const RouteInfo& row : routes) {
    // A plain frame with work tells most, and more so where it has many rivals.
    std::optional<std::tuple<bool, bool, bool, bool, bool, bool, std::size_t>> most;
    std::pair<const CaseResult*, const Cases*> chosen;
    for (const Cases& ways : tasks) {
      for (const CaseResult* way : ways) {
        const Case& spec = way->spec;
        if (spec.route != row.name || !way->overhead_us() || way->time() != way->frame()) continue;
        // A rewritten frame is nobody's today.
        if (spec.frame && !is_named(*way) && (!result.today.empty() || spec != as_watched(spec))) continue;
        const std::tuple interest(is_named(*way), spec == untuned(spec), spec.is_loaded(),
                                  spec.workload == "produce", spec.method == "surface", spec.is_paced(),
                                  ways.size());
        if (!(competes(*way) || is_named(*way)) || interest <= most) continue;
        most = interest;
        chosen = {way, &ways};
      }
    }
    if (most) all.push_back(advise(result, *chosen.first, *chosen.second));
  }
  const auto first = std::find_if(all.begin(), all.end(), [&](const Advice& advice) {
    const Case& spec = advice.today->spec;
    if (!route.empty()) return spec.route == route;
    return result.today.empty() ? route_named(spec.route).is_usual : is_named(*advice.today);
  });
  if (first != all.end()) std::rotate(all.begin(), first, first + 1);
  return first != all.end() || (route.empty() && result.today.empty()) ? all : std::vector<Advice>{};
}

void write_advice(Result& result, std::string_view route) {
  result.advice.clear();
  for (const Advice& advice : judge(result, route)) result.advice.push_back(record_of(advice));
}

std::vector<Case> unsettled_ways(const Result& result) {
  const std::vector<Advice> all = judge(result);
  if (all.empty() || all.front().count(Verdict::unclear) == 0) return {};
  std::vector<Case> ways{all.front().today->spec};
  for (const Option& option : all.front().options) {
    if (option.verdict == Verdict::unclear) ways.push_back(option.way->spec);
  }
  return ways;
}

}  // namespace interopbench::harness
