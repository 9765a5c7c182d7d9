#include "support/text.hpp"

#include <fmt/chrono.h>
#include <utf8.h>

namespace interopbench::harness {

namespace {

/// Of the path with which the text starts, up to its last name. Zero where there is none to cut.
std::size_t length_of_folders(std::string_view text) {
  const auto starts_with_any = [text](std::initializer_list<std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(), [text](auto start) { return text.starts_with(start); });
  };
  const bool has_drive = text.size() > 2 && text.substr(1, 2) == ":\\";
  if (!has_drive && !starts_with_any({"/", "./", "../", "~/", "\\\\"})) return 0;
  if (starts_with_any({"/usr/lib", "/usr/share/", "/lib/", "/lib64/", "/etc/", "/dev/", "//"})) return 0;
  std::size_t length = 0;
  for (std::size_t end = text.find_first_of("/\\"); end != std::string_view::npos;
       end = text.find_first_of("/\\", length)) {
    // A folder's name may hold spaces, but then it must not read like the rest of a sentence.
    const std::string_view name = text.substr(length, end - length);
    const auto spaces = std::count(name.begin(), name.end(), ' ');
    const bool has_punctuation = name.find_first_of(":;,\"\n") != std::string_view::npos;
    if (length > 0 && (has_punctuation || spaces > 3 || name.ends_with(' '))) break;
    length = end + 1;
  }
  // The last name of such a path is the user's.
  if (starts_with_any({"/home/", "/Users/"}) && length <= 7) return std::min(text.find(' '), text.size());
  return length > 1 ? length : 0;
}

}  // namespace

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

std::string without_folders(const std::string& text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    const bool starts_word = at == 0 || mentions(" \t\n\"'`([<=:,;", text.substr(at - 1, 1));
    const std::size_t folders = starts_word ? length_of_folders(rest) : 0;
    if (folders == 0) kept += rest.front();
    at += std::max<std::size_t>(folders, 1);
  }
  return kept;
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
