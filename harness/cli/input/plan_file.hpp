#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "catalog/case.hpp"
#include "result/settings.hpp"

namespace interopbench::harness {

struct PlanFile {
  std::vector<Case> cases;
  std::vector<std::string> left_out = {};  ///< What it asks for that none of the cases has.
  std::optional<Settings> settings = {};   ///< Where the file is a result: how that was measured.
};

/// A JSON object of axes, or a list of such objects. Throws UsageError with the line.
[[nodiscard]] PlanFile parse_plan(const std::string& text);
/// A plan, or a result whose cases are to be measured again.
[[nodiscard]] PlanFile read_plan(const std::filesystem::path& path);

}  // namespace interopbench::harness
