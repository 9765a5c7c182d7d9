#include "advice/changes.hpp"

#include <cmath>

#include "catalog/rewrites.hpp"

namespace interopbench::harness {
namespace {

std::string percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, std::abs(share) < 0.1 ? 1 : 0);
}

/// "a, b and c".
std::string listed(std::vector<std::string> items) {
  if (items.size() < 2) return join(items);
  const std::string last = std::move(items.back());
  items.pop_back();
  return join(items) + " and " + last;
}

/// Whether it changes the order and the wait, each of which was tried alone and saved nothing.
bool pays_only_together(const Option& option, const Advice& advice) {
  const auto saves_nothing = [&](const Case& spec) {
    return std::any_of(advice.options.begin(), advice.options.end(), [&](const Option& other) {
      return other.way->spec == spec &&
             (other.verdict == Verdict::no_difference || other.verdict == Verdict::slower);
    });
  };
  Case reordered = option.way->spec;
  Case waiting = option.way->spec;
  reordered.wait = advice.today->spec.wait;
  waiting.acquire = advice.today->spec.acquire;
  return saves_nothing(reordered) && saves_nothing(waiting);
}

/// The same for a replay: without two of its rewrites, neither of them alone saves anything.
bool has_pair_that_pays_only_together(const Option& option, const Advice& advice) {
  const auto without = [&](std::string_view one, std::string_view other) -> const CaseResult* {
    Names rest = rewrites_in(option.way->spec.method);
    std::erase_if(rest, [&](std::string_view name) { return name == one || name == other; });
    Case spec = option.way->spec;
    spec.method = method_of(rest);
    const auto found = std::find_if(advice.options.begin(), advice.options.end(),
                                    [&](const Option& it) { return it.way->spec == spec; });
    return found != advice.options.end() ? found->way : (spec == advice.today->spec ? advice.today : nullptr);
  };
  const Names names = rewrites_in(option.way->spec.method);
  if (names.size() < 2) return false;
  const std::string_view first = names[names.size() - 2];
  const std::array ways{without(first, names.back()), without(first, ""), without(names.back(), "")};
  return !contains(ways, nullptr) && !beats(*ways[1], *ways[0]) && !beats(*ways[2], *ways[0]);
}

/// Empty where the GPU limits a replayed frame.
std::string limit_sentence(const Case& today) {
  const UserFrame& frame = *today.frame;
  if (today.is_paced())
    return fmt::format("The frames are paced at {} Hz, so a saving is latency and headroom, not frame rate.",
                       today.hz);
  if (frame.watched && frame.hz == 0 ? frame.watched->limit == "gpu"
                                     : frame.idle_ms(false) < 0.15 * today.work_ms())
    return "";
  if (frame.waits())
    return "The program's own time limits the frame, so a saving shortens only the part in which it waits "
           "for the GPU.";
  return "The program's own time limits the frame, and it never waits for the GPU, so a saving is latency "
         "and "
         "headroom, not frame rate. --hz measures that.";
}

std::string cost_sentence(const Advice& advice) {
  const CaseResult& today = *advice.today;
  const Case& spec = today.spec;
  const std::string subject =
      fmt::format("On {}{}{}, {}", route_label(*advice.environment, spec.route),
                  today.outcome.other_device.empty() ? "" : " across devices",
                  spec == untuned(spec) ? "" : fmt::format(" ({})", approach_text(spec)),
                  route_named(spec.route).is_staged() ? "going through the host" : "sharing");
  const double missed = today.outcome.missed_frames.value_or(0);
  const std::string late = missed > 0 ? fmt::format(", and {} of frames are late", percent(missed)) : "";
  if (advice.lost_us <= 0) return fmt::format("{} costs nothing{}.", subject, late);
  const std::string share =
      spec.is_loaded() ? fmt::format("{} of this {} frame", percent(advice.lost_us / advice.frame_us),
                                     milliseconds(advice.frame_us))
                       : fmt::format("{} of a frame at 60 Hz and {} at 144 Hz",
                                     percent(advice.lost_us * 60e-6), percent(advice.lost_us * 144e-6));
  return fmt::format("{} costs {} a frame, which is {}{}.", subject, milliseconds(advice.lost_us), share,
                     late);
}

std::string cause_sentence(const Advice& advice) {
  const CaseResult& today = *advice.today;
  const RouteInfo& route = route_named(today.spec.route);
  if (today.spec.frame) return advice.was_watched() ? advice.fidelity.sentence() : "";
  if (advice.lost_us <= 0)
    return "The frame takes no longer than its two sides do alone, since they run at once.";
  if (route.is_staged())
    return "This route shares nothing: it copies the data through the host's memory in every frame.";
  if (route.runs_in_queue())
    return "This route has no hand-off, and what remains is recording and submitting the commands.";
  if (advice.lost_us < least_told_us) return "That is too little to place.";
  const double gaps_us =
      today.median_us("to_cuda_us") + today.median_us("to_graphics_us") + today.median_us("gaps_us");
  if (gaps_us == 0)
    return "The run did not time this frame's two turns apart, so it cannot say where the time goes.";
  std::string text =
      fmt::format("The GPU spends {} passing from graphics to CUDA and back", milliseconds(gaps_us));
  for (const auto& [side, whose] : {std::pair(Side::cuda, "CUDA's"), {Side::graphics, "graphics'"}}) {
    if (today.stall_us(side) > 0)
      text += fmt::format(", and {} turn stalls for {}", whose, milliseconds(today.stall_us(side)));
  }
  return text + ".";
}

