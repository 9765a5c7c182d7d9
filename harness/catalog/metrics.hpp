#pragma once

#include <array>
#include <stdexcept>
#include <string_view>

namespace interopbench::harness {

struct MetricInfo {
  std::string_view name;  ///< Its key in a result.
  /// What it is the time of. Results carry this, for reports older than the metric.
  std::string_view meaning;
};

inline constexpr auto metric_table = std::to_array<MetricInfo>({
    {"frame_us", "a frame, with many queued"},
    {"latency_us", "one frame, from idle or from its due time to its completion"},
    {"cpu_us", "the CPU's calls that issue a frame"},
    {"map_us", "the call that hands over to CUDA"},
    {"unmap_us", "the call that hands back"},
    {"copy_us", "a copy, on the GPU's clock"},
    {"register_us", "sharing a surface with CUDA"},
    {"cuda_only_us", "CUDA's work alone"},
    {"graphics_only_us", "graphics' work alone"},
    {"to_cuda_us", "the GPU's gap before CUDA's turn: the true map"},
    {"cuda_span_us", "CUDA's turn on the GPU, stalls included"},
    {"to_graphics_us", "the GPU's gap before graphics' turn: the true unmap"},
    {"graphics_span_us", "graphics' turn on the GPU, stalls included"},
    {"gaps_us", "both gaps together, where the two sides' clocks are not one"},
    {"idle_switch_us", "the GPU's switch to CUDA after a paced frame that acquires ahead"},
});

/// The name of a metric. One that the table lacks does not compile.
struct MetricName {
  consteval MetricName(const char* key) : text(key) {
    for (const MetricInfo& row : metric_table) {
      if (row.name == text) return;
    }
    throw std::logic_error("add the metric to metric_table");
  }

  std::string_view text;
};

}  // namespace interopbench::harness
