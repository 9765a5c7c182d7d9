#include "watch/summary.hpp"

#include "advice/advice_text.hpp"
#include "advice/changes.hpp"
#include "cli/output/summary.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

using watch::PhaseResult;
using watch::WatchResult;

bool exchanges_data(const PhaseResult& phase) {
  return phase.per_frame.hand_offs > 0 || phase.parts_us.host_copies > 0;
}

std::string cost_sentence(const WatchResult& result) {
  const PhaseResult& phase = result.phase;
  const std::string frame = milliseconds(phase.frame_us);
  if (!phase.untimed.empty())
    return fmt::format("What sharing costs in this {} frame could not be timed. {}", frame, phase.untimed);
  if (!exchanges_data(phase))
    return fmt::format(
        "This {} frame has no hand-off and no trip through the host, so there is no sharing to judge in it.",
        frame);
  return fmt::format("{} costs {} of this {} frame, which is {:.0f}%.",
                     phase.per_frame.hand_offs > 0 ? "Sharing" : "Going through the host",
                     milliseconds(phase.parts_us.sharing()), frame,
                     100 * phase.parts_us.sharing() / phase.frame_us);
}

std::string limit_sentence(const PhaseResult& phase) {
  if (phase.limit == "gpu") return "The GPU limits the frame, so a saving would raise the frame rate.";
  if (phase.limit == "cpu")
    return fmt::format(
        "The program's own CPU time limits the frame, and leaves the GPU idle for {}. A saving shows only as "
        "far as the program waits for the GPU.",
        milliseconds(phase.parts_us.idle));
  if (phase.limit == "pace" && phase.hz == 0)
    return fmt::format(
        "The program sleeps for a fixed time, and leaves the GPU idle for {}. A saving would shorten only "
        "the rest of the frame.",
        milliseconds(phase.parts_us.idle));
  const std::string rate = fmt::format("{:.4g} Hz", phase.hz);
  const std::string holder = phase.limit == "pace" ? "The program sleeps or waits between frames, at " + rate
                                                   : (phase.hz > 0 ? "The display holds the frames to " + rate
                                                                   : "Presenting limits the frame");
  return holder + (phase.hz > 0 ? ", so a saving would be latency and headroom, not frame rate."
                                : ", so a saving may not show in the frame rate.");
}

std::string surfaces_text(const PhaseResult& phase) {
  std::vector<std::string> kinds;
  for (const watch::SharedSurfaces& kind : phase.shared) {
    const std::string size = kind.resource == "buffer"
                                 ? fmt::format("{:.3g} MB", static_cast<double>(kind.bytes) / 1e6)
                                 : size_text(kind.size);
    kinds.push_back(fmt::format("{}{} {}{}{}", kind.count > 1 ? fmt::format("{} x ", kind.count) : "", size,
                                kind.format, kind.format.empty() ? "" : " ", kind.resource));
  }
  return kinds.empty() ? "" : ": " + join(kinds);
}

std::string frame_sentence(const WatchResult& result) {
  const PhaseResult& phase = result.phase;
  const auto whole = [](double count) { return static_cast<std::size_t>(count); };
  const std::string frames =
      fmt::format("It ran {} like this one{}", counted(phase.frames, "frame"),
                  result.api == "none" ? "" : fmt::format(" on {}", backend_named(result.api).title));
  if (phase.per_frame.hand_offs == 0)
    return frames + (phase.shared.empty() ? "." : ", and had shared" + surfaces_text(phase) + ".");
  return fmt::format("{}, each with {} of {}{}.", frames,
                     counted(whole(phase.per_frame.hand_offs), "hand-off"),
                     counted(whole(phase.per_frame.surfaces), "surface"), surfaces_text(phase));
}

