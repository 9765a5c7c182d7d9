#include "watch/summary.hpp"

#include "catalog/routes.hpp"
#include "cli/output/summary.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

std::string frames_text(const watch::WatchResult& result) {
  const double frame_us = result.median_us("frame_us").value_or(0);
  const auto some = [](double count, std::string_view noun) {
    return fmt::format("{:g} {}{}", count, noun, count == 1 ? "" : "s");
  };
  const std::string text =
      set_off(fmt::format("{} of {:.2f} ms with {}. A frame has {} and {}. Before them, start-up took {:.2f} "
                          "s, with {:.1f} ms for {}.",
                          counted(result.frames, "steady frame"), frame_us / 1000,
                          backend_named(result.api).title, some(result.per_frame.hand_offs, "hand-off"),
                          some(result.per_frame.surfaces, "shared surface"), result.start_up.seconds,
                          result.start_up.register_ms, some(result.start_up.registrations, "registration")));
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
  return parts.empty() ? text : fmt::format("{}\nA frame on the GPU\n{}", text, parts);
}

std::string findings_text(const watch::WatchResult& result) {
  if (result.findings.empty())
    return result.frames == 0 ? "" : set_off("No finding: none of the known faults is in these frames.");
  std::string text;
  for (const watch::Finding& finding : result.findings) {
    text += set_off(fmt::format("{}: {}", finding.code, finding.evidence)) +
            paragraph("Why: " + finding.cause, 2) + paragraph("Remedy: " + finding.remedy, 2);
    if (finding.estimated_saving_ms)
      text += paragraph(fmt::format("Estimated saving: {:.2f} ms a frame.", *finding.estimated_saving_ms), 2);
  }
  return text;
}

}  // namespace

std::string watch_text(const watch::WatchResult& result) {
  std::string text = set_off(fmt::format("interopbench watch: {} ({})", result.program, result.ending));
  if (!result.problem.empty()) return text + paragraph("Nothing was seen. " + result.problem);
  text += environment_banner(result.environment);
  if (result.frames > 0) text += frames_text(result);
  text += findings_text(result);
  if (!result.notes.empty()) text += "\n";
  for (const std::string& note : result.notes) text += paragraph("Note: " + note);
  if (result.advise.empty()) return text;
  return text + fmt::format("\nTo measure what each change would save in a frame like this one:\n  {}\n",
                            shell_command(result.advise));
}

}  // namespace interopbench::harness
