#include "advice/advice_text.hpp"

#include "advice/changes.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

std::string way_text(const Advice& advice, const Case& spec) {
  return route_label(*advice.environment, spec.route) + " " + approach_text(spec);
}

std::string frame_text(const Case& spec) {
  return fmt::format("{} on {}{} {} at {}, with {} ms of CUDA and {} ms of drawing, {}", spec.workload,
                     spec.count > 1 ? fmt::format("{} x ", spec.count) : "", formats_text(spec),
                     name(spec.resource), size_text(spec.size), spec.cuda_ms, spec.graphics_ms,
                     spec.is_paced() ? fmt::format("at {} Hz", spec.hz) : "flat out");
}

std::string missed_text(const CaseResult& way) {
  const double missed = way.outcome.missed_frames.value_or(0);
  if (!way.spec.is_paced()) return "";
  return missed == 0 ? " No frame was late." : fmt::format(" {:.3g}% of its frames were late.", 100 * missed);
}

std::string today_text(const Advice& advice) {
  const Case& spec = advice.today->spec;
  std::string text =
      spec.frame ? "\n"
                 : set_off(fmt::format("Your frame: {}, by the method {}.", frame_text(spec), spec.method));
  for (const std::string& sentence : record_of(advice).summary) text += paragraph(sentence);
  if (advice.is_unlike_watched()) return text;
  if (spec.is_paced() && advice.frame_us - advice.lost_us > 1e6 / spec.hz)
    text += paragraph(fmt::format("The work alone does not fit the {} that {} Hz allows.",
                                  milliseconds(1e6 / spec.hz), spec.hz));
  const CaseResult* way = advice.holds_rate;
  if (way != nullptr && way->spec.is_paced()) {
    text += paragraph(fmt::format("The easiest way to hold that rate is {}.{}", way_text(advice, way->spec),
                                  missed_text(*way)));
  } else if (way != nullptr) {
    text +=
        paragraph(fmt::format("{} can hold that rate, since its frames overlap: flat out it takes {} a "
                              "frame. Each is then shown a frame later. "
                              "Catch: {}. Example: examples/{}",
                              way_text(advice, way->spec), milliseconds(way->frame()->p50),
                              route_named(way->spec.route).drawback, route_named(way->spec.route).example));
  }
  if (advice.frame_us - advice.lost_us < 800 * (spec.cuda_ms + spec.graphics_ms))
    text += paragraph(
        "That is less work than you asked for: the machine may have been busy when it was sized. Ask again.");
  if (!spec.is_loaded())
    text += paragraph(
        "This frame is empty. A real one can rank the ways differently: give --cuda-ms and --graphics-ms.");
  return text;
}

std::string replay_text(const Advice& advice) {
  std::vector<Row> parts{{"part", "watched", "replayed"}};
  for (const Fidelity::Part& part : advice.fidelity.parts)
    parts.push_back({std::string(part.name), milliseconds(part.watched_us), milliseconds(part.replayed_us)});
  std::vector<Row> apis{{"route", "frame", "sharing"}};
  for (const CaseResult* way : advice.on_each_api)
    apis.push_back(
        {way->spec.route, milliseconds(way->frame()->p50), milliseconds(way->overhead_us().value_or(0))});
  return (parts.size() > 1 ? "\nThe watched frame and its replay\n" + table(parts, 1) : "") +
         (apis.size() > 2 ? "\nThis frame on each API\n" + table(apis, 1) : "");
}

std::string losses_text(const Advice& advice) {
  constexpr std::array<std::string_view, 7> places{
      "the gap before CUDA's turn: the true map",
      "the gap before graphics' turn: the true unmap",
      "the gaps between the two sides' turns",
      "a stall inside CUDA's turn, which takes that much longer than your kernels alone",
      "a stall inside graphics' turn, which takes that much longer than your drawing alone",
      "the first frame of a batch waiting for the last to be due",
      "the rest, such as cold caches and seeing the frame's end"};
  if (advice.today->spec.frame) return replay_text(advice);
  if (advice.lost_us < least_told_us) return "";
  if (advice.losses.empty())
    return set_off("The two sides' turns overlap or could not be timed, so the loss cannot be placed.");
  std::string text = "\nWhere it goes\n";
  for (const Loss& loss : advice.losses) {
    if (loss.us >= 5)
      text += fmt::format("  {:>8}  {}\n", milliseconds(loss.us),
                          places.at(static_cast<std::size_t>(loss.place)));
  }
  return advice.today->spec.is_paced() ? text + paragraph(paced_gap_note, 2) : text;
}

