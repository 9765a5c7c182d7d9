#include "cli/input/plan_file.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "cases/plan.hpp"
#include "catalog/values.hpp"
#include "result/result_json.hpp"
#include "support/platform.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

constexpr std::size_t max_plan_megabytes = 1;
constexpr std::size_t max_result_megabytes = 256;

/// Reads the parser's events, since a parsed document has lost its repeated keys and their places.
class PlanReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  PlanFile plan;

  bool null() override { throw UsageError("null is no value: give one, or leave the key out"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(text); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    if (in_entry_) throw UsageError(nested_too_deep);
    in_entry_ = true;
    axes_ = {};
    keys_.clear();
    return true;
  }

  bool key(string_t& typed) override {
    const std::string_view axis = parse_name("key", typed, names_of(axes()));
    if (contains(keys_, axis)) {
      throw UsageError(fmt::format("the key {} is repeated: put its values in one list", quote(typed)));
    }
    keys_.push_back(axis);
    values_ = 0;
    return true;
  }

  bool end_object() override {
    in_entry_ = false;
    const std::size_t first = plan.cases.size();
    append_product(plan.cases, axes_);
    for (const std::string& sentence : left_out(axes_, std::span(plan.cases).subspan(first)))
      add_once(plan.left_out, "In the plan: " + sentence);
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    if (std::exchange(in_entry_ ? in_values_ : in_entries_, true)) throw UsageError(nested_too_deep);
    return true;
  }

  bool end_array() override {
    if (in_entry_ && values_ == 0) add("");
    in_values_ = false;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    throw UsageError(fmt::format("not valid JSON: {:.300}", printable(error.what())));
  }

 private:
  static constexpr const char* nested_too_deep =
      "nested too deep: a plan is an object or a list of objects, and each key has a value or a list of "
      "values";

  bool add(std::string_view value) {
    if (!in_entry_) {
      throw UsageError(
          fmt::format(R"(found {} where an object such as {{"workload": "copy"}} belongs)", quote(value)));
    }
    try {
      add_values(axes_, keys_.back(), value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("\"{}\": {}", keys_.back(), error.what()));
    }
    ++values_;
    return true;
  }

  Plan axes_;
  Names keys_;
  std::size_t values_ = 0;
  bool in_entries_ = false;
  bool in_entry_ = false;
  bool in_values_ = false;
};

/// The line of the last token that the parser read.
std::ptrdiff_t line_reached(std::istringstream& stream, std::string_view text) {
  const std::streamoff offset = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
  std::string_view read = text.substr(0, static_cast<std::size_t>(offset));
  // A number ends at the character after it, which may be the line's end.
  if (read.ends_with('\n')) read.remove_suffix(1);
  return 1 + std::count(read.begin(), read.end(), '\n');
}

PlanFile plan_of(const Result& result) {
  if (result.cases.empty()) throw UsageError("it is a result with no cases");
  PlanFile plan{.settings = result.settings};
  // Through its id, so that a case which was edited past a limit is refused as in any plan.
  for (const CaseResult& record : result.cases)
    plan.cases.push_back(parse_case_id(case_id(record.spec), record.spec.frame));
  // The format table is no case.
  plan.settings->formats = false;
  return plan;
}

}  // namespace

PlanFile parse_plan(const std::string& text) {
  std::istringstream stream(without_trailing_commas(text));
  PlanReader reader;
  try {
    nlohmann::json::sax_parse(stream, &reader, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("line {}: {}", line_reached(stream, text), error.what()));
  }
  if (reader.plan.cases.empty())
    throw UsageError(R"(it has no cases: add an object such as {"workload": "copy"})");
  return std::move(reader.plan);
}

PlanFile read_plan(const std::filesystem::path& path) {
  try {
    const std::string text = read_text_file(path, max_result_megabytes);
    if (mentions(text, R"("schema_version")")) return plan_of(parse_result(text));
    if (text.size() > max_plan_megabytes << 20)
      throw UsageError(fmt::format("it is over the limit of {} MB", max_plan_megabytes));
    return parse_plan(text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", platform::to_text(path), error.what()));
  }
}

}  // namespace interopbench::harness
