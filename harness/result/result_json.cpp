#include "result/result_json.hpp"

#include <unordered_set>

#include "cases/plan.hpp"
#include "cases/roles.hpp"
#include "result/json.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invocation, command, started)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Settings, rounds, min_time, max_time, timeout, device,
                                                formats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metric, p50, p95, p99, min, max, ci95, rounds, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Result, tool, command, started, resumed_from, complete,
                                                settings, environment, loads, today, formats)

void to_json(Json& json, const Case& spec) {
  for (const Axis& axis : axes())
    std::visit([&](const auto& value) { json[axis.key()] = value; }, axis.field.get(spec));
}

void from_json(const Json& json, Case& spec) {
  for (const Axis& axis : axes()) {
    if (&axis >= axes().data() + required_axes && !json.contains(axis.key())) continue;
    AxisValue value = axis.field.get(spec);
    std::visit([&](auto& held) { json.at(axis.key()).get_to(held); }, value);
    axis.field.set(spec, value);
  }
}

void from_json(const Json& json, CaseResult& result) {
  json.get_to(result.spec);
  json.get_to(result.outcome);
  json.at("status").get_to(result.outcome.status);
  json.at("metrics").get_to(result.metrics);
  result.kept_metrics = json.value("kept_metrics", result.kept_metrics);
  result.disturbed_rounds = json.value("disturbed_rounds", 0U);
}

void to_json(Json& json, const AdvisedChange& change) {
  json = {{"case", change.way},          {"codes", change.codes},
          {"effort", change.effort},     {"how", change.how},
          {"saves_us", change.saves_us}, {"latency_added_us", change.latency_added_us},
          {"catch", change.drawback}};
  if (!change.python.empty()) json["python"] = change.python;
}

void to_json(Json& json, const AdviceRecord& advice) {
  json = {{"today", advice.today},
          {"frame_us", advice.frame_us},
          {"lost_us", advice.lost_us},
          {"summary", advice.summary},
          {"withheld", advice.withheld},
          {"changes", advice.changes},
          {"recommended", advice.recommended}};
  if (advice.watched_frame_us > 0) json["watched_frame_us"] = advice.watched_frame_us;
  if (!advice.on_each_api.empty()) json["on_each_api"] = advice.on_each_api;
}

namespace {

constexpr int schema_version = 1;

void erase_nulls(Json& json) {
  for (auto item = json.begin(); json.is_structured() && item != json.end();) {
    erase_nulls(*item);
    item = json.is_object() && item->is_null() ? json.erase(item) : std::next(item);
  }
}

void erase_if_empty(Json& json, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (json[key].empty() || json[key] == Json(Json::value_t::string) || json[key] == 0) json.erase(key);
  }
}

/// Its id comes first, for those who read the file.
std::string case_line(const CaseResult& result) {
  Json json = result.outcome;
  for (const char* of_one_round : {"samples", "loads", "trace"}) json.erase(of_one_round);
  json.update(result.spec);
  json.update({{"task", task_id(result.spec)},
               {"role", name(role_of(result.spec))},
               {"ranked_by", ranked_by(result.spec)},
               {"overhead_us", result.overhead_us()},
               {"stall_us", result.stall_us(Side::cuda)},
               {"disturbed_rounds", result.disturbed_rounds},
               {"metrics", result.metrics},
               {"kept_metrics", result.kept_metrics}});
  erase_if_empty(json, {"stall_us", "gpu_bytes", "other_device", "disturbed", "disturbed_rounds", "notes",
                        "driver_messages", "kept_metrics", "turns"});
  return fmt::format("{{\"id\":{},{}", json_text(case_id(result.spec)), json_text(std::move(json)).substr(1));
}

/// So that a report need know no route by name.
Json routes_table(const Environment& environment) {
  Json table;
  for (const RouteInfo& route : routes) {
    const std::string id(route.name);
    const bool on_dxvk = runs_on_dxvk(environment, id);
    const std::string_view drawback = lasting_drawback(environment, id);
    table[id] = {{"label", route_label(environment, id)}, {"api", on_dxvk ? "dxvk" : route.backend()},
                 {"sharing", name(route.sharing)},        {"usual", route.is_usual},
                 {"ordinary", drawback.empty()},          {"catch", drawback}};
  }
  return table;
}

std::string list_of_lines(const std::vector<std::string>& lines) {
  return lines.empty() ? "[]" : fmt::format("[\n    {}\n  ]", join(lines, ",\n    "));
}

Json parse_document(std::string_view text) {
  // A negative or vast number would wrap on its way into an integer. Only what is derived can be negative.
  const auto check_number = [key = std::string()](int /*depth*/, Json::parse_event_t event,
                                                  Json& value) mutable {
    if (event == Json::parse_event_t::key) key = value;
    if (value.is_number() && (value > 0x1p53 || (value < 0 && !key.ends_with("_us"))) && key != "ci95")
      throw UsageError(fmt::format("it is damaged: {} is out of range", quote(key)));
    return true;
  };
  Json json;
  try {
    json = Json::parse(text, check_number);
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("it is not valid JSON ({:.300})", printable(error.what())));
  }
  if (json.contains("kind") && json["kind"] == "watch")
    throw UsageError("it is from 'watch', and has no cases");
  if (!json.contains("schema_version") || !json.contains("tool") || !json.contains("environment") ||
      !json.contains("cases") || !json["schema_version"].is_number()) {
    throw UsageError("it is not a result of interopbench");
  }
  const auto version = json["schema_version"].get<double>();
  if (version != schema_version) {
    throw UsageError(
        fmt::format("it has schema version {}, and this program knows only {}", version, schema_version));
  }
  return json;
}

