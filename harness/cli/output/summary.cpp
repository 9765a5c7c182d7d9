#include "cli/output/summary.hpp"

#include <cmath>

#include "advice/advice_text.hpp"
#include "advice/judge.hpp"
#include "support/groups.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

std::string number(double value) {
  return fmt::format("{:.{}f}", value, std::abs(value) >= 100 ? 0 : (std::abs(value) >= 10 ? 1 : 2));
}

std::string median_text(const Metric* metric) { return metric == nullptr ? "" : number(metric->p50); }

std::string ratio_text(double numerator, const Metric* metric, std::string_view unit = "") {
  return metric == nullptr || metric->p50 == 0 ? "" : number(numerator / metric->p50).append(unit);
}

std::string heading(const Case& spec) {
  std::string text = task_id(spec);
  return replace_all(text.replace(spec.workload.size(), 1, ": "), "/", " ");
}

std::string p99_text(const CaseResult& result) {
  const Metric* latency = result.metric("latency_us");
  return result.spec.is_paced() && latency != nullptr && latency->count() >= frames_for_p99
             ? number(latency->p99)
             : "";
}

/// Without CUDA there is no sharing, and so no overhead to show.
std::string ranking_table(const Cases& cases, const Environment& environment) {
  const bool has_cuda = environment.compute == "cuda";
  const Metric& best = *cases.front()->time();
  const std::string_view metric = ranked_by(cases.front()->spec);
  const bool copies = metric == "copy_us";
  std::vector<Row> rows{{"#",
                         "route",
                         "method",
                         replace_all(std::string(metric), "_", " "),
                         "95% interval",
                         "vs best",
                         "latency us",
                         "p99",
                         "missed",
                         "overhead us",
                         "map",
                         "CUDA",
                         "unmap",
                         "graphics",
                         "gaps",
                         "register us",
                         "GPU MB",
                         "MB grown",
                         "handles grown",
                         "GB/s",
                         "cache",
                         "fps",
                         "fps unshared"}};
  for (const CaseResult* result : cases) {
    const Metric& time = *result->time();
    const Role role = role_of(result->spec);
    const bool shows_rate = result->spec.window && !result->spec.is_paced();
    const std::optional<double> overhead = has_cuda && !copies ? result->overhead_us() : std::nullopt;
    const std::optional<double> missed = result->outcome.missed_frames;
    const std::optional<Growth>& growth = result->outcome.growth;
    const auto of_frame = [&](MetricName name) {
      return copies || name.text == metric ? "" : median_text(result->metric(name.text));
    };
    std::string margin;
    if (competes(*result) && &time != &best)
      margin = is_faster(*cases.front(), *result) ? ratio_text(time.p50, &best, "x") : "tie";
    const std::string unranked(role == Role::contender ? "-" : name(role));
    const std::string_view doubt = doubt_about(*result);
    rows.push_back(
        {competes(*result) ? std::to_string(rows.size()) : unranked,
         route_label(environment, result->spec.route) +
             (result->outcome.other_device.empty() ? "" : " across devices"),
         approach_text(result->spec),
         number(time.p50),
         doubt.empty() ? fmt::format("{}-{}", number(time.ci95[0]), number(time.ci95[1]))
                       : std::string(doubt),
         margin,
         of_frame("latency_us"),
         p99_text(*result),
         missed ? fmt::format("{:.3g}%", 100 * *missed) : "",
         overhead ? number(*overhead) : "",
         of_frame("to_cuda_us"),
         of_frame("cuda_span_us"),
         of_frame("to_graphics_us"),
         of_frame("graphics_span_us"),
         of_frame("gaps_us"),
         of_frame("register_us"),
         has_cuda && result->outcome.gpu_bytes > 0
             ? fmt::format("{:.0f}", static_cast<double>(result->outcome.gpu_bytes) / 1e6)
             : "",
         growth && has_cuda ? fmt::format("{:.0f}", static_cast<double>(growth->gpu_bytes) / 1e6) : "",
         growth ? std::to_string(growth->handles) : "",
         copies ? ratio_text(static_cast<double>(result->outcome.payload_bytes) / 1e3, &time) : "",
         result->outcome.cache,
         shows_rate ? ratio_text(1e6, &time) : "",
         shows_rate ? ratio_text(1e6, result->metric("graphics_only_us")) : ""});
  }
  return table(rows, 3);
}

