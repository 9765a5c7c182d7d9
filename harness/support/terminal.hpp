#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace interopbench::harness {

/// The text as indented lines that fit a terminal, each with its newline.
[[nodiscard]] std::string paragraph(std::string_view text, std::size_t indent = 0);
/// A paragraph after an empty line.
[[nodiscard]] inline std::string set_off(std::string_view text) {
  return std::string("\n").append(paragraph(text));
}

/// The words as a command that can be pasted into this system's shell.
[[nodiscard]] std::string shell_command(const std::vector<std::string>& words);

using Row = std::vector<std::string>;

/// Indented, aligned columns under the first row's headings; a column with nothing under its heading is left
/// out. The first `text_columns` are aligned to the left, and the rest to the right.
[[nodiscard]] std::string table(const std::vector<Row>& rows, std::size_t text_columns);

/// Results go to standard output and everything else to standard error. Both drop control characters.
void print_result(std::string_view text);
void print_message(std::string_view text);

}  // namespace interopbench::harness
