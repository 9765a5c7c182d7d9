#include <unordered_set>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/commands/measurement.hpp"
#include "cli/commands/resume.hpp"
#include "result/result_file.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// Returns whether any was new.
bool add_cases(Result& result, const std::vector<Case>& specs) {
  std::unordered_set<std::string> ids;
  for (const CaseResult& record : result.cases) ids.insert(case_id(record.spec));
  const auto frame = result.frame();
  for (Case spec : specs) {
    if (frame && spec.frame && spec.frame->digest() != frame->digest())
      throw UsageError("a result holds one frame, and the plan replays another: give it its own --out");
    if (frame && spec.frame) spec.frame = frame;
    if (!ids.contains(case_id(spec))) result.cases.push_back({spec});
  }
  return result.cases.size() > ids.size();
}

void prepare_in_process(Result& result) {
  const auto has_window = [](const CaseResult& record) { return record.spec.window; };
  if (std::any_of(result.cases.begin(), result.cases.end(), has_window) &&
      !std::all_of(result.cases.begin(), result.cases.end(), has_window))
    throw UsageError(
        "--in-process: cases with a window and without one cannot share a process. Run them apart");
  add_once(
      result.environment.warnings,
      "The cases ran with --in-process, so the intervals do not cover the spread between processes, and a "
      "profiler may have slowed them.");
}

}  // namespace

int run_command(const Options& options, const Installation& installation) {
  const Selection& selection = options.selection;
  const Names used_routes = likely_routes(selection);
  OutputFiles files(options, result_kind);
  // Read under the lock, after any other run's last save.
  std::optional<Result> earlier;
  if (options.resume) earlier = load_result(*options.out);
  if (earlier) check_own_backend(*earlier, selection.backend);
  const Settings planned = selection.plan ? selection.plan->settings.value_or(Settings{}) : Settings{};
  Settings settings = with_options(earlier ? earlier->settings : planned, options);

  Supervisor supervisor(installation, settings.timeout);
  const bool device_is_the_plans = !options.device && !earlier && settings.device != 0;
  if (device_is_the_plans) {
    // The result that is the plan may be from another machine.
    find_gpu(options, files, supervisor, {}, used_routes);
    if (settings.device >= supervisor.system().cuda.devices.size()) {
      print_message(fmt::format("warning: the plan is from CUDA device {}, which this machine lacks.\n",
                                std::exchange(settings.device, 0)));
    }
  }
  find_gpu(options, files, supervisor, settings, used_routes);
  const Result now = begin_result(options.recorded, settings, supervisor.system());
  Result result =
      earlier ? continued(std::move(*earlier), now, supervisor, platform::to_text(*options.out)) : now;
  if (!options.resume || !selection.is_default()) {
    const std::vector<Case> cases = select_cases(selection, supervisor.machine());
    warn_of_left_out(selection, cases);
    if (add_cases(result, cases) && options.resume) {
      result.resumed_from.push_back(
          {std::exchange(result.command, now.command), std::exchange(result.started, now.started)});
    }
  }
  if (options.in_process) prepare_in_process(result);
  return measure_and_report(options, files, supervisor, result);
}

}  // namespace interopbench::harness
