#include "result/result_json.hpp"

#include <unordered_set>

#include "cases/plan.hpp"
#include "cases/roles.hpp"
#include "result/json.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {

INTEROPBENCH_FIELDS(Invocation, command, started)
INTEROPBENCH_FIELDS_AND_OPTIONAL(Settings, (rounds, min_time, max_time, timeout, device), (formats))
INTEROPBENCH_FIELDS(Metric, p50, p95, p99, min, max, ci95, rounds, counts)

template <class Json>
void fields(Json& json, CaseResult& result) {
  std::string id = case_id(result.spec);
  json.field("id", id);
  fields(json, result.spec);
  if constexpr (std::is_same_v<Json, JsonWriter>) {
    json.field("task", task_id(result.spec));
    json.field("role", role_of(result.spec));
    json.field("ranked_by", std::string(ranked_by(result.spec)));
    json.optional("overhead_us", result.overhead_us());
  }
  json.optional("missed_frames", result.outcome.missed_frames);
  json.field("payload_bytes", result.outcome.payload_bytes);
  json.field("cache", result.outcome.cache);
  json.field("status", result.outcome.status);
  json.field("reason", result.outcome.reason);
  json.field("verified_frames", result.outcome.verified_frames);
  json.field("stopped_by", result.outcome.stopped_by);
  json.optional("growth", result.outcome.growth);
  json.optional("other_device", result.outcome.other_device);
  json.optional("disturbed", result.outcome.disturbed);
  if (std::is_same_v<Json, JsonReader> || result.disturbed_rounds > 0)
    json.optional("disturbed_rounds", result.disturbed_rounds);
  json.optional("notes", result.outcome.notes);
  json.optional("driver_messages", result.outcome.driver_messages);
  json.field("metrics", result.metrics);
  json.optional("kept_metrics", result.kept_metrics);
}

namespace {

constexpr int schema_version = 1;

struct Document {
  Result result;
  std::vector<std::string> not_run;
};

template <class Json>
void fields(Json& json, Document& document) {
  json.field("tool", document.result.tool);
  json.field("command", document.result.command);
  json.field("started", document.result.started);
  json.optional("resumed_from", document.result.resumed_from);
  json.field("complete", document.result.complete);
  json.optional("settings", document.result.settings);
  json.field("environment", document.result.environment);
  json.optional("loads", document.result.loads);
  json.optional("today", document.result.today);
  json.field("cases", document.result.cases);
  json.optional("not_run", document.not_run);
  json.optional("formats", document.result.formats);
}

std::string list_of_lines(const std::vector<std::string>& lines) {
  return lines.empty() ? "[]" : fmt::format("[\n    {}\n  ]", join(lines, ",\n    "));
}

JsonReader::Json parse_document(std::string_view text) {
  JsonReader::Json json;
  try {
    json = JsonReader::Json::parse(text);
  } catch (const JsonReader::Json::exception& error) {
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
  if (parse_case_id(id).route != result.spec.route) {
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

std::string ResultFormatter::format(const Result& result) {
  std::vector<std::string> cases;
  std::vector<std::string> not_run;
  lines_.resize(result.cases.size());
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const CaseResult& record = result.cases[i];
    if (lines_[i].text.empty() || lines_[i].revision != record.revision) {
      lines_[i] = {record.revision,
                   record.was_tried() ? JsonWriter::text(record) : JsonWriter::text(case_id(record.spec))};
    }
    (record.was_tried() ? cases : not_run).push_back(lines_[i].text);
  }
  std::map<std::string, std::string> meanings;
  for (const MetricInfo& row : metric_table) {
    const auto has_it = [&row](const CaseResult& record) { return record.metrics.contains(row.name); };
    if (std::any_of(result.cases.begin(), result.cases.end(), has_it))
      meanings.emplace(row.name, row.meaning);
  }
  std::vector<std::string> formats;
  formats.reserve(result.formats.size());
  for (const FormatProbe& probe : result.formats) formats.push_back(JsonWriter::text(probe));

  std::string text = fmt::format("{{\n  \"schema_version\": {}", schema_version);
  const auto add = [&text](std::string_view key, const std::string& value) {
    text.append(",\n  \"").append(key).append("\": ").append(value);
  };
  add("tool", JsonWriter::text(result.tool));
  add("command", JsonWriter::text(result.command));
  add("started", JsonWriter::text(result.started));
  if (!result.resumed_from.empty()) add("resumed_from", JsonWriter::text(result.resumed_from));
  add("complete", JsonWriter::text(result.complete));
  add("settings", JsonWriter::text(result.settings));
  add("environment", replace_all(JsonWriter::text(result.environment, 2), "\n", "\n  "));
  if (!result.loads.empty()) add("loads", JsonWriter::text(result.loads));
  if (!result.today.empty()) add("today", JsonWriter::text(result.today));
  if (!meanings.empty()) add("metrics", JsonWriter::text(meanings));
  add("cases", list_of_lines(cases));
  if (!not_run.empty()) add("not_run", list_of_lines(not_run));
  if (!formats.empty()) add("formats", list_of_lines(formats));
  return text + "\n}\n";
}

void check_is_result(std::string_view text) { parse_document(text); }

Result parse_result(std::string_view text) {
  Document document;
  try {
    JsonReader::read(parse_document(text), document);
  } catch (const FieldError& error) {
    throw UsageError(fmt::format("it is damaged: {}", error.what()));
  }
  Result& result = document.result;
  check_settings(result.settings);
  for (const Load& load : result.loads) {
    if (!is_plausible(load)) throw UsageError("its loads are out of range");
  }
  for (CaseResult& record : result.cases) check_case(record);
  for (const std::string& id : document.not_run) result.cases.push_back({parse_case_id(id)});
  std::unordered_set<std::string> ids;
  for (const CaseResult& record : result.cases) {
    if (!ids.insert(case_id(record.spec)).second)
      throw UsageError("it has two of the case " + case_id(record.spec));
  }
  if (!result.today.empty() && !ids.contains(result.today))
    throw UsageError(fmt::format("it lacks {}, which it names as today's case", quote(result.today)));
  return std::move(result);
}

}  // namespace interopbench::harness
