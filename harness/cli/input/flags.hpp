#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace interopbench::harness {

struct Flag {
  std::string_view name;         ///< Without its dashes.
  std::string_view placeholder;  ///< Empty for a switch.
  std::string help;
  std::function<void(const std::string&)> read;  ///< Gets each value, and throws UsageError for a bad one.
  bool is_list = false;
};
using Flags = std::vector<Flag>;

/// Returns false where the words ask for help. With `rest`, the flags end at "--" or at the first word that
/// is none, and the words from there on go into it. Throws UsageError.
[[nodiscard]] bool parse_flags(const Flags& flags, std::vector<std::string> words,
                               std::vector<std::string>* rest = nullptr);

[[nodiscard]] Flag path_flag(std::string_view name, std::string help,
                             std::optional<std::filesystem::path>& path);

}  // namespace interopbench::harness
