#include "watch/summary.hpp"

#include "catalog/routes.hpp"
#include "cli/output/summary.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

std::string frames_text(const watch::WatchResult& result) {
  const bool has_each_gap = result.metrics.contains("to_cuda_us");
  std::string parts;
  for (const auto& [metric, meaning] :
       {std::pair("to_cuda_us", "the gap before CUDA's turn: the true map"),
        {"cuda_span_us", "CUDA's turn"},
        {"to_graphics_us", "the gap before graphics' turn: the true unmap"},
        {"graphics_span_us", "graphics' turn"},
        {has_each_gap ? "" : "gaps_us", "the gaps between the two sides' turns"}}) {
    if (const auto us = result.median_us(metric))
      parts += fmt::format("  {:>7.3f} ms  {}\n", *us / 1000, meaning);
  }
  return parts.empty() ? parts : "\nA frame on the GPU\n" + parts;
}

std::string findings_text(const watch::WatchResult& result) {
  std::string text;
  for (const watch::WatchFinding& finding : result.findings) {
    text += set_off(fmt::format("{}: {}", finding.code, finding.evidence)) +
            paragraph("Why: " + finding.cause, 2) + paragraph("Remedy: " + finding.remedy, 2);
    if (finding.estimated_saving_ms)
      text += paragraph(fmt::format("Estimated saving: {:.2f} ms a frame.", *finding.estimated_saving_ms), 2);
  }
  return text;
}

}  // namespace

std::vector<std::string> summary_sentences(const watch::WatchResult& result) {
  if (!result.problem.empty()) return {"Nothing was seen. " + result.problem};
  if (result.frames == 0) return {"The program had no steady frames to measure."};
  const auto some = [](double count, std::string_view noun) {
    return fmt::format("{:g} {}{}", count, noun, count == 1 ? "" : "s");
  };
  const auto costliest =
      std::max_element(result.findings.begin(), result.findings.end(),
                       [](const auto& a, const auto& b) { return a.ms_per_frame < b.ms_per_frame; });
  const bool has_gaps = result.metrics.contains("to_cuda_us") || result.metrics.contains("gaps_us");
  const std::string no_finding =
      result.per_frame.hand_offs > 0 && !has_gaps
          ? "The gaps between the two sides' turns could not be timed, so the hand-offs were not judged."
          : "No finding: none of the known faults is in these frames.";
  return {
      fmt::format("{} of {:.2f} ms with {}. A frame has {} and {}.", counted(result.frames, "steady frame"),
                  result.median_us("frame_us").value_or(0) / 1000, backend_named(result.api).title,
                  some(result.per_frame.hand_offs, "hand-off"),
                  some(result.per_frame.surfaces, "shared surface")),
      fmt::format("Before them, start-up took {:.2f} s, with {:.1f} ms for {}.", result.start_up.seconds,
                  result.start_up.register_ms, some(result.start_up.registrations, "registration")),
      result.findings.empty() ? no_finding : fmt::format("The costliest finding is {}.", costliest->code)};
}

std::string watch_text(const watch::WatchResult& result) {
  std::string text = set_off(fmt::format("interopbench watch: {} ({})", result.program, result.ending));
  if (result.problem.empty()) text += environment_banner(result.environment);
  text += set_off(join(summary_sentences(result), " "));
  if (result.frames > 0) text += frames_text(result);
  text += findings_text(result);
  if (!result.notes.empty()) text += "\n";
  for (const std::string& note : result.notes) text += paragraph("Note: " + note);
  if (result.advise.empty()) return text;
  return text + fmt::format("\nTo measure what each change would save in a frame like this one:\n  {}\n",
                            shell_command(result.advise));
}

}  // namespace interopbench::harness
