#include "app/input/axes.hpp"

#include <fmt/core.h>

#include <bit>

#include "app/input/usage_error.hpp"
#include "app/text.hpp"
#include "measure/catalog.hpp"

namespace interopbench::harness {
namespace {

constexpr auto max_levels = static_cast<std::uint32_t>(std::bit_width(max_side));
constexpr std::uint32_t cube_faces = 6;

/// The empty access of a Case, which needs a name to stand in a list beside the others.
constexpr std::string_view default_access = "default";

std::string_view parse_access(std::string_view typed) {
  Names choices{default_access};
  for (const std::string_view access : access_names) choices.push_back(access);
  const std::string_view access = parse_name("access", typed, choices);
  return access == default_access ? "" : access;
}

Names every_name(std::string_view axis) {
  if (axis == "workload") return workload_names();
  if (axis == "route") return route_names();
  if (axis == "resource") return resource_names();
  if (axis == "format") return format_names();
  return {};
}

void add_value(Axes& axes, std::string_view axis, std::string_view typed) {
  if (axis == "workload") add_once(axes.workloads, parse_name(axis, typed, workload_names()));
  if (axis == "method") add_once(axes.methods, parse_name(axis, typed, method_names()));
  if (axis == "route") {
    for (const std::string_view route : parse_routes(typed)) add_once(axes.routes, route);
  }
  if (axis == "resource") add_once(axes.resources, parse_resource(typed));
  if (axis == "format") add_once(axes.formats, parse_format(typed));
  // Numbers are not searched for repeats here, since their lists can be long.
  if (axis == "size") axes.sizes.push_back(parse_size(typed));
  if (axis == "count") axes.counts.push_back(parse_number(typed, 1, max_surfaces));
  if (axis == "in-flight") axes.in_flights.push_back(parse_number(typed, 1, max_surfaces));
  if (axis == "batch") axes.batches.push_back(parse_number(typed, 1, max_surfaces));
  if (axis == "access") add_once(axes.accesses, parse_access(typed));
  if (axis == "direction") add_once(axes.directions, parse_name(axis, typed, direction_names));
  if (axis == "region") add_once(axes.regions, parse_name(axis, typed, region_names));
  if (axis == "levels") axes.levels.push_back(parse_number(typed, 1, max_levels));
  if (axis == "window") add_once(axes.windows, parse_switch(typed));
}

Extent size_for(Resource resource, Extent size) {
  if (resource == Resource::cube && size.depth == 1) size.depth = cube_faces;
  return size;
}

void check_methods(const Names& methods, const Names& selected) {
  for (const std::string_view method : methods) {
    Names owners;
    Names choices;
    for (const WorkloadInfo& workload : workloads()) {
      if (contains(workload.methods, method)) owners.push_back(workload.name);
      if (!contains(selected, workload.name)) continue;
      for (const std::string_view choice : workload.methods) add_once(choices, choice);
    }
    if (contains(choices, method)) continue;
    throw UsageError(fmt::format("the method '{}' belongs to the workload {}, not to {}. Choices: {}", method,
                                 join(owners, " or "), join(selected, " or "), join(choices)));
  }
}

/// Replaces each case by one for each value; no values leave the cases as they are.
template <class Values, class Field>
void multiply(std::vector<Case>& cases, const Values& values, Field Case::* field) {
  if (values.empty()) return;
  std::vector<Case> product;
  product.reserve(cases.size() * values.size());
  for (const Case& spec : cases) {
    for (const auto& value : values) product.emplace_back(spec).*field = value;
  }
  cases = std::move(product);
}

/// The axes as they apply to one workload.
Axes narrowed(Axes axes, const WorkloadInfo& workload) {
  if (axes.methods.empty()) axes.methods = workload.methods;
  std::erase_if(axes.methods, [&](std::string_view method) { return !contains(workload.methods, method); });
  if (axes.routes.empty()) axes.routes = route_names();
  if (!workload.takes.direction_and_region) axes.directions = axes.regions = {};
  if (!workload.takes.window) axes.windows.clear();
  return axes;
}

/// In floating point, which cannot overflow here.
double product_size(const Axes& axes) {
  auto size = static_cast<double>(axes.methods.size());
  for (const std::size_t length :
       {axes.routes.size(), axes.resources.size(), axes.formats.size(), axes.sizes.size(), axes.counts.size(),
        axes.in_flights.size(), axes.batches.size(), axes.accesses.size(), axes.directions.size(),
        axes.regions.size(), axes.levels.size(), axes.windows.size()}) {
    size *= static_cast<double>(std::max<std::size_t>(length, 1));
  }
  return size;
}

std::vector<Case> product(const Axes& axes, const WorkloadInfo& workload) {
  std::vector<Case> cases;
  // Routes come first, so that a worker opens each once.
  for (const std::string_view route : axes.routes) {
    for (const std::string_view method : axes.methods) cases.push_back(default_case(workload, method, route));
  }
  multiply(cases, axes.resources, &Case::resource);
  if (!axes.resources.empty()) {
    for (Case& spec : cases) spec.size = default_size(workload, spec.resource);
  }
  multiply(cases, axes.formats, &Case::format);
  multiply(cases, axes.sizes, &Case::size);
  multiply(cases, axes.counts, &Case::count);
  multiply(cases, axes.in_flights, &Case::in_flight);
  multiply(cases, axes.batches, &Case::batch);
  multiply(cases, axes.accesses, &Case::access);
  multiply(cases, axes.directions, &Case::direction);
  multiply(cases, axes.regions, &Case::region);
  multiply(cases, axes.levels, &Case::levels);
  multiply(cases, axes.windows, &Case::window);
  for (Case& spec : cases) {
    spec.size = size_for(spec.resource, spec.size);
    if (std::uint64_t{spec.count} * spec.batch * spec.in_flight <= max_surfaces) continue;
    throw UsageError(fmt::format("count {} x batch {} x in-flight {} is over the limit of {} surfaces a case",
                                 spec.count, spec.batch, spec.in_flight, max_surfaces));
  }
  return cases;
}

}  // namespace

void add_values(Axes& axes, std::string_view axis, std::string_view list) {
  bool any = false;
  for (const std::string_view piece : split(list, ',')) {
    const std::string_view typed = trim(piece);
    if (typed.empty()) continue;
    any = true;
    const Names every = normalized(typed) == "all" ? every_name(axis) : Names{};
    if (every.empty()) add_value(axes, axis, typed);
    for (const std::string_view name : every) add_value(axes, axis, name);
  }
  if (!any) throw UsageError("the value is empty: give one, or leave the axis out");
}

void append_product(std::vector<Case>& cases, const Axes& axes) {
  const Names selected = axes.workloads.empty() ? Names{"produce"} : axes.workloads;
  check_methods(axes.methods, selected);
  auto total = static_cast<double>(cases.size());
  for (const std::string_view name : selected) total += product_size(narrowed(axes, *find_workload(name)));
  if (total > max_cases) {
    throw UsageError(fmt::format(
        "that makes {:.0f} cases, and the limit is {}: shorten a list, or split the run", total, max_cases));
  }
  for (const std::string_view name : selected) {
    const WorkloadInfo& workload = *find_workload(name);
    for (Case& spec : product(narrowed(axes, workload), workload)) cases.push_back(std::move(spec));
  }
}

bool matches(const Axes& axes, const Case& spec) {
  const auto allows = [](const auto& values, const auto& value) {
    return values.empty() || contains(values, value);
  };
  const bool copies = find_workload(spec.workload)->takes.direction_and_region;
  const auto or_default = [copies](std::string_view value, std::string_view usual) {
    return copies && value.empty() ? usual : value;
  };
  const auto same_size = [&spec](Extent size) { return size_for(spec.resource, size) == spec.size; };
  return allows(axes.workloads, spec.workload) && allows(axes.methods, spec.method) &&
         allows(axes.routes, spec.route) && allows(axes.resources, spec.resource) &&
         allows(axes.formats, spec.format) && allows(axes.counts, spec.count) &&
         allows(axes.in_flights, spec.in_flight) && allows(axes.batches, spec.batch) &&
         allows(axes.accesses, spec.access) && allows(axes.levels, spec.levels) &&
         allows(axes.windows, spec.window) &&
         allows(axes.directions, or_default(spec.direction, direction_names.front())) &&
         allows(axes.regions, or_default(spec.region, region_names.front())) &&
         (axes.sizes.empty() || std::any_of(axes.sizes.begin(), axes.sizes.end(), same_size));
}

Case parse_case_id(std::string_view id) {
  const Names parts = split(id, '/');
  constexpr std::size_t fixed_parts = 7;
  if (parts.size() < fixed_parts) throw UsageError(quote(id) + " is no case id");
  Axes axes;
  add_value(axes, "workload", parts[0]);
  add_value(axes, "method", parts[1]);
  add_value(axes, "route", fmt::format("{}/{}", parts[2], parts[3]));
  add_value(axes, "resource", parts[4]);
  add_value(axes, "format", parts[5]);
  add_value(axes, "size", parts[6]);
  for (std::size_t i = fixed_parts; i < parts.size(); ++i) {
    const Names setting = split(parts[i], '=');
    add_value(axes, setting.front(), setting.size() > 1 ? setting[1] : "true");
  }
  // An id leaves out a count of 1, even where the workload's default is another.
  if (axes.counts.empty()) axes.counts = {1};
  std::vector<Case> cases;
  append_product(cases, axes);
  if (case_id(cases.front()) != id) throw UsageError(quote(id) + " is no case id");
  return cases.front();
}

}  // namespace interopbench::harness