/// Each API compiles the load's shader for itself, and a slower compiler is not sharing's doing.
std::string unequal_loads(const Cases& cases, const Environment& environment) {
  const auto drawing_us = [](const CaseResult* result) { return result->median_us("graphics_only_us"); };
  const CaseResult* winner = cases.front();
  if (environment.compute != "cuda" || winner->spec.graphics_ms < 0.5 || drawing_us(winner) == 0) return "";
  for (const CaseResult* other : cases) {
    const double ratio = drawing_us(other) / drawing_us(winner);
    if (other->spec.method != winner->spec.method || ratio == 0 || std::abs(ratio - 1) < 0.15) continue;
    return paragraph(
        fmt::format(
            "The drawing alone takes {:.2f} times as long on {} as on {}: compare overheads, not frames.",
            ratio, route_label(environment, other->spec.route), route_label(environment, winner->spec.route)),
        2);
  }
  return "";
}

/// A reader takes the first row for advice.
std::string ordinary_leader(const Cases& cases, const Environment& environment) {
  const auto leader = std::find_if(cases.begin(), cases.end(), [&](const CaseResult* way) {
    return competes(*way) && may_lead(environment, way->spec);
  });
  if (leader == cases.begin() || leader == cases.end()) return "";
  return fmt::format("  The fastest ordinary way is number {}. Each way above it has a catch.\n",
                     leader - cases.begin() + 1);
}

std::string rankings(const std::vector<CaseResult>& cases, const Environment& environment) {
  std::string text;
  for (const Cases& order : rank(cases))
    text += fmt::format("\n{}\n{}{}{}", heading(order.front()->spec), ranking_table(order, environment),
                        ordinary_leader(order, environment), unequal_loads(order, environment));
  if (text.empty()) return text;
  text += set_off(
      "Medians, in microseconds. frame: with many frames queued. latency: one frame, from idle or from its "
      "due time. "
      "overhead: the frame, less the kernels alone and graphics alone; below zero the two overlap or share a "
      "submit. map, "
      "CUDA, unmap, graphics: the GPU's gap before CUDA's turn, that turn, the gap after it, and graphics' "
      "turn. gaps: "
      "their sum, where they cannot be told apart. GPU MB: the memory that the case holds. GB/s: payload "
      "bytes over time. A catch: a batch, an "
      "experimental route, DXVK, or a ring on an empty frame.");
  if (std::any_of(cases.begin(), cases.end(),
                  [](const CaseResult& result) { return result.spec.is_paced(); }))
    text += paragraph(paced_gap_note);
  if (std::any_of(cases.begin(), cases.end(),
                  [](const CaseResult& result) { return result.spec.is_loaded(); }))
    return text;
  return text + set_off(
                    "These frames are empty, and a real one can rank the ways differently. 'interopbench "
                    "advise' measures yours.");
}

/// A run may have thousands.
std::string some_ids(const std::vector<const Case*>& specs, std::size_t most) {
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < std::min(specs.size(), most); ++i) ids.push_back(case_id(*specs[i]));
  if (specs.size() > most) ids.push_back(fmt::format("and {} more", specs.size() - most));
  return join(ids);
}

std::string doubts(const Result& result) {
  Groups<const Case*> by_cause;
  for (const CaseResult& record : result.cases) {
    if (record.time() == nullptr) continue;
    if (record.is_disturbed()) {
      by_cause.add(fmt::format("Not ranked, since in every round {}. Measure again when that has ended",
                               disturbance_text(record.outcome.disturbed)),
                   &record.spec);
    } else if (!record.time()->has_interval()) {
      by_cause.add("Not ranked, for too few samples. Raise --rounds or --max-time", &record.spec);
    } else if (record.disturbed_rounds > 0) {
      by_cause.add(record.rounds_left(result.settings) > 0
                       ? "Other programs spoiled some rounds, so these have fewer than planned"
                       : "Other programs spoiled some rounds, which were measured again",
                   &record.spec);
    }
  }
  std::string text;
  for (const auto& [cause, specs] : by_cause)
    text += set_off(fmt::format("{}: {}.", cause, counted(specs.size(), "case"))) +
            paragraph(some_ids(specs, 10), 2);
  return text;
}

