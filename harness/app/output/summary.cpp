#include "app/output/summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "app/output/groups.hpp"
#include "app/output/layout.hpp"
#include "app/text.hpp"
#include "measure/catalog.hpp"

namespace interopbench::harness {
namespace {

using Cases = std::vector<const CaseResult*>;

bool is_copy(const CaseResult& result) { return result.spec.workload == "copy"; }
bool is_limit(const CaseResult& result) {
  return is_copy(result) && result.spec.method == "device-to-device";
}
const Metric* ranked_metric(const CaseResult& result) {
  return result.metric(is_copy(result) ? "copy_us" : "frame_us");
}

std::string number(double value) {
  return fmt::format("{:.{}f}", value, std::abs(value) >= 100 ? 0 : (std::abs(value) >= 10 ? 1 : 2));
}

std::string median_text(const Metric* metric) { return metric == nullptr ? "" : number(metric->p50); }

std::string ratio_text(double numerator, const Metric* metric, std::string_view unit = "") {
  return metric == nullptr || metric->p50 == 0 ? "" : number(numerator / metric->p50).append(unit);
}

/// The parameters that say what is done. Rings, batches and flags are ways to do it, and are ranked.
std::string heading(const Case& spec) {
  std::string text = fmt::format("{}: {} {} {}", spec.workload, name(spec.resource), name(spec.format),
                                 size_text(spec.size));
  if (spec.count != 1) text += fmt::format(", count {}", spec.count);
  if (spec.levels != 1) text += fmt::format(", {} levels", spec.levels);
  if (spec.workload == "copy") {
    text += fmt::format(", {}, region {}", spec.direction.empty() ? direction_names.front() : spec.direction,
                        spec.region.empty() ? region_names.front() : spec.region);
  }
  return spec.window ? text + ", in a window" : text;
}

std::string way(const Case& spec) {
  std::string text = spec.method;
  if (spec.in_flight != 1) text += fmt::format(" in-flight={}", spec.in_flight);
  if (spec.batch != 1) text += fmt::format(" batch={}", spec.batch);
  if (!spec.access.empty()) text += " access=" + spec.access;
  return text;
}

std::string overhead_text(const CaseResult& result) {
  const Metric* cuda = result.metric("cuda_only_us");
  const Metric* graphics = result.metric("graphics_only_us");
  if (cuda == nullptr && graphics == nullptr) return "";
  return number(ranked_metric(result)->p50 - (cuda != nullptr ? cuda->p50 : 0) -
                (graphics != nullptr ? graphics->p50 : 0));
}

std::string ranking(Cases cases) {
  const auto place = [](const CaseResult* result) {
    return std::tuple(is_limit(*result), ranked_metric(*result)->p50, result);
  };
  std::sort(cases.begin(), cases.end(), [&](const auto* a, const auto* b) { return place(a) < place(b); });

  const Metric& best = *ranked_metric(*cases.front());
  const bool copies = is_copy(*cases.front());
  std::vector<Row> rows{{"#", "route", "method", copies ? "copy us" : "frame us", "95% interval", "vs best",
                         "latency us", "overhead us", "GB/s", "cache", "fps", "fps unshared"}};
  for (const CaseResult* result : cases) {
    const Metric& time = *ranked_metric(*result);
    const bool ranked = !is_limit(*result);
    const bool window = result->spec.window;
    std::string margin;
    if (ranked && &time != &best)
      margin = time.ci95[0] <= best.ci95[1] ? "tie" : ratio_text(time.p50, &best, "x");
    rows.push_back({ranked ? std::to_string(rows.size()) : "limit", result->spec.route, way(result->spec),
                    number(time.p50), fmt::format("{}-{}", number(time.ci95[0]), number(time.ci95[1])),
                    margin, copies ? "" : median_text(result->metric("latency_us")),
                    copies ? "" : overhead_text(*result),
                    copies ? ratio_text(static_cast<double>(result->outcome.payload_bytes) / 1e3, &time) : "",
                    result->outcome.cache, window ? ratio_text(1e6, &time) : "",
                    window ? ratio_text(1e6, result->metric("graphics_only_us")) : ""});
  }
  return table(rows, 3);
}

std::string rankings(const std::vector<CaseResult>& cases) {
  Groups<const CaseResult*> groups;
  for (const CaseResult& result : cases) {
    if (ranked_metric(result) != nullptr) groups.add(heading(result.spec), &result);
  }
  std::string text;
  for (const auto& [title, members] : groups) text += fmt::format("\n{}\n{}", title, ranking(members));
  if (text.empty()) return text;
  return text +
         set_off(
             "Medians, in microseconds. frame: with many frames queued. latency: one frame, then a wait. "
             "overhead: "
             "frame, less the kernels alone and graphics alone. GB/s: payload bytes over time.");
}

std::string problems(const std::vector<CaseResult>& cases) {
  constexpr std::size_t max_ids = 5;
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
      for (const Case* spec : specs) {
        if (status == Status::unavailable) add_once(names, spec->route);
        if (status != Status::unavailable && names.size() < max_ids) names.push_back(case_id(*spec));
      }
      if (status != Status::unavailable && specs.size() > max_ids) {
        names.push_back(fmt::format("and {} more", specs.size() - max_ids));
      }
      text += set_off(fmt::format("{}, {}: {}", name(status), counted(specs.size(), "case"), reason));
      text += paragraph(join(names), 2);
    }
  }
  return text;
}

