#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "catalog/case.hpp"

namespace interopbench::harness {

/// The cases of a plan: a JSON object of axes, or a list of such objects. Throws UsageError with the line.
[[nodiscard]] std::vector<Case> parse_plan(const std::string& text);
[[nodiscard]] std::vector<Case> read_plan(const std::filesystem::path& path);

}  // namespace interopbench::harness
