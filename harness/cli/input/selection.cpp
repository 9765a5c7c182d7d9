#include "cli/input/selection.hpp"

#include <unordered_set>

#include "cases/roles.hpp"
#include "catalog/routes.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {

std::vector<Case> select_cases(const Selection& selection, Machine machine) {
  Plan axes = selection.axes;
  axes.erase("route");
  add_values(axes, "route", join(select_routes(selection)));
  std::vector<Case> cases;
  if (selection.depends_on_gpu())
    cases = selection.suite == "full" ? full_suite(machine) : quick_suite(machine);
  if (selection.plan) cases.insert(cases.end(), selection.plan->cases.begin(), selection.plan->cases.end());
  if (cases.empty()) {
    append_product(cases, axes);
  } else {
    std::erase_if(cases, [&axes](const Case& spec) { return !matches(axes, spec); });
  }
  std::unordered_set<std::string> ids;
  std::erase_if(cases, [&ids](const Case& spec) { return !ids.insert(case_id(spec)).second; });
  if (!cases.empty()) return cases;
  if (!selection.has_axes()) {
    throw UsageError(fmt::format("no case is on a {} route: run interopbench itself for the other backends",
                                 selection.backend));
  }
  throw UsageError(
      "no case of the suite or plan has these values. Beside --suite or --plan the axes only filter: leave "
      "that "
      "out to run their product, or see the cases with 'interopbench list'");
}

void warn_of_left_out(const Selection& selection, const std::vector<Case>& cases) {
  std::vector<std::string> sentences = left_out(selection.axes, cases);
  if (selection.plan) {
    sentences.insert(sentences.end(), selection.plan->left_out.begin(), selection.plan->left_out.end());
    const auto elsewhere =
        std::count_if(selection.plan->cases.begin(), selection.plan->cases.end(), [&](const Case& spec) {
          return !selection.backend.empty() && route_named(spec.route).backend() != selection.backend;
        });
    if (elsewhere > 0) {
      sentences.push_back(
          fmt::format("The plan has {} on other backends, which only interopbench itself measures.",
                      counted(static_cast<std::size_t>(elsewhere), "case")));
    }
  }
  for (const std::string& sentence : sentences) print_message(paragraph("warning: " + sentence));
}

Names select_routes(const Selection& selection) {
  Names selected = selection.axes.contains("route") ? Names{} : names_of(routes);
  if (selected.empty()) {
    for (const AxisValue& route : selection.axes.at("route"))
      selected.push_back(route_named(value_text(route)).name);
  }
  const std::string asked = join(selected);
  if (selection.backend.empty()) return selected;
  std::erase_if(selected,
                [&](std::string_view route) { return route_named(route).backend() != selection.backend; });
  if (!selected.empty()) return selected;
  throw UsageError(
      fmt::format("--route: interopbench-{0} has only the {0} routes. Run interopbench itself for {1}",
                  selection.backend, asked));
}

Names likely_routes(const Selection& selection) {
  if (selection.depends_on_gpu()) return select_routes(selection);
  Names used;
  for (const Case& spec : select_cases(selection, {})) add_once(used, route_named(spec.route).name);
  return used;
}

std::vector<Case> candidates_for_today(const Selection& selection) {
  Plan axes = selection.axes;
  for (const auto& [axis, values] : axes) {
    if (values.size() == 1) continue;
    std::vector<std::string> texts;
    for (const AxisValue& value : values) texts.push_back(value_text(value));
    throw UsageError(fmt::format(
        "advise describes one frame, so --{} takes one value, not {}. Use 'run' to compare several",
        axis == "route" ? "today" : axis, quote(join(texts))));
  }
  if (!axes.contains("workload")) add_values(axes, "workload", "produce");
  const WorkloadInfo& workload = workload_named(value_text(axes.at("workload").front()));
  if (!is_whole_frame(workload)) {
    Names choices;
    for (const WorkloadInfo& row : workloads()) {
      if (is_whole_frame(row)) choices.push_back(row.name);
    }
    throw UsageError(fmt::format("--workload: {} does not stand for a whole frame. Choices: {}",
                                 workload.name, join(choices)));
  }
  for (const auto& [axis, values] : axes) {
    if (!axis_named(axis).is_varied_by(workload))
      throw UsageError(fmt::format("the {} workload does not vary --{}: leave it out", workload.name, axis));
  }
  if (allows(axes, "method", std::string(all_methods))) axes.erase("method");  // Each is tried anyway.
  // No route shares d24s8 itself, which is depth's first method.
  const bool needs_copy = workload.name == "depth" && axes.contains("format") &&
                          value_text(axes.at("format").front()) == name(Format::d24s8);
  if (!axes.contains("method")) add_values(axes, "method", workload.methods.at(needs_copy ? 1 : 0));
  std::vector<Case> candidates = select_cases({.axes = axes, .backend = selection.backend}, {});
  if (candidates.size() > 1)
    std::erase_if(candidates, [](const Case& spec) { return !route_named(spec.route).is_for_this_system(); });
  // Nobody's program goes through the host by choice.
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const Case& spec) { return !route_named(spec.route).is_staged(); });
  return candidates;
}

Selection with_single_formats(Selection selection) {
  if (!selection.axes.contains("format")) return selection;
  const AxisValues asked = selection.axes.extract("format").mapped();
  for (const AxisValue& formats : asked)
    add_values(selection.axes, "format", replace_all(value_text(formats), "+", ","));
  return selection;
}

std::vector<Case> select_probes(const Selection& selection) {
  Plan axes = selection.axes;
  if (!axes.contains("resource")) add_values(axes, "resource", "all");
  std::vector<Case> probes;
  for (const std::string_view route : select_routes(selection)) {
    for (const AxisValue& resource : axes.at("resource")) {
      for (const FormatInfo& row : all_formats()) {
        if (!allows(axes, "format", std::string(row.name)) || row.kind == ChannelKind::planar) continue;
        probes.push_back({"", "", std::string(route), std::get<Resource>(resource), row.format});
      }
    }
  }
  if (!probes.empty()) return probes;
  throw UsageError(
      "--format: a planar format is shared plane by plane, so ask for r8,rg8 (nv12) or r16,rg16 (p010)");
}

}  // namespace interopbench::harness
