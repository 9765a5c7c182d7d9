#include "support/terminal.hpp"

#include <cctype>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/platform.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

constexpr std::size_t line_width = 110;

bool print(std::FILE* stream, std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  const std::string shown = join(lines, "\n");
  return std::fwrite(shown.data(), 1, shown.size(), stream) == shown.size() && std::fflush(stream) == 0;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           mentions(platform::is_windows ? "-_./:+\\" : "-_./:+,=@", std::string_view(&letter, 1));
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  if (platform::is_windows) return fmt::format("\"{}\"", word);
  if (printable(word) == word) return fmt::format("'{}'", replace_all(word, "'", R"('\'')"));
  // Printing would replace these bytes.
  std::string escaped;
  for (const char letter : word)
    escaped += is_plain(letter) ? std::string(1, letter)
                                : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  return fmt::format("$'{}'", escaped);
}

}  // namespace

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::transform(words.begin(), words.end(), quoted.begin(), shell_word);
  return join(quoted, " ");
}

std::string paragraph(std::string_view text, std::size_t indent) {
  const std::string flat = printable(text);
  std::string lines;
  std::string line(indent, ' ');
  for (const std::string_view word : split(flat, ' ')) {
    if (word.empty()) continue;
    if (line.size() > indent && line.size() + 1 + word.size() > line_width) {
      lines.append(line).append("\n");
      line.resize(indent);
    }
    line.append(line.size() > indent ? " " : "").append(word);
  }
  return lines + line + "\n";
}

std::string table(const std::vector<Row>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (std::size_t i = 1; i < rows.size(); ++i)
      widths[column] = std::max(widths[column], rows[i].at(column).size());
    if (widths[column] > 0) widths[column] = std::max(widths[column], rows.front()[column].size());
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::size_t padding = widths[column] - row[column].size();
      const std::size_t before = column < text_columns ? 0 : padding;
      line.append(2 + before, ' ').append(printable(row[column])).append(padding - before, ' ');
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

void print_result(std::string_view text) {
  if (!print(stdout, text))
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void print_message(std::string_view text) { print(stderr, text); }

}  // namespace interopbench::harness
