#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "catalog/user_frame.hpp"

namespace interopbench::harness {

/// A workload, a method, a route and parameters. Text fields hold the names that the catalog lists.
/// Each field is an axis, with a row in cases/axes.cpp.
struct Case {
  std::string workload;
  std::string method;
  std::string route;
  Resource resource = Resource::texture2d;
  Format format = Format::rgba8;
  Extent size = {1920, 1080, 1};
  std::uint32_t count = 1;
  std::uint32_t in_flight = 1;
  std::uint32_t batch = 1;
  std::string access = {};     ///< Empty: the flags that are true of the workload.
  std::string direction = {};  ///< Empty unless the workload takes one; likewise `region`.
  std::string region = {};
  std::uint32_t levels = 1;
  bool window = false;
  double cuda_ms = 0;
  double graphics_ms = 0;
  double hz = 0;
  std::string wait = "gpu";
  std::vector<Format> more_formats = {};  ///< The rest of the `format` axis, as in "rgba16f+r32f".
  std::string element = "float";
  std::string staging = "pinned";
  std::string acquire = "early";
  /// Of a replay, before its method rewrites it. It is no axis, and all cases of a result share one.
  std::shared_ptr<const UserFrame> frame = {};

  /// The surfaces of one frame.
  [[nodiscard]] std::size_t surfaces() const { return count * (1 + more_formats.size()); }
  [[nodiscard]] bool is_loaded() const { return cuda_ms > 0 || graphics_ms > 0 || frame; }
  /// About how long its loads and its own CPU time make a frame.
  [[nodiscard]] double work_ms() const {
    return frame
               ? frame->total_ms(Action::cuda) + frame->total_ms(Action::draw) + frame->total_ms(Action::cpu)
               : cuda_ms + graphics_ms;
  }
  [[nodiscard]] bool is_paced() const { return hz > 0; }
  [[nodiscard]] bool waits_on_cpu() const { return wait == "cpu"; }
  [[nodiscard]] bool acquires_late() const { return acquire == "late"; }
  [[nodiscard]] bool acquires_ahead() const { return acquire == "ahead"; }
  [[nodiscard]] bool reorders_acquire() const { return acquires_late() || acquires_ahead(); }
  [[nodiscard]] bool is_pageable() const { return staging == "pageable"; }

  friend bool operator==(const Case&, const Case&) = default;
};

/// "1920x1080", or "256x256x256" where there is depth.
[[nodiscard]] std::string size_text(Extent size);

/// "rgba8", or "rgba16f+r32f".
[[nodiscard]] std::string formats_text(const Case& spec);

}  // namespace interopbench::harness