/// The examples that show the change, or the page that describes it.
std::string examples_text(const Case& today, const Case& way, const AdvisedChange& change) {
  const RouteInfo& route = route_named(way.route);
  std::vector<std::string> files;
  const auto add = [&files](bool applies, std::string_view file) {
    if (applies) add_once(files, fmt::format("examples/{}", file));
  };
  add(way.route != today.route, route.example);
  add(way.in_flight > today.in_flight,
      route.backend() == "vulkan" ? "vulkan_capture.cu" : "gl_external_ring.cu");
  add(contains(change.codes, "wait-cpu") && !today.waits_on_cpu(),
      route.backend() == "vulkan" ? "vulkan_timeline.cu" : "gl_register.cu");
  add(contains(change.codes, "acquire-ahead"),
      route.backend() == "vulkan" ? "vulkan_swapchain.cpp" : "gl_window.cpp");
  return files.empty() ? "See docs/library.md" : "Example: " + join(files);
}

std::string option_text(const Option& option, const Advice& advice) {
  const Case& way = option.way->spec;
  const AdvisedChange change = describe(option, advice);
  return paragraph(fmt::format("{} saves {}.{}", way_text(advice, way), milliseconds(option.saved_us),
                               missed_text(*option.way)),
                   2) +
         paragraph(fmt::format("How: {}.", change.how), 4) +
         paragraph(fmt::format("Catch: {}.", change.drawback.empty() ? "none" : change.drawback), 4) +
         (change.python.empty() ? paragraph(examples_text(advice.today->spec, way, change), 4)
                                : python_text(change.python, 4));
}

std::string paying_options(const Advice& advice) {
  if (advice.count(Verdict::pays) == 0) return "";
  std::array<std::string, 3> texts;
  for (const Option& option : advice.options) {
    if (option.verdict == Verdict::pays)
      texts.at(static_cast<std::size_t>(option.effort)) += option_text(option, advice);
  }
  const auto nothing_more = [&advice](std::size_t effort) {
    const bool may_pay = std::any_of(advice.options.begin(), advice.options.end(), [&](const Option& option) {
      return option.verdict == Verdict::unclear && option.effort == static_cast<Effort>(effort);
    });
    return may_pay ? "  Too noisy to tell.\n" : "  Nothing more to gain.\n";
  };
  std::string text;
  for (std::size_t i = 0; i < texts.size(); ++i)
    text += fmt::format("\n{}\n{}", effort_names.at(i), texts.at(i).empty() ? nothing_more(i) : texts.at(i));
  return text;
}

std::string other_options(const Advice& advice, Verdict verdict, std::string_view heading) {
  const bool slower = verdict == Verdict::slower;
  std::vector<Row> rows{{"way", slower ? "slower by" : "saves", "latency added"}};
  for (const Option& option : advice.options) {
    if (option.verdict == verdict)
      rows.push_back({way_text(advice, option.way->spec),
                      milliseconds(slower ? -option.saved_us : option.saved_us),
                      milliseconds(option.latency_added_us)});
  }
  return rows.size() == 1 ? "" : fmt::format("\n{}\n{}", heading, table(rows, 1));
}

}  // namespace

std::string python_text(std::string_view code, std::size_t indent) {
  std::string text = paragraph("In Python, after `from interopbench import gl` (docs/python.md):", indent);
  for (const std::string_view line : split(code, '\n'))
    text += fmt::format("{:{}}{}\n", "", indent + 2, line);
  return text;
}

std::string advice_text(const Advice& advice) {
  if (advice.is_unlike_watched()) return today_text(advice) + replay_text(advice);
  return today_text(advice) + losses_text(advice) + paying_options(advice) +
         other_options(advice, Verdict::easier_way_pays, "No better than a simpler change above") +
         other_options(advice, Verdict::costs_latency, "Saves too little for the latency that it adds") +
         other_options(advice, Verdict::unclear, "Too noisy to judge, and may pay") +
         other_options(advice, Verdict::no_difference, "No difference beyond the noise") +
         other_options(advice, Verdict::slower, "Slower than what you have") +
         set_off("This advice holds for this load and pace on this machine. Ask again when they change.");
}

}  // namespace interopbench::harness
