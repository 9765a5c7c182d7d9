#include "route/error_causes.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "interopbench/error.hpp"
#include "route/cuda_check.hpp"
#include "src/error_table.hpp"

namespace interopbench {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

ErrorMeaning meaning_of(const error_table::Row& row, std::string_view function) {
  const std::string_view api = has(function, "D3D") ? "d3d11" : (has(function, "GL") ? "gl" : "");
  ErrorMeaning meaning{row.call, row.meaning, {}};
  for (std::string_view rest = row.causes; !rest.empty();) {
    const Cause& cause = cause_named(rest.substr(0, rest.find(' ')));
    const bool needs_array = cause.code == "import-layout" && has(function, "MappedBuffer");
    if ((api.empty() || cause.api.empty() || cause.api == api) && !needs_array)
      meaning.causes.push_back(&cause);
    rest.remove_prefix(std::min(cause.code.size() + 1, rest.size()));
  }
  return meaning;
}

}  // namespace

CallKind kind_of_call(std::string_view function) {
  for (const auto& [part, kind] : error_table::calls) {
    if (has(function, part)) return kind;
  }
  return CallKind::any;
}

std::string_view name(CallKind kind) { return error_table::call_names.at(static_cast<std::size_t>(kind)); }

std::span<const ErrorNames> known_errors() { return error_table::names; }

const ErrorNames* names_of_error(int code) {
  for (const ErrorNames& names : error_table::names) {
    if (names.code == code) return &names;
  }
  return nullptr;
}

const Cause& cause_named(std::string_view code) {
  for (const Cause& cause : error_table::causes) {
    if (cause.code == code) return cause;
  }
  throw Error(ErrorKind::misuse, "there is no cause " + std::string(code));
}

std::optional<ErrorMeaning> meaning_in(std::string_view function, int code) {
  for (const error_table::Row& row : error_table::rows) {
    if (row.code == code && (row.call == kind_of_call(function) || row.call == CallKind::any))
      return meaning_of(row, function);
  }
  return {};
}

std::vector<ErrorMeaning> meanings_of(int code, std::string_view function) {
  if (const auto fitting = meaning_in(function, code); fitting && kind_of_call(function) != CallKind::any)
    return {*fitting};
  std::vector<ErrorMeaning> all;
  for (const error_table::Row& row : error_table::rows) {
    if (row.code == code) all.push_back(meaning_of(row, function));
  }
  return all;
}

bool is_a_kernels_fault(int code) {
  return std::any_of(error_table::rows.begin(), error_table::rows.end(), [code](const error_table::Row& row) {
    return row.code == code && row.causes == "earlier-fault";
  });
}

std::string explain_cuda_error(int code, std::string_view function) {
  std::string text = "error " + std::to_string(code);
  if (const std::string_view own_name = cuda_error_name(code); !own_name.empty())
    ((text += " (") += own_name) += ")";
  const std::optional<ErrorMeaning> meaning = meaning_in(function, code);
  if (!meaning) return text;
  const Cause& first = *meaning->causes.front();
  (((text += meaning->causes.size() > 1 ? ". Most often: " : ". ") += first.text) += " ") += first.remedy;
  if (meaning->causes.size() > 1)
    text += " `interopbench doctor --error " + std::to_string(code) + "` lists the other causes.";
  text.pop_back();
  return text;
}

}  // namespace interopbench
