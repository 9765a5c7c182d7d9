#include "support/text.hpp"

#include <fmt/chrono.h>
#include <utf8.h>

namespace interopbench::harness {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string quote(std::string_view text) {
  constexpr std::size_t max_length = 80;
  return std::string("'")
      .append(printable(text.substr(0, max_length)))
      .append(text.size() > max_length ? "...'" : "'");
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid), '?');
  std::string shown;
  for (auto next = valid.begin(); next != valid.end();) {
    const auto first = next;
    const std::uint32_t code = utf8::next(next, valid.end());
    if (code >= 0x20 && (code < 0x7F || code >= 0xA0)) {
      shown.append(first, next);
    } else {
      shown.append(next - first, code == '\t' || code == '\r' || code == '\n' ? ' ' : '?');
    }
  }
  return shown;
}

std::string utc_now(std::string_view format) {
  return fmt::format(fmt::runtime(format), fmt::gmtime(std::time(nullptr)));
}

}  // namespace interopbench::harness