std::string change_and_saving(const Option& option, const Advice& advice) {
  const Case& today = advice.today->spec;
  const auto work_us = [](const CaseResult& way) { return way.frame()->p50 - way.overhead_us().value_or(0); };
  const double own_us = option.way->spec.method == today.method || today.frame
                            ? 0
                            : work_us(*advice.today) - work_us(*option.way);
  return fmt::format("{}, which saves {}{}{}", describe(option, advice).how, milliseconds(option.saved_us),
                     own_us < least_told_us
                         ? ""
                         : fmt::format(" ({} of it the old method's own work)", milliseconds(own_us)),
                     option.latency_added_us < least_told_us
                         ? ""
                         : fmt::format(" and adds {} of latency", milliseconds(option.latency_added_us)));
}

/// The cheapest change must not hide one on its API that saves over twice as much.
std::string larger_change_sentence(const Advice& advice) {
  const Option* cheapest = advice.recommended();
  if (cheapest == nullptr) return "";
  const auto api_of = [](const Option& option) { return route_named(option.way->spec.route).backend(); };
  const Option* largest = cheapest;
  for (const Option& option : advice.options) {
    if (advice.is_safe(option) && api_of(option) == api_of(*cheapest) && option.saved_us > largest->saved_us)
      largest = &option;
  }
  if (largest->saved_us <= 2 * cheapest->saved_us) return "";
  return fmt::format("It takes more work to {}.", change_and_saving(*largest, advice));
}

std::string remedy_sentence(const Advice& advice) {
  const Case& today = advice.today->spec;
  if (const Option* best = advice.recommended())
    return fmt::format("The cheapest change that pays is to {}.", change_and_saving(*best, advice));
  if (advice.options.empty())
    return "This run has no other way to run that frame, so it cannot say what would pay.";
  if (advice.count(Verdict::unclear) > 0)
    return "This run is too noisy to tell whether an ordinary change pays. Close other programs, or raise "
           "--rounds, and ask again.";
  for (const Option& option : advice.options) {
    if (option.verdict != Verdict::pays || !option.is_untried_at_home ||
        !may_lead(*advice.environment, option.way->spec))
      continue;
    return fmt::format("{} pays, but this run did not try the same on {}: measure that first.",
                       option.way->spec.route + " " + approach_text(option.way->spec), today.route);
  }
  return advice.count(Verdict::pays) > 0
             ? "No ordinary change that was measured pays on this frame; those with a catch are listed below."
             : "Keep what you have: no other way that ran here pays on this frame.";
}

}  // namespace

std::string milliseconds(double us) { return fmt::format("{:.2f} ms", std::round(us / 10) / 100 + 0.0); }