/// Refuses what later rounds could not be added to, and counts the finished ones.
void check_case(CaseResult& result) {
  const std::string id = case_id(result.spec);
  if (parse_case_id(id, result.spec.frame).route != result.spec.route) {
    throw UsageError(fmt::format("it has the unknown case {}", quote(id)));
  }
  for (auto* metrics : {&result.metrics, &result.kept_metrics}) {
    for (auto& [name, metric] : *metrics) {
      const auto is_empty = [](const std::vector<double>& round) { return round.empty(); };
      if (metric.rounds.size() > max_rounds || metric.counts.size() != metric.rounds.size() ||
          std::any_of(metric.rounds.begin(), metric.rounds.end(), is_empty)) {
        throw UsageError(fmt::format("the rounds of {} in {} are damaged", quote(name), id));
      }
      if (!metric.has_interval()) metric.ci95 = unbounded_interval;
    }
  }
  if (result.is_disturbed()) result.disturbed_rounds = std::max(result.disturbed_rounds, 1U);
  result.rounds = result.is_disturbed() ? 0 : std::max(rounds_of(result.metrics), 1U);
}

void check_settings(const Settings& settings) {
  if (settings.rounds < 1 || settings.rounds > max_rounds || settings.min_time > settings.max_time ||
      settings.max_time == 0 || settings.max_time > max_seconds || settings.timeout == 0 ||
      settings.timeout > max_seconds || settings.device > max_device) {
    throw UsageError(fmt::format(
        "its settings are out of range: the limits are {} rounds, {} s for each time, and device {}",
        max_rounds, max_seconds, max_device));
  }
}

/// A resumed run launches what the file says.
bool is_plausible(const Load& load) {
  const LoadShape& shape = shape_of(load.side);
  return load.ms > 0 && load.ms <= max_hand_off_ms && load.launches == shape.launches(load.ms) &&
         load.rows >= 1 && load.rows <= shape.max_rows && load.iterations <= max_load_iterations;
}

}  // namespace

std::string json_text(Json json, int indent) {
  erase_nulls(json);
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

std::string ResultFormatter::format(const Result& result) {
  Json head = result;
  head["routes"] = routes_table(result.environment);
  head["advice"] = result.advice;
  if (const auto frame = result.frame()) head["frame"] = *frame;
  std::vector<std::string> cases;
  lines_.resize(result.cases.size());
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const CaseResult& record = result.cases[i];
    for (const MetricInfo& row : metric_table) {
      if (record.metrics.contains(row.name)) head["metrics"][row.name] = row.meaning;
    }
    if (!record.was_tried()) {
      head["not_run"].push_back(case_id(record.spec));
      continue;
    }
    if (lines_[i].text.empty() || lines_[i].revision != record.revision)
      lines_[i] = {record.revision, case_line(record)};
    cases.push_back(lines_[i].text);
  }
  erase_if_empty(head, {"resumed_from", "loads", "today", "formats"});

  std::string text = fmt::format("{{\n  \"schema_version\": {}", schema_version);
  for (auto field = head.begin(); field != head.end(); ++field) {
    std::vector<std::string> rows;
    for (std::size_t i = 0; field.key() == "formats" && i < field->size(); ++i)
      rows.push_back(json_text(field->at(i)));
    const bool is_long = contains(Names{"advice", "environment", "not_run"}, field.key());
    text += fmt::format(
        ",\n  \"{}\": {}", field.key(),
        rows.empty() ? replace_all(json_text(*field, is_long ? 2 : -1), "\n", "\n  ") : list_of_lines(rows));
  }
  return fmt::format("{},\n  \"cases\": {}\n}}\n", text, list_of_lines(cases));
}

void check_is_result(std::string_view text) { parse_document(text); }

Result parse_result(std::string_view text) {
  const Json json = parse_document(text);
  Result result;
  std::vector<std::string> not_run;
  std::shared_ptr<const UserFrame> frame;
  try {
    if (json.contains("frame")) frame = std::make_shared<UserFrame>(json["frame"].get<UserFrame>());
    json.get_to(result);
    json.at("cases").get_to(result.cases);
    not_run = json.value("not_run", not_run);
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("it is damaged: {:.300}", printable(error.what())));
  }
  check_settings(result.settings);
  for (const Load& load : result.loads) {
    if (!is_plausible(load)) throw UsageError("its loads are out of range");
  }
  for (CaseResult& record : result.cases) {
    if (record.spec.workload == replay_workload().name) record.spec.frame = frame;
    check_case(record);
  }
  for (const std::string& id : not_run) result.cases.push_back({parse_case_id(id, frame)});
  std::unordered_set<std::string> ids;
  for (const CaseResult& record : result.cases) {
    if (!ids.insert(case_id(record.spec)).second)
      throw UsageError("it has two of the case " + case_id(record.spec));
  }
  if (!result.today.empty() && !ids.contains(result.today))
    throw UsageError(fmt::format("it lacks {}, which it names as today's case", quote(result.today)));
  return result;
}

}  // namespace interopbench::harness
