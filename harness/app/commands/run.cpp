#include <unordered_set>

#include "app/commands/commands.hpp"
#include "app/commands/measurement.hpp"
#include "app/commands/resume.hpp"
#include "app/result/result_file.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

void add_cases(Result& result, const std::vector<Case>& specs) {
  std::unordered_set<std::string> ids;
  for (const CaseResult& record : result.cases) ids.insert(case_id(record.spec));
  for (const Case& spec : specs) {
    if (!ids.contains(case_id(spec))) result.cases.push_back({spec});
  }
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
  std::optional<Result> earlier;
  if (options.resume) earlier = load_result(*options.out);
  if (earlier) check_own_backend(*earlier, selection.backend);
  check_output_files(options);
  const Settings settings = with_options(earlier ? earlier->settings : Settings{}, options);

  Supervisor supervisor(installation, settings.timeout);
  supervisor.find_gpu(settings.device, used_routes);
  Result result = begin_result(options.recorded, settings, supervisor.system());
  if (earlier) result = continued(std::move(*earlier), result, supervisor, platform::to_text(*options.out));
  if (!options.resume || !selection.is_default()) {
    add_cases(result, select_cases(selection, supervisor.machine()));
  }
  if (options.in_process) prepare_in_process(result);
  return measure_and_report(options, supervisor, result);
}

}  // namespace interopbench::harness
