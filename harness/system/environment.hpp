#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system/system_info.hpp"

namespace interopbench::harness {

struct GpuRecord {
  std::string name;
  std::string driver;
  std::string uuid;
  std::string compute_capability;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> l2_bytes;
  std::string cuda_runtime;
  std::string cuda_driver;
  std::string driver_model;
  std::optional<bool> hardware_scheduling;
  std::optional<bool> mps;
  std::optional<bool> mig;
  std::optional<bool> drives_display;
  std::optional<std::uint32_t> other_processes;  ///< The most seen.
  std::optional<std::uint32_t> sm_clock_mhz;     ///< The lowest seen under load; likewise the memory's.
  std::optional<std::uint32_t> max_sm_clock_mhz;
  std::optional<std::uint32_t> memory_clock_mhz;
  std::vector<std::string> throttling;
};

/// What could explain a result. It names no host and no user.
struct Environment {
  std::string compute;  ///< "cuda", "cpu" or "stand-in".
  std::string os;
  std::string cpu;
  GpuRecord gpu;
  std::map<std::string, Adapter, std::less<>> backends;
  std::vector<std::string> warnings;
};

/// `system` was gathered before any worker had a context on the GPU.
[[nodiscard]] Environment describe_environment(const SystemInfo& system);

/// Adds a reading taken by a worker that has just measured, and so is itself one of the GPU's processes.
void add_reading_under_load(Environment& environment, const NvmlReading& reading);

/// Keeps the first adapter of each backend.
void add_adapter(Environment& environment, std::string_view backend, Adapter adapter);

[[nodiscard]] bool runs_on_dxvk(const Environment& environment, const std::string& route);
/// Why most programs cannot take the route, however fast it is. Empty for an ordinary route.
[[nodiscard]] std::string_view lasting_drawback(const Environment& environment, const std::string& route);

/// The route as tables name it, so that none is taken for Windows' where DXVK ran it.
[[nodiscard]] std::string route_label(const Environment& environment, const std::string& route);

/// What differs so much that samples of the two must not be pooled, as "driver: 550, now 580".
[[nodiscard]] std::vector<std::string> differences(const Environment& then, const Environment& now);

}  // namespace interopbench::harness
