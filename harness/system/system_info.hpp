#pragma once

#include <map>
#include <optional>
#include <string>

#include "graphics/backend.hpp"
#include "support/platform.hpp"
#include "system/nvml.hpp"

namespace interopbench::harness {

/// All that is known of the machine: plain data, so that a test can describe any set-up.
struct SystemInfo {
  platform::Host host;
  std::map<std::string, std::string, std::less<>> variables;  ///< Those that bear on GPUs and are set.
  CudaSystem cuda;
  bool cuda_answered = true;         ///< False where asking crashed or hung; `cuda.problem` says how.
  std::optional<CudaDevice> device;  ///< The one to measure on.
  int oldest_architecture = 0;       ///< Of this build's kernels: 75 is compute capability 7.5.
  std::optional<bool> hardware_scheduling;
  NvmlReading nvml;
  std::map<std::string, AdapterList, std::less<>> surveys;  ///< By backend, for those that were asked.

  [[nodiscard]] std::optional<std::string> variable(std::string_view name) const {
    const auto found = variables.find(name);
    if (found == variables.end()) return {};
    return found->second;
  }
};

}  // namespace interopbench::harness
