#pragma once

#include <string>

namespace interopbench::harness {

extern const char* const tool_version;
/// Empty in a build from outside a git checkout.
extern const char* const tool_commit;

struct Tool {
  std::string version;
  std::string commit;

  friend bool operator==(const Tool&, const Tool&) = default;
};

}  // namespace interopbench::harness
