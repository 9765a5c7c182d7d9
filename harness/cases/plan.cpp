#include "cases/plan.hpp"

#include <set>

#include "catalog/rewrites.hpp"
#include "catalog/values.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

/// A cube's size may be given as that of one face, and a buffer's as a length.
Case with_whole_size(Case spec) {
  const bool draws_buffer = spec.workload == "display" && spec.method.ends_with("-buffer");
  if ((spec.resource == Resource::buffer || draws_buffer) && is_length(spec.size))
    spec.size = fold_length(spec.size, spec.format);
  if (spec.resource == Resource::cube && spec.size.depth == 1) spec.size.depth = 6;
  return spec;
}

bool has_all_methods(const Plan& plan) { return allows(plan, "method", std::string(all_methods)); }

void check_methods(const Plan& plan) {
  if (has_all_methods(plan)) return;
  for (const AxisValue& method : plan.at("method")) {
    Names owners;
    Names selected;
    Names choices;
    for (const WorkloadInfo& workload : workloads()) {
      if (contains(workload.methods, value_text(method))) owners.push_back(workload.name);
      if (!allows(plan, "workload", std::string(workload.name))) continue;
      selected.push_back(workload.name);
      for (const std::string_view name : workload.methods) add_once(choices, name);
    }
    if (contains(choices, value_text(method))) continue;
    throw UsageError(fmt::format("the method '{}' belongs to the workload {}, not to {}. Choices: {}",
                                 value_text(method), join(owners, " or "), join(selected, " or "),
                                 join(choices)));
  }
}

/// The plan as it applies to one workload.
Plan narrowed(Plan plan, const AxisValue& name) {
  const WorkloadInfo& workload = workload_named(value_text(name));
  plan["workload"] = {name};
  if (has_all_methods(plan)) add_values(plan, "method", join(workload.methods));
  std::erase_if(plan["method"],
                [&](const AxisValue& method) { return !contains(workload.methods, value_text(method)); });
  if (!plan.contains("route")) add_values(plan, "route", "all");
  for (const Axis& axis : axes()) {
    if (axis.unlisted == Unlisted::dropped && !axis.is_varied_by(workload)) plan.erase(axis.name);
  }
  return plan;
}

/// Replaces each case by one for each value.
void multiply(std::vector<Case>& cases, const Axis& axis, const AxisValues& values) {
  std::vector<Case> product;
  product.reserve(cases.size() * values.size());
  for (const Case& spec : cases) {
    for (const AxisValue& value : values) axis.field.set(product.emplace_back(spec), value);
  }
  cases = std::move(product);
}

/// Empty where it is within them.
std::string exceeded_limit(const Case& spec) {
  if (std::uint64_t{spec.surfaces()} * spec.batch * spec.in_flight > max_surfaces) {
    return fmt::format("count {} x batch {} x in-flight {} is over the limit of {} surfaces a case",
                       spec.surfaces(), spec.batch, spec.in_flight, max_surfaces);
  }
  if ((spec.cuda_ms + spec.graphics_ms) * spec.batch > max_hand_off_ms) {
    return fmt::format(
        "a batch of {} frames of {} + {} ms is over the limit of {} ms a hand-off, which keeps "
        "clear of a display's watchdog: use a smaller batch",
        spec.batch, spec.cuda_ms, spec.graphics_ms, max_hand_off_ms);
  }
  return {};
}

std::vector<Case> product(Plan plan) {
  std::vector<Case> cases{default_case(value_text(plan.at("workload").front()), "", "")};
  // Routes come first, so that a worker opens each once.
  multiply(cases, axis_named("route"), plan.extract("route").mapped());
  for (const Axis& axis : axes()) {
    if (plan.contains(axis.name)) multiply(cases, axis, plan.at(axis.name));
  }
  for (Case& spec : cases) {
    if (!plan.contains("size")) spec.size = default_size(workload_named(spec.workload), spec.resource);
    spec = with_whole_size(spec);
    if (is_length(spec.size)) {
      throw UsageError(fmt::format("{} is no size for {}. Write WIDTHxHEIGHT, or {}",
                                   quote(value_text(spec.size)), with_article(spec.resource),
                                   spec.workload == "display" ? "take --method vertex-buffer or texel-buffer"
                                                              : "add --resource buffer"));
    }
    if (!is_within_limits(spec)) throw UsageError(exceeded_limit(spec));
  }
  return cases;
}

Case parse_replay_id(std::string_view id, const std::shared_ptr<const UserFrame>& frame) {
  if (!frame) throw UsageError(quote(id) + " is a replay, and the file lacks its frame");
  const Names parts = split(id, '/');
  Case spec = replay_case(frame, parse_routes(fmt::format("{}/{}", parts[2], parts[3])).front());
  spec.method = parts[1];
  spec.hz = 0;
  for (const std::string_view part : parts) {
    if (part.starts_with("hz=")) spec.hz = std::get<double>(axis_named("hz").parse(part.substr(3)).front());
    if (part == fmt::format("in-flight={}", replay_ring)) spec.in_flight = replay_ring;
  }
  if (case_id(spec) != id || !rewritten(*frame, spec.method))
    throw UsageError(quote(id) + " is no replay of the file's frame");
  return spec;
}

}  // namespace