std::string problems(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const Status status :
       {Status::unavailable, Status::unsupported, Status::timeout, Status::error, Status::wrong_data}) {
    Groups<const Case*> by_reason;
    for (const CaseResult& result : cases) {
      if (result.outcome.status == status) by_reason.add(result.outcome.reason, &result.spec);
    }
    for (const auto& [reason, specs] : by_reason) {
      // What is unavailable is a route, whatever the case.
      std::vector<std::string> names;
      for (const Case* spec : specs) add_once(names, spec->route);
      text += set_off(fmt::format("{}, {}: {}", name(status), counted(specs.size(), "case"), reason));
      text += paragraph(status == Status::unavailable ? join(names) : some_ids(specs, 5), 2);
    }
  }
  return text;
}

std::string notes(const std::vector<CaseResult>& cases) {
  Groups<std::string> routes_by_note;
  for (const CaseResult& result : cases) {
    for (const std::string& note : result.outcome.notes) routes_by_note.add(note, result.spec.route);
  }
  std::string text;
  for (const auto& [note, members] : routes_by_note) {
    std::vector<std::string> names;
    for (const std::string& route : members) add_once(names, route);
    text +=
        paragraph(fmt::format("Note on {} of {}: {}.", counted(members.size(), "case"), join(names), note));
  }
  return text.empty() ? text : "\n" + text;
}

std::string totals(const std::vector<CaseResult>& cases) {
  Groups<bool> by_status;
  for (const CaseResult& result : cases) {
    by_status.add(std::string(result.was_tried() ? name(result.outcome.status) : "not run"), true);
  }
  std::vector<std::string> parts;
  for (const auto& [status, members] : by_status)
    parts.push_back(fmt::format("{} {}", members.size(), status));
  return fmt::format("\n{}: {}\n", counted(cases.size(), "case"), join(parts));
}

}  // namespace

std::string environment_banner(const Environment& environment) {
  std::string text;
  if (environment.compute == "cpu") {
    text = paragraph(
        "NO CUDA: the CPU ran the kernels, and data went through host memory. This says nothing about CUDA "
        "interop; 'interopbench doctor' says why there is no CUDA device.");
  } else if (environment.compute == "stand-in") {
    text =
        paragraph("STAND-IN: CUDA was an imitation, for testing. Its times mean nothing and are not ranked.");
  } else {
    const GpuRecord& gpu = environment.gpu;
    text = paragraph(fmt::format("{}, driver {}, CUDA {}", gpu.name,
                                 gpu.driver.empty() ? "unknown" : gpu.driver, gpu.cuda_runtime));
  }
  for (const auto& [backend, adapter] : environment.backends) {
    text +=
        paragraph(fmt::format("{}: {}{}", backend, adapter.name, adapter.software ? ", in software" : ""), 2);
  }
  return text;
}

std::string not_measured(const Result& result) {
  std::vector<const Case*> specs;
  for (const CaseResult& record : result.cases) {
    if (!record.ok()) specs.push_back(&record.spec);
  }
  if (specs.empty()) return "";
  return paragraph(fmt::format("Not measured, for the reasons in the summary: {}", some_ids(specs, 3)));
}

std::string problems_and_totals(const Result& result) {
  std::string text = notes(result.cases) + problems(result.cases);
  for (const std::string& warning : result.environment.warnings) text += set_off("Warning: " + warning);
  return text + totals(result.cases);
}

std::string advice_summary(const Result& result, std::string_view route) {
  const std::vector<Advice> advice = judge(result, route);
  if (advice.empty())
    return summary(result) + set_off("There is no advice, since today's way has no time to compare with.");
  return environment_banner(result.environment) + advice_text(advice.front()) + problems_and_totals(result);
}

std::string summary(const Result& result) {
  std::string text = environment_banner(result.environment);
  if (result.environment.compute != "stand-in") text += rankings(result.cases, result.environment);
  return text + doubts(result) + problems_and_totals(result);
}

}  // namespace interopbench::harness
