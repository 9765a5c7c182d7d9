#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "cases/plan.hpp"
#include "catalog/routes.hpp"
#include "catalog/values.hpp"
#include "support/platform.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"

#define EXPECT_MENTIONS(text, part) EXPECT_PRED2(mentions, text, part)
#define EXPECT_OMITS(text, part) EXPECT_PRED2(omits, text, part)

namespace interopbench::harness {

using Lines = std::vector<std::string>;

inline bool omits(std::string_view text, std::string_view part) { return !mentions(text, part); }

/// The message of the UsageError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline Case case_of_width(std::uint32_t width, const std::string& route = "gl/register") {
  return {"produce", "surface", route, Resource::texture2d, Format::rgba8, {width, 1, 1}};
}

/// A folder that is removed with all in it.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directory(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  std::filesystem::path write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  /// Puts one of the executables beside the tests here, under another name.
  std::filesystem::path install(const std::string& built, const std::string& name) const {
    const std::string suffix = platform::is_windows ? ".exe" : "";
    std::filesystem::path target = path_ / (name + suffix);
    std::filesystem::copy_file(platform::own_executable().parent_path() / (built + suffix), target);
    return target;
  }

  void install_fake_backends() const {
    install("interopbench_fake_worker", "interopbench-gl");
    install("interopbench_fake_worker", "interopbench-vulkan");
  }

  /// The lines of the fake workers' log that start with `prefix`.
  [[nodiscard]] Lines calls(std::string_view prefix = "") const {
    const std::string log = read("calls");
    Lines lines;
    for (const std::string_view line : split(log, '\n')) {
      if (!line.empty() && line.starts_with(prefix)) lines.emplace_back(line);
    }
    return lines;
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("interopbench-test-" + std::to_string(std::random_device()()));
};

}  // namespace interopbench::harness
