#include "advice/judge.hpp"
#include "advice/ways.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/measurement.hpp"
#include "cli/output/summary.hpp"
#include "result/exit_status.hpp"
#include "result/frame_json.hpp"
#include "support/terminal.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// A few frames with neither load nor pace show whether a way runs at all.
Round try_briefly(Supervisor& supervisor, Case spec) {
  spec.cuda_ms = spec.graphics_ms = spec.hz = 0;
  return supervisor.perform(RequestKind::verify, spec).round;
}

/// The frame on the route that was asked for, else on its own, or else on each that it could be taken to use.
std::vector<Case> candidates_like(const std::filesystem::path& path, Selection selection) {
  for (const auto& [axis, values] : selection.axes) {
    if (axis != "route" && axis != "hz")
      throw UsageError(fmt::format("--like takes the frame from its file: leave out --{}", axis));
  }
  const auto frame = std::make_shared<const UserFrame>(read_frame(path));
  if (!selection.axes.contains("route") && !frame->route.empty())
    add_values(selection.axes, "route", frame->route);
  const bool shares =
      std::any_of(frame->surfaces.begin(), frame->surfaces.end(), std::mem_fn(&FrameSurface::is_shared));
  std::vector<Case> candidates;
  for (const Case& described : candidates_for_today(selection)) {
    Case& spec = candidates.emplace_back(replay_case(frame, described.route));
    if (selection.axes.contains("hz")) spec.hz = described.hz;
  }
  std::stable_partition(candidates.begin(), candidates.end(),
                        [&](const Case& spec) { return route_named(spec.route).is_staged() != shares; });
  return candidates;
}

/// Replays a watched frame once and prints both times. Where they are far apart, no change is worth
/// measuring.
bool may_be_like_watched(Supervisor& supervisor, const Case& today, const Settings& settings) {
  if (!today.frame->watched) return true;
  CaseResult trial{as_watched(today)};
  add_round(
      trial,
      supervisor.perform(RequestKind::measure, trial.spec, {settings.min_time, settings.max_time, false})
          .round);
  const Fidelity fidelity = fidelity_of(*today.frame->watched, &trial);
  print_message(paragraph("A first try: " + fidelity.sentence()));
  return fidelity.holds(2);
}

std::vector<Case> ways_for(Supervisor& supervisor, const Case& today, const Settings& settings,
                           const Names& routes) {
  if (!today.frame) return ways_to_try(today, routes);
  return replays_to_try(today, may_be_like_watched(supervisor, today, settings) ? routes : Names{});
}

int advise_from(const Options& options, const std::filesystem::path& path) {
  Plan axes = options.selection.axes;
  const std::string route = axes.contains("route") ? value_text(axes.extract("route").mapped().front()) : "";
  if (!axes.empty() || options.like || options.trace || options.rounds || options.min_time ||
      options.max_time)
    throw UsageError("--from measures nothing, so it takes only --today and --out");
  Result result = load_result(path, "judge");
  const auto is_other_replay = [&](const CaseResult& it) {
    return it.spec.frame && case_id(it.spec) == result.today && !route.empty() && it.spec.route != route;
  };
  if (std::any_of(result.cases.begin(), result.cases.end(), is_other_replay))
    throw UsageError(
        "this replay's changes were measured for another route: run 'advise --like' with that --today");
  OutputFiles files(options, result_kind);
  write_advice(result, route);
  print_result(advice_summary(result, route));
  ResultFile(files.result("interopbench"), result).save();
  print_message(files.out->whereabouts("result") + "\n");
  return advice_status(result);
}

}  // namespace

int advise_command(const Options& options, const Installation& installation) {
  if (options.from) return advise_from(options, *options.from);
  const std::vector<Case> candidates = options.like ? candidates_like(*options.like, options.selection)
                                                    : candidates_for_today(options.selection);
  OutputFiles files(options, result_kind);
  const Settings settings = with_options(advice_settings, options);
  const Names own_routes = select_routes({.backend = options.selection.backend});
  Supervisor supervisor(installation, settings.timeout);
  find_gpu(options, files, supervisor, settings, select_routes(options.selection));

  std::vector<Status> failures;
  std::vector<std::string> reasons;
  for (const Case& today : candidates) {
    const Round trial = try_briefly(supervisor, today);
    if (trial.status != Status::ok) {
      failures.push_back(trial.status);
      if (contains(reasons, trial.reason)) continue;
      reasons.push_back(trial.reason);
      print_message(paragraph(fmt::format("This frame does not run on {} ({}): {}", today.route,
                                          name(trial.status), trial.reason)));
      continue;
    }
    Result result = begin_result(options.recorded, settings, supervisor.system());
    result.today = case_id(today);
    for (const Case& way : ways_for(supervisor, today, settings, own_routes)) result.cases.push_back({way});
    const int status = measure_and_report(options, files, supervisor, result);
    return exit_status(failures) == exit_case_failed ? exit_case_failed : status;
  }
  print_message(
      "There is no advice, since there is nothing to compare with. Describe the frame as it runs today.\n");
  record_failed_start(options, files, supervisor, settings, join(reasons, "; "));
  return exit_status(failures);
}

}  // namespace interopbench::harness
