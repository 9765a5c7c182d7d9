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

const CaseResult* find_case(const Cases& cases, const Case& spec) {
  const auto found =
      std::find_if(cases.begin(), cases.end(), [&](const auto* result) { return result->spec == spec; });
  return found == cases.end() ? nullptr : *found;
}

/// Smaller growth is launch jitter and cache effects. A longer row does take longer, though never at 10 GB/s.
bool follows_size(const CaseResult& smaller, const CaseResult& larger, std::string_view name) {
  const Metric* before = smaller.metric(name);
  const Metric* after = larger.metric(name);
  const double more_bytes =
      static_cast<double>(larger.outcome.payload_bytes) - static_cast<double>(smaller.outcome.payload_bytes);
  return before != nullptr && after != nullptr && after->p50 > 1.1 * before->p50 &&
         !after->overlaps(*before) && after->p50 - before->p50 > 5 + std::max(more_bytes, 0.0) / 1e4;
}

bool is_reliable(const CaseResult& result) { return is_rankable(result) && doubt_about(result).empty(); }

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
  return route_named(way.route).runs_in_queue() || way.batch > 1 || runs_on_dxvk(environment, way.route);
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

std::optional<ContextSwitches> find_context_switches(const std::vector<CaseResult>& cases) {
  for (const CaseResult& control : cases) {
    Case spec = control.spec;
    if (spec.method != "unshared" || !is_reliable(control) || spec.is_loaded() || spec.is_paced() ||
        !route_named(spec.route).waits_on_gpu())
      continue;
    spec.method = "empty";
    for (const CaseResult& empty : cases) {
      if (empty.spec == spec && is_reliable(empty) && empty.overhead_us() > 0)
        return {{control.spec.route, empty.overhead_us().value_or(0), control.overhead_us().value_or(0)}};
    }
  }
  return {};
}

std::vector<HiddenCopy> suspected_hidden_copies(const std::vector<CaseResult>& cases) {
  Cases copies;
  Groups<const CaseResult*> parts_by_all_but_size;
  for (const CaseResult& result : cases) {
    Case spec = result.spec;
    // A staged route copies the whole surface openly.
    if (spec.workload != "copy" || !is_reliable(result) || role_of(spec) != Role::contender ||
        route_named(spec.route).is_staged())
      continue;
    copies.push_back(&result);
    spec.size = {};
    if (spec.region == "texel" || spec.region == "row") parts_by_all_but_size.add(case_id(spec), &result);
  }
  std::vector<HiddenCopy> found;
  for (const auto& [id, parts] : parts_by_all_but_size) {
    const auto [smallest, largest] = std::minmax_element(parts.begin(), parts.end(), [](auto* a, auto* b) {
      return a->spec.size.texels() < b->spec.size.texels();
    });
    for (const std::string_view metric : {"frame_us", "copy_us"}) {
      if ((*largest)->spec.size.texels() >= 4 * (*smallest)->spec.size.texels() &&
          follows_size(**smallest, **largest, metric))
        found.push_back({*largest, *smallest, metric});
    }
    for (const CaseResult* part : parts) {
      Case all = part->spec;
      all.region = "all";
      const CaseResult* whole = find_case(copies, all);
      // A small surface's copy is all launch time, so it proves nothing.
      if (whole != nullptr && whole->time()->p50 > 20 && part->time()->p50 > whole->time()->p50 / 2)
        found.push_back({part, whole, "copy_us"});
    }
  }
  return found;
}

}  // namespace interopbench::harness