std::string findings_sentence(const WatchResult& result) {
  const PhaseResult& phase = result.phase;
  const auto costliest =
      std::max_element(phase.findings.begin(), phase.findings.end(),
                       [](const auto& a, const auto& b) { return a.ms_per_frame < b.ms_per_frame; });
  if (costliest != phase.findings.end())
    return fmt::format(phase.findings.size() == 1 ? fmt::runtime("There is one finding, {}.")
                                                  : fmt::runtime("The costliest finding is {}."),
                       costliest->code);
  if (!phase.untimed.empty() || !result.disturbance.empty() || !exchanges_data(phase)) return "";
  return "None of the known faults adds to that cost.";
}

std::string parts_text(const PhaseResult& phase) {
  const watch::Parts& parts = phase.parts_us;
  std::string text = "\nWhere a frame's time goes\n";
  for (const auto& [name, us, meaning] :
       {std::tuple("cuda", parts.cuda, "CUDA's work"),
        {"graphics", parts.graphics, "graphics' work"},
        {"gaps", parts.gaps, "gaps: the GPU passes between the two sides"},
        {"stall", parts.stall, "stall: CUDA's queued work stands still"},
        {"host_copies", parts.host_copies, "copies through the host"},
        {"idle", parts.idle, "idle: the GPU waits for the program or the display"}}) {
    if (us >= 5)
      text += fmt::format("  {:>8}  {}{}\n", milliseconds(us), meaning,
                          contains(phase.upper_bounds, name) ? " (at most)" : "");
  }
  return text;
}

std::string other_phases_text(const WatchResult& result) {
  std::string text;
  for (const PhaseResult& phase : result.other_phases) {
    text +=
        paragraph(fmt::format("{} of {}, {:.0f}% of the time, with {}.{}", counted(phase.frames, "frame"),
                              milliseconds(phase.frame_us), 100 * phase.share_of_time,
                              counted(static_cast<std::size_t>(phase.per_frame.hand_offs), "hand-off"),
                              phase.untimed.empty() && exchanges_data(phase)
                                  ? fmt::format(" Sharing costs {}.", milliseconds(phase.parts_us.sharing()))
                                  : ""),
                  2);
  }
  return text.empty() ? text : "\nOther phases\n" + text;
}

}  // namespace

std::vector<std::string> summary_sentences(const WatchResult& result) {
  if (!result.problem.empty()) return {"Nothing was seen. " + result.problem};
  std::vector<std::string> sentences{
      "There is nothing to judge. " +
      std::string(result.api == "none"
                      ? "The program uses CUDA, but neither OpenGL nor Vulkan was seen beside it."
                      : "The program ended, or stopped drawing, before its frames repeated.")};
  if (result.phase.frames > 0)
    sentences = {cost_sentence(result), result.disturbance, limit_sentence(result.phase),
                 frame_sentence(result)};
  sentences.push_back(findings_sentence(result));
  std::erase(sentences, "");
  return sentences;
}

std::string watch_text(const WatchResult& result) {
  std::string text = set_off(fmt::format("interopbench watch: {} ({})", result.program, result.ending));
  if (result.problem.empty()) text += environment_banner(result.environment);
  text += "\n";
  for (const std::string& sentence : result.summary) text += paragraph(sentence);
  if (result.phase.frames > 0) text += parts_text(result.phase) + other_phases_text(result);
  for (const watch::WatchFinding& finding : result.phase.findings) {
    text += set_off(fmt::format("{}: {}", finding.code, finding.evidence)) +
            paragraph("Why: " + finding.cause, 2) + paragraph("Remedy: " + finding.remedy, 2);
    if (!finding.python.empty()) text += python_text(finding.python, 2);
  }
  if (result.phase.frames > 0)
    text += set_off(
        fmt::format("Start-up took {:.2f} s, with {:.1f} ms for {}.", result.start_up.seconds,
                    result.start_up.register_ms,
                    counted(static_cast<std::size_t>(result.start_up.registrations), "registration")));
  for (const std::string& note : result.notes) text += paragraph("Note: " + note);
  if (!result.frame && result.phase.untimed.empty() && exchanges_data(result.phase))
    text += paragraph("Note: advise cannot replay this frame. " + result.why_no_frame);
  return text;
}

}  // namespace interopbench::harness
