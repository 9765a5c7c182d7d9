#include "support/text_file.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <cerrno>
#include <fstream>

#include "support/usage_error.hpp"

namespace interopbench::harness {
namespace {

constexpr const char* not_text =
    "it is not text in UTF-8, or in UTF-16 with a byte order mark: save it as UTF-8";

std::string read_bytes(const std::filesystem::path& path, std::size_t max_megabytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw UsageError("it is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError("cannot read it: " + std::generic_category().message(errno));
  const std::size_t max_bytes = max_megabytes << 20;
  // A pipe has no size, so the limit is checked while reading too.
  bool too_large =
      std::filesystem::is_regular_file(path, ignored) && std::filesystem::file_size(path) > max_bytes;
  std::string bytes;
  for (std::string block(1 << 16, '\0'); file && !too_large; too_large = bytes.size() > max_bytes) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (too_large) throw UsageError(fmt::format("it is over the limit of {} MB", max_megabytes));
  return bytes;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw UsageError(not_text);
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto high = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 0 : 1)]);
    const auto low = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 1 : 0)]);
    units[i] = static_cast<char16_t>(high << 8 | low);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw UsageError(not_text);
  }
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes) {
  std::string text = read_bytes(path, max_megabytes);
  const bool big_endian = text.starts_with("\xFE\xFF");
  if (big_endian || text.starts_with("\xFF\xFE")) text = from_utf16(text, big_endian);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  // The JSON parser would take a zero byte for the end, and drop the rest unseen.
  if (text.find('\0') != std::string::npos) throw UsageError(not_text);
  return text;
}

std::string without_trailing_commas(std::string text) {
  constexpr std::size_t none = std::string::npos;
  const auto past = [&text](std::size_t at, std::string_view end) {
    return std::min(text.find(end, at + 2), text.size()) + end.size() - 1;
  };
  std::size_t comma = none;
  char last = '[';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      at = past(at, rest[1] == '/' ? "\n" : "*/");
    } else if (!trim(rest.substr(0, 1)).empty()) {
      if ((rest[0] == ']' || rest[0] == '}') && comma != none) text[comma] = ' ';
      comma = rest[0] == ',' && last != '[' && last != '{' ? at : none;
      last = rest[0];
      if (last != '"') continue;
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    }
  }
  return text;
}

}  // namespace interopbench::harness
