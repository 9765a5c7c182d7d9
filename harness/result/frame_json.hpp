#pragma once

#include <filesystem>

#include "catalog/user_frame.hpp"

namespace interopbench::harness {

/// The frame of a frame file, a watch file or a result. Throws UsageError, which names the step or surface.
[[nodiscard]] UserFrame parse_frame(const std::string& text);
/// The same, and the error names the file.
[[nodiscard]] UserFrame read_frame(const std::filesystem::path& path);

}  // namespace interopbench::harness
