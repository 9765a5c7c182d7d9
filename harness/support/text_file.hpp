#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace interopbench::harness {

/// The text of a UTF-8 or UTF-16 file, as UTF-8 with no byte order mark. Throws UsageError for a file that
/// cannot be read, is no text, or is over `max_megabytes`; the message leaves naming the file to the caller.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes);

/// JSON with a space for each comma that ends a list or an object, which the parser has no option for.
[[nodiscard]] std::string without_trailing_commas(std::string text);

}  // namespace interopbench::harness
