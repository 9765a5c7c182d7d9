#include "advice/ranking.hpp"

#include <cmath>
#include <tuple>

#include "catalog/routes.hpp"
#include "support/groups.hpp"

namespace interopbench::harness {
namespace {

bool is_rankable(const CaseResult& result) {
  return result.time() != nullptr && result.outcome.verified_frames > 0;
}

double baselines_noise_us(const CaseResult& result) {
  double noise = 0;
  for (const char* name : {"cuda_only_us", "graphics_only_us"}) {
    const Metric* alone = result.metric(name);
    if (alone->has_interval()) noise += (alone->ci95[1] - alone->ci95[0]) / 2;
  }
  return noise;
}

bool have_overheads(const CaseResult& a, const CaseResult& b) {
  return a.spec.is_loaded() && a.overhead_us() && b.overhead_us();
}

}  // namespace

const CaseResult* find_case(const Cases& cases, const Case& spec) {
  const auto found =
      std::find_if(cases.begin(), cases.end(), [&](const auto* result) { return result->spec == spec; });
  return found == cases.end() ? nullptr : *found;
}

std::string_view doubt_about(const CaseResult& result) {
  if (result.is_disturbed()) return "disturbed";
  return result.time()->has_interval() ? "" : "too few samples";
}

double lead_us(const CaseResult& way, const CaseResult& other) {
  const double in_time = other.time()->p50 - way.time()->p50;
  if (!have_overheads(way, other) || way.spec.method != other.spec.method) return in_time;
  const double in_overhead = other.overhead_us().value_or(0) - way.overhead_us().value_or(0);
  return std::clamp(0.0, std::min(in_time, in_overhead), std::max(in_time, in_overhead));
}

bool is_faster(const CaseResult& way, const CaseResult& other) {
  constexpr double tie_share = 0.03;
  double tie_us = tie_share * way.time()->p50;
  if (have_overheads(way, other)) {
    tie_us = std::max({tie_share * std::abs(way.overhead_us().value_or(0)), baselines_noise_us(way),
                       baselines_noise_us(other)});
  }
  return lead_us(way, other) > tie_us && !way.time()->overlaps(*other.time());
}

double noise_us(const CaseResult& way, const CaseResult& other) {
  const double in_time =
      (other.time()->ci95[1] - other.time()->p50) + (way.time()->p50 - way.time()->ci95[0]);
  return have_overheads(way, other) ? std::max({in_time, baselines_noise_us(way), baselines_noise_us(other)})
                                    : in_time;
}

bool is_exotic(const Environment& environment, const Case& way) {
  return way.batch > 1 || !lasting_drawback(environment, way.route).empty();
}

std::vector<Cases> rank(const std::vector<CaseResult>& cases) {
  Groups<const CaseResult*> tasks;
  for (const CaseResult& result : cases) {
    if (is_rankable(result)) tasks.add(task_id(result.spec), &result);
  }
  std::vector<Cases> rankings;
  for (const auto& [task, members] : tasks) {
    Cases& order = rankings.emplace_back(members);
    const auto place = [](const CaseResult* result) {
      return std::tuple(role_of(result->spec), !competes(*result), result->time()->p50);
    };
    std::stable_sort(order.begin(), order.end(), [&](auto* a, auto* b) { return place(a) < place(b); });
    const auto winner = std::find_if(order.begin(), order.end(), [&order](const CaseResult* result) {
      const CaseResult* plain = find_case(order, untuned(result->spec));
      return plain == nullptr || plain == result || !competes(*plain) || is_faster(*result, *plain);
    });
    std::rotate(order.begin(), winner, winner + 1);
  }
  return rankings;
}

}  // namespace interopbench::harness
