#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace interopbench::harness {

using Names = std::vector<std::string_view>;

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
/// Empty pieces are kept.
[[nodiscard]] Names split(std::string_view text, char separator);
[[nodiscard]] std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// For quoting what a user typed, which may be any length.
[[nodiscard]] std::string quote(std::string_view text);
/// "1 case", "2 cases".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// The present time in a format of fmt's, such as "{:%Y}".
[[nodiscard]] std::string utc_now(std::string_view format);

/// With each path cut to its last name, unless it is one of the system's. Results get passed around, and
/// folders are named after their users and projects.
[[nodiscard]] std::string without_folders(const std::string& text);

/// One line of valid UTF-8 with no control characters, so that a terminal only shows it.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <class Texts>
[[nodiscard]] std::string join(const Texts& texts, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(texts, separator));
}

template <class List, class Value>
[[nodiscard]] bool contains(const List& list, const Value& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

template <class List, class Value>
void add_once(List& list, const Value& value) {
  if (!contains(list, value)) list.emplace_back(value);
}

/// The names of a table's rows.
template <class Rows>
[[nodiscard]] Names names_of(const Rows& rows) {
  Names names;
  for (const auto& row : rows) names.push_back(row.name);
  return names;
}

/// A name that is not in the table is a fault of the program's, since input is checked when it is read.
template <class Rows>
[[nodiscard]] const auto& row_named(const Rows& rows, std::string_view name) {
  for (const auto& row : rows) {
    if (row.name == name) return row;
  }
  throw std::logic_error(fmt::format("{} is none of: {}", quote(name), join(names_of(rows))));
}

}  // namespace interopbench::harness
