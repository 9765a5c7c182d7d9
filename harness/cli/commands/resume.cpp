#include "cli/commands/resume.hpp"

#include "catalog/routes.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// Opens each backend as the earlier run first did, to see which adapter it gets now.
void add_present_adapters(Supervisor& supervisor, const Result& earlier, Environment& environment) {
  for (const RouteInfo& route : routes) {
    const auto ran =
        std::find_if(earlier.cases.begin(), earlier.cases.end(), [&route](const CaseResult& record) {
          return record.ok() && record.was_tried() && record.spec.route == route.name;
        });
    if (ran == earlier.cases.end() || environment.backends.contains(route.backend())) continue;
    const ExplainedReply answer = supervisor.perform(RequestKind::verify, ran->spec);
    // Going on would turn its finished cases into unavailable ones.
    const std::string gone = "none: " + answer.round.reason;
    if (answer.round.status == Status::unavailable)
      add_adapter(environment, route.backend(), {gone, "", "", "", {}, {}});
    if (answer.adapter) add_adapter(environment, route.backend(), *answer.adapter);
  }
  supervisor.dismiss_worker();
}

}  // namespace

void check_own_backend(const Result& earlier, std::string_view backend) {
  for (const CaseResult& record : earlier.cases) {
    if (backend.empty() || route_named(record.spec.route).backend() == backend) continue;
    throw UsageError(fmt::format("--resume: the file has cases on {}. Resume it with interopbench itself",
                                 record.spec.route));
  }
}

Result continued(Result earlier, Result now, Supervisor& supervisor, const std::string& file_name) {
  for (CaseResult& record : earlier.cases) reopen(record);
  add_present_adapters(supervisor, earlier, now.environment);
  std::vector<std::string> changes = differences(earlier.environment, now.environment);
  if (earlier.tool != now.tool) {
    changes.push_back(fmt::format("interopbench: {} {}, now {} {}", earlier.tool.version, earlier.tool.commit,
                                  now.tool.version, now.tool.commit));
  }
  if (earlier.settings.min_time != now.settings.min_time ||
      earlier.settings.max_time != now.settings.max_time) {
    changes.push_back(fmt::format("--min-time and --max-time: {} and {}, now {} and {}",
                                  earlier.settings.min_time, earlier.settings.max_time, now.settings.min_time,
                                  now.settings.max_time));
  }
  if (!changes.empty()) {
    throw UsageError(fmt::format(
        "cannot resume {}: it is from another environment. Measure afresh, with another --out.\n  {}",
        file_name, join(changes, "\n  ")));
  }
  earlier.settings = now.settings;
  earlier.complete = false;
  for (const std::string& warning : now.environment.warnings) add_once(earlier.environment.warnings, warning);
  return earlier;
}

}  // namespace interopbench::harness