AdvisedChange describe(const Option& option, const Advice& advice) {
  const Case& today = advice.today->spec;
  const Case& way = option.way->spec;
  const RouteInfo& route = route_named(way.route);
  std::vector<std::string> codes;
  std::vector<std::string> steps;
  std::vector<std::string> catches;
  const bool is_python = way.frame && way.frame->python;
  Names python;
  const auto add = [&](std::string_view code, std::string step, std::string_view drawback = {}) {
    add_once(codes, code);
    steps.push_back(std::move(step));
    if (!drawback.empty()) catches.emplace_back(drawback);
  };
  if (option.is_untried_at_home)
    catches.push_back("the move alone saves nothing, so first try the rest on " + today.route);
  if (way.route != today.route) {
    const bool starts_sharing = route_named(today.route).is_staged() && !route.is_staged();
    add(starts_sharing ? "share" : "route",
        (route.is_staged() ? "copy through " : "share through ") + way.route, route.drawback);
  }
  for (const std::string_view name : way.frame ? rewrites_in(way.method) : Names{}) {
    const Rewrite& change = row_named(rewrites(), name);
    if (!contains(codes, change.code)) {
      add(change.code, std::string(change.how), change.drawback);
    } else {
      catches.emplace_back(change.drawback);
    }
    if (is_python && way.route == "gl/register") python.push_back(change.python);
  }
  if (is_python && python.empty())
    python.emplace_back("# interopbench's binding has no such way, so this needs C++");
  if (way.frame && reorders_drawing(*way.frame, way.method))
    catches.emplace_back(
        "the drawing just before the acquire must move with it, so it cannot depend on those kernels");
  if (way.frame && way.frame->watched && way.frame->watched->graphics_is_bound)
    catches.emplace_back("the saving rests on a time for graphics that is only an upper bound");
  if (way.method != today.method && !way.frame)
    add("method", fmt::format("use the method {} in place of {}", way.method, today.method),
        "the code that touches the surface changes");
  if (way.in_flight != today.in_flight && way.in_flight == 1) add("ring", "drop the ring");
  if (way.in_flight != today.in_flight && way.in_flight > 1) {
    add("ring", fmt::format("go round a ring of {} sets of surfaces", way.in_flight),
        route.sharing == Sharing::async_compute
            ? "the ring takes more memory, and a desktop GPU overlaps the two sides less"
            : "the ring takes more memory, and turns into a loss when the frame's work grows");
  }
  if (way.batch != today.batch && way.batch == 1) add("batch", "hand over each frame on its own");
  if (way.batch != today.batch && way.batch > 1)
    add("batch", fmt::format("hand over {} frames at a time", way.batch),
        "each frame waits for the rest of its batch");
  if (way.staging != today.staging && route.is_staged()) {
    add("method", way.is_pageable() ? "copy through ordinary memory, with calls that block"
                                    : "copy through page-locked memory, with calls that do not block");
  }
  if (way.access != today.access)
    add("method",
        "give CUDA the access flags " + (way.access.empty() ? "that are true of the frame" : way.access));
  if (way.acquire != today.acquire && way.acquires_ahead())
    add("acquire-ahead", "acquire the next frame's surfaces when this frame has been shown",
        "graphics cannot touch those surfaces between frames without a hand-off");
  if (way.acquire != today.acquire && !way.acquires_ahead())
    add(way.acquires_late() ? "method" : "acquire-early",
        way.acquires_late() ? "acquire after CUDA's own work"
                            : "acquire just before the frame's first kernel");
  if (way.wait != today.wait && !way.waits_on_cpu()) add("wait-cpu", "stop waiting for CUDA on the CPU");
  if (way.wait != today.wait && way.waits_on_cpu()) {
    add("wait-cpu", "call cudaStreamSynchronize just before handing back",
        "that thread does nothing else while the kernels run, and the wait slows a frame that does not "
        "stall");
  }
  if (contains(codes, "acquire-ahead") || (contains(codes, "wait-cpu") && !today.waits_on_cpu()))
    catches.emplace_back("another process that draws, such as a compositor, can turn the saving into a loss");
  if (way.frame ? has_pair_that_pays_only_together(option, advice) : pays_only_together(option, advice))
    steps.back() += steps.size() > 2 ? " (of the last two, neither pays alone)" : " (neither pays alone)";
  if (option.latency_added_us >= least_told_us && way.batch == 1)
    catches.push_back(fmt::format("it adds {} of latency", milliseconds(option.latency_added_us)));
  return {case_id(way),
          codes,
          std::string(effort_names.at(static_cast<std::size_t>(option.effort))),
          listed(steps),
          std::round(option.saved_us),
          std::round(option.latency_added_us) + 0.0,
          join(catches, "; "),
          join(python, "\n")};
}

std::string caution(const Advice& advice) {
  std::string disturbed = advice.today->outcome.disturbed;
  for (const Option& option : advice.options) {
    if (disturbed.empty()) disturbed = option.way->outcome.disturbed;
  }
  if (disturbed.empty()) return "";
  return fmt::format(
      "Caution: {}. Any saving that is given stands clear of that noise, but all these times may differ on a "
      "quiet machine.",
      disturbance_text(disturbed));
}

AdviceRecord record_of(const Advice& advice) {
  AdviceRecord record{case_id(advice.today->spec),
                      advice.frame_us,
                      advice.lost_us,
                      {cost_sentence(advice), cause_sentence(advice), remedy_sentence(advice),
                       larger_change_sentence(advice)},
                      advice.is_too_noisy() ? "too noisy" : "",
                      {},
                      ""};
  if (const auto& frame = advice.today->spec.frame) {
    record.watched_frame_us = frame->watched ? std::round(1000 * frame->watched->busy_ms) : 0;
    record.summary.push_back(limit_sentence(advice.today->spec));
  }
  if (advice.was_watched() && advice.options.empty() && advice.environment->compute == "cuda")
    record.withheld = "no change was measured";
  if (advice.is_unlike_watched()) {
    record.withheld = "the replay is unlike the watched frame";
    record.summary = {"There is no advice, since " + record.withheld + ".", advice.fidelity.sentence(),
                      "Advise on the machine that you watched on, with no other program running. Or edit the "
                      "frame's steps."};
  }
  record.summary.push_back(caution(advice));
  std::erase(record.summary, "");
  for (const CaseResult* way : advice.on_each_api) record.on_each_api.push_back(case_id(way->spec));
  for (const Option& option : advice.options) {
    if (option.verdict == Verdict::pays) record.changes.push_back(describe(option, advice));
  }
  if (const Option* best = advice.recommended()) record.recommended = case_id(best->way->spec);
  return record;
}

}  // namespace interopbench::harness