std::string totals(const std::vector<CaseResult>& cases) {
  Groups<bool> by_status;
  for (const CaseResult& result : cases) {
    by_status.add(std::string(result.rounds == 0 ? "not run" : name(result.outcome.status)), true);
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

std::vector<std::string> suspected_hidden_copies(const std::vector<CaseResult>& cases) {
  Groups<const CaseResult*> by_all_but_size;
  for (const CaseResult& result : cases) {
    const bool partial = result.spec.region == "texel" || result.spec.region == "row";
    if (!is_copy(result) || is_limit(result) || !partial || ranked_metric(result) == nullptr) continue;
    Case sizeless = result.spec;
    sizeless.size = {};
    by_all_but_size.add(case_id(sizeless), &result);
  }
  std::vector<std::string> sentences;
  for (const auto& [id, members] : by_all_but_size) {
    const auto [smallest, largest] =
        std::minmax_element(members.begin(), members.end(),
                            [](auto* a, auto* b) { return a->spec.size.texels() < b->spec.size.texels(); });
    const Case& spec = (*largest)->spec;
    const Metric& on_small = *ranked_metric(**smallest);
    const Metric& on_large = *ranked_metric(**largest);
    // Twice as slow, beyond timer noise and beyond what a longer row would cost at a modest 10 GB/s.
    const double excuse = 2 + static_cast<double>((*largest)->outcome.payload_bytes) / 1e4;
    if (spec.size.texels() < 4 * (*smallest)->spec.size.texels()) continue;
    if (on_large.ci95[0] <= 2 * on_small.ci95[1] + excuse) continue;
    sentences.push_back(fmt::format(
        "Suspected hidden copy: on {}, {} {} of one {} of {} takes {} us at {} and {} us at {}. The "
        "time follows the "
        "surface's size, not the bytes copied.",
        spec.route, spec.method, spec.direction, spec.region, name(spec.format), number(on_small.p50),
        size_text((*smallest)->spec.size), number(on_large.p50), size_text(spec.size)));
  }
  return sentences;
}

std::string summary(const Result& result) {
  std::string text = environment_banner(result.environment);
  if (result.environment.compute != "stand-in") {
    text += rankings(result.cases);
    for (const std::string& sentence : suspected_hidden_copies(result.cases)) text += set_off(sentence);
  }
  text += problems(result.cases);
  for (const std::string& warning : result.environment.warnings) text += set_off("Warning: " + warning);
  return text + totals(result.cases);
}

}  // namespace interopbench::harness
