#include "advice/advice_text.hpp"

#include <cmath>

#include "advice/advice.hpp"
#include "cli/output/summary.hpp"
#include "support/terminal.hpp"

namespace interopbench::harness {
namespace {

std::string ms(double us) { return fmt::format("{:.2f} ms", std::round(us / 10) / 100 + 0.0); }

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
  std::string text = set_off(fmt::format("Your frame: {}.", frame_text(spec)));
  const std::string loss = advice.lost_us > 0
                               ? fmt::format("You lose {} a frame, {:.0f}% of it.", ms(advice.lost_us),
                                             100 * advice.lost_us / advice.frame_us)
                               : "You lose nothing.";
  text += paragraph(fmt::format("Today, on {}, it takes {}, and the two sides alone take {}. {}{}",
                                way_text(advice, spec), ms(advice.frame_us),
                                ms(advice.frame_us - advice.lost_us), loss, missed_text(*advice.today)));
  if (spec.is_paced() && advice.frame_us - advice.lost_us > 1e6 / spec.hz)
    text += paragraph(
        fmt::format("The work alone does not fit the {} that {} Hz allows.", ms(1e6 / spec.hz), spec.hz));
  if (const CaseResult* way = advice.holds_rate) {
    text +=
        paragraph(fmt::format("{} can hold that rate, since its frames overlap: flat out it takes {} a "
                              "frame. Each is then shown a frame later. "
                              "Catch: {}. Example: examples/{}",
                              way_text(advice, way->spec), ms(way->frame()->p50),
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

std::string caution(const Advice& advice) {
  std::string disturbed = advice.today->outcome.disturbed;
  for (const Option& option : advice.options) {
    if (disturbed.empty()) disturbed = option.way->outcome.disturbed;
  }
  if (disturbed.empty()) return "";
  return set_off(
      fmt::format("Caution: {}. The savings below stand clear of that noise, but all these times may "
                  "differ on a quiet machine.",
                  disturbance_text(disturbed)));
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
  // A smaller loss is within what the timestamps themselves take.
  if (advice.lost_us < 50) return "";
  if (advice.losses.empty())
    return set_off("The two sides' turns overlap or could not be timed, so the loss cannot be placed.");
  std::string text = "\nWhere it goes\n";
  for (const Loss& loss : advice.losses) {
    if (loss.us >= 5)
      text += fmt::format("  {:>8}  {}\n", ms(loss.us), places.at(static_cast<std::size_t>(loss.place)));
  }
  return advice.today->spec.is_paced() ? text + paragraph(paced_gap_note, 2) : text;
}

struct Change {
  std::vector<std::string> steps;
  std::vector<std::string> catches;
};

Change change_between(const Case& today, const Case& way) {
  Change change;
  const auto add = [&change](bool applies, std::string step, std::string_view drawback = {}) {
    if (applies) change.steps.push_back(std::move(step));
    if (applies && !drawback.empty()) change.catches.emplace_back(drawback);
  };
  add(way.route != today.route, "share through " + way.route, route_named(way.route).drawback);
  add(way.method != today.method, fmt::format("use the method {} in place of {}", way.method, today.method),
      "the code that touches the surface changes");
  add(way.in_flight != today.in_flight && way.in_flight > 1,
      fmt::format("go round a ring of {} sets of surfaces", way.in_flight),
      route_named(way.route).sharing == Sharing::async_compute
          ? "it takes that much more memory, and a desktop GPU overlaps the two sides less"
          : "it takes that much more memory, and turns into a loss when the frame's work grows");
  add(way.in_flight != today.in_flight && way.in_flight == 1, "drop the ring");
  add(way.batch != today.batch && way.batch > 1, fmt::format("hand over {} frames at a time", way.batch),
      "each frame waits for the rest of its batch");
  add(way.batch != today.batch && way.batch == 1, "hand over each frame on its own");
  add(way.staging != today.staging && way.route == today.route,
      "copy through page-locked memory, with calls that do not block");
  add(way.access != today.access, "give CUDA the access flags that are true of the frame");
  add(way.wait != today.wait && way.waits_on_cpu(),
      "call cudaStreamSynchronize just before handing back (--wait cpu)",
      "that thread does nothing else while the kernels run");
  add(way.wait != today.wait && !way.waits_on_cpu(), "do not make the CPU wait for CUDA before handing back");
  return change;
}

/// The examples that show the change, or the page that describes it.
std::string examples_text(const Case& today, const Case& way) {
  const RouteInfo& route = route_named(way.route);
  std::vector<std::string> files;
  const auto add = [&files](bool applies, std::string_view file) {
    if (applies) add_once(files, fmt::format("examples/{}", file));
  };
  add(way.route != today.route, route.example);
  add(way.in_flight > today.in_flight,
      route.backend() == "vulkan" ? "vulkan_capture.cu" : "gl_external_ring.cu");
  add(way.waits_on_cpu() && !today.waits_on_cpu(),
      route.backend() == "vulkan" ? "vulkan_timeline.cu" : "gl_register.cu");
  return files.empty() ? "See docs/library.md" : "Example: " + join(files);
}

std::string option_text(const Option& option, const Advice& advice) {
  const Case& way = option.way->spec;
  const Change change = change_between(advice.today->spec, way);
  const std::string latency = option.latency_added_us < 5 ? "no" : ms(option.latency_added_us) + " of";
  return paragraph(fmt::format("{} saves {} and adds {} latency.{}", way_text(advice, way),
                               ms(option.saved_us), latency, missed_text(*option.way)),
                   2) +
         paragraph(fmt::format("How: {}.", join(change.steps, "; ")), 4) +
         paragraph(fmt::format("Catch: {}.", change.catches.empty() ? "none" : join(change.catches, "; ")),
                   4) +
         paragraph(examples_text(advice.today->spec, way), 4);
}

std::string paying_options(const Advice& advice) {
  constexpr std::array<std::string_view, 3> efforts{"One line", "Other sharing, same API", "Another API"};
  std::array<std::string, 3> texts;
  for (const Option& option : advice.options) {
    if (option.verdict == Verdict::pays)
      texts.at(static_cast<std::size_t>(option.effort)) += option_text(option, advice);
  }
  if (advice.is_too_noisy()) {
    return set_off(
        "This machine is too noisy to tell whether any change pays. Close other programs, or raise --rounds, "
        "and ask again.");
  }
  if (advice.count(Verdict::pays) == 0)
    return set_off("Keep what you have: no other way that ran here pays on this frame.");
  const auto nothing_more = [&advice](std::size_t effort) {
    const bool may_pay = std::any_of(advice.options.begin(), advice.options.end(), [&](const Option& option) {
      return option.verdict == Verdict::unclear && option.effort == static_cast<Effort>(effort);
    });
    return may_pay ? "  Too noisy to tell.\n" : "  Nothing more to gain.\n";
  };
  std::string text;
  for (std::size_t i = 0; i < texts.size(); ++i)
    text += fmt::format("\n{}\n{}", efforts.at(i), texts.at(i).empty() ? nothing_more(i) : texts.at(i));
  return text;
}

std::string other_options(const Advice& advice, Verdict verdict, std::string_view heading) {
  const bool slower = verdict == Verdict::slower;
  std::vector<Row> rows{{"way", slower ? "slower by" : "saves", "latency added"}};
  for (const Option& option : advice.options) {
    if (option.verdict == verdict)
      rows.push_back({way_text(advice, option.way->spec), ms(slower ? -option.saved_us : option.saved_us),
                      ms(option.latency_added_us)});
  }
  return rows.size() == 1 ? "" : fmt::format("\n{}\n{}", heading, table(rows, 1));
}

}  // namespace

std::string advice_text(const Result& result) {
  const std::optional<Advice> advice = advise(result);
  if (!advice || result.environment.compute == "stand-in")
    return summary(result) + set_off("There is no advice, since today's way has no time to compare with.");
  return environment_banner(result.environment) + today_text(*advice) + caution(*advice) +
         losses_text(*advice) + context_switches(result) + paying_options(*advice) +
         other_options(*advice, Verdict::easier_way_pays, "No better than a simpler change above") +
         other_options(*advice, Verdict::costs_latency, "Saves too little for the latency that it adds") +
         other_options(*advice, Verdict::unclear, "Too noisy to judge, and may pay") +
         other_options(*advice, Verdict::no_difference, "No difference beyond the noise") +
         other_options(*advice, Verdict::slower, "Slower than what you have") +
         set_off("This advice holds for this load and pace on this machine. Ask again when they change.") +
         problems_and_totals(result);
}

}  // namespace interopbench::harness
