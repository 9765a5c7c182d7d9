#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "interopbench/cuda_device.hpp"

namespace interopbench::harness {

/// What NVIDIA's management library says at one moment. What it cannot tell stays empty.
struct NvmlReading {
  std::string driver;
  std::vector<std::string> gpus;  ///< Listed only where CUDA has none of them.
  std::string driver_model;
  std::optional<bool> mig;
  std::optional<bool> drives_display;
  std::optional<std::uint32_t> processes;  ///< Those with a context on the GPU, the caller too if it has one.
  std::optional<std::uint32_t> sm_clock_mhz;
  std::optional<std::uint32_t> max_sm_clock_mhz;
  std::optional<std::uint32_t> memory_clock_mhz;
  std::vector<std::string> throttling;
};

/// Reads `device`, or with none the machine's only GPU. Loads NVML at run time, so a build needs no toolkit.
[[nodiscard]] NvmlReading read_nvml(const std::optional<CudaDevice>& device);

}  // namespace interopbench::harness