void add_values(Plan& plan, std::string_view axis, std::string_view list) {
  // More values than any axis has names. Longer lists are of numbers, and too slow to search for repeats.
  constexpr std::size_t max_searched = 100;
  const Axis& row = axis_named(axis);
  Names items;
  for (const std::string_view piece : split(list, ',')) {
    if (!row.every.empty() && normalized(piece) == "all") {
      items.insert(items.end(), row.every.begin(), row.every.end());
    } else if (!trim(piece).empty()) {
      items.push_back(trim(piece));
    }
  }
  if (items.empty()) throw UsageError("the value is empty: give one, or leave the axis out");
  AxisValues& values = plan[row.name];
  for (const std::string_view typed : items) {
    for (AxisValue& value : row.parse(typed)) {
      if (values.size() > max_searched || !contains(values, value)) values.push_back(std::move(value));
    }
  }
}

bool is_within_limits(const Case& spec) { return exceeded_limit(spec).empty(); }

bool allows(const Plan& plan, std::string_view axis, const AxisValue& value) {
  return !plan.contains(axis_named(axis).name) || contains(plan.at(axis), value);
}

void append_product(std::vector<Case>& cases, const Plan& plan) {
  Plan whole = plan;
  if (!whole.contains("workload")) add_values(whole, "workload", "produce");
  check_methods(whole);
  // In floating point, which cannot overflow here.
  auto total = static_cast<double>(cases.size());
  for (const AxisValue& workload : whole.at("workload")) {
    double size = 1;
    for (const auto& [axis, values] : narrowed(whole, workload)) size *= static_cast<double>(values.size());
    total += size;
  }
  if (total > max_cases) {
    throw UsageError(fmt::format(
        "that makes {:.0f} cases, and the limit is {}: shorten a list, or split the run", total, max_cases));
  }
  for (const AxisValue& workload : whole.at("workload")) {
    for (Case& spec : product(narrowed(whole, workload))) cases.push_back(std::move(spec));
  }
}

bool matches(const Plan& plan, const Case& spec) {
  return std::all_of(plan.begin(), plan.end(), [&spec](const auto& entry) {
    const Axis& axis = axis_named(entry.first);
    return std::any_of(entry.second.begin(), entry.second.end(), [&](const AxisValue& value) {
      if (value == AxisValue(std::string(all_methods)) && axis.name == "method") return true;
      Case wanted = spec;
      axis.field.set(wanted, value);
      return with_whole_size(wanted) == spec;
    });
  });
}

std::vector<std::string> left_out(const Plan& plan, std::span<const Case> cases) {
  std::vector<std::string> sentences;
  std::set<std::string_view> measured;
  for (const Case& spec : cases) measured.insert(spec.workload);
  for (const auto& [name, values] : plan) {
    const Axis& axis = axis_named(name);
    std::set<std::string> present;
    for (const Case& spec : cases) {
      present.insert(value_text(axis.field.get(spec)));
      if (name == "size" && spec.resource == Resource::cube)
        present.insert(size_text({spec.size.width, spec.size.height}));
    }
    std::vector<std::string> missing;
    for (const AxisValue& value : values) {
      const Extent* size = std::get_if<Extent>(&value);
      // Whatever stands for other values is looked for case by case.
      const bool is_indirect = size != nullptr ? is_length(*size) : name == "method";
      const auto has_it = [&](const Case& spec) { return matches({{name, {value}}}, spec); };
      if (!present.contains(value_text(value)) &&
          !(is_indirect && std::any_of(cases.begin(), cases.end(), has_it)))
        missing.push_back(value_text(value));
    }
    Names lacking;
    for (const std::string_view workload : measured) {
      if (axis.unlisted == Unlisted::dropped && !axis.is_varied_by(workload_named(workload)))
        lacking.push_back(workload);
    }
    if (!lacking.empty() && values != AxisValues{axis.field.get({})}) {
      sentences.push_back(
          fmt::format("--{} is ignored for {}, which has no such axis.", name, join(lacking, " and for ")));
    } else if (!missing.empty()) {
      sentences.push_back(
          fmt::format("No case has --{} {}, so that is not measured.", name, join(missing, ",")));
    }
  }
  return sentences;
}

Case parse_case_id(std::string_view id, const std::shared_ptr<const UserFrame>& frame) {
  const Names parts = split(id, '/');
  // A route has a slash of its own.
  if (parts.size() <= positional_axes) throw UsageError(quote(id) + " is no case id");
  if (parts.front() == replay_workload().name) return parse_replay_id(id, frame);
  Plan plan;
  auto part = parts.begin();
  for (const Axis& axis : axes().first(positional_axes)) {
    std::string value(*part++);
    if (axis.name == "route") value.append("/").append(*part++);
    add_values(plan, axis.name, value);
  }
  for (; part != parts.end(); ++part) {
    const Names setting = split(*part, '=');
    add_values(plan, parse_name("axis", setting.front(), names_of(axes())),
               setting.size() > 1 ? setting[1] : "true");
  }
  // An id leaves out a count of 1, even where the workload's default is another.
  if (!plan.contains("count")) add_values(plan, "count", "1");
  std::vector<Case> cases;
  append_product(cases, plan);
  if (case_id(cases.front()) != id) throw UsageError(quote(id) + " is no case id");
  return cases.front();
}

}  // namespace interopbench::harness
