#pragma once

#include "catalog/routes.hpp"
#include "workloads/table.hpp"

/// How a case takes part in its task's ranking. Results carry the answers, so that reports need not know
/// them.
namespace interopbench::harness {

enum class Role : std::uint8_t {
  contender,
  limit,    ///< What the others could at best reach.
  control,  ///< It leaves out a part of the task, to show what that part costs.
};

[[nodiscard]] inline std::string_view name(Role role) {
  constexpr std::array<std::string_view, 3> names{"contender", "limit", "control"};
  return names.at(static_cast<std::size_t>(role));
}

[[nodiscard]] inline Role role_of(const Case& spec) {
  // With no kernel to wait for, a hand-off through the CPU's waits never wakes CUDA.
  if (spec.workload == "handoff" &&
      (spec.method == "unshared" || route_named(spec.route).sharing == Sharing::host_synced))
    return Role::control;
  return spec.method == workload_named(spec.workload).limit_method ? Role::limit : Role::contender;
}

/// Whether the workload can stand for a user's frame, and so be advised on.
[[nodiscard]] inline bool is_whole_frame(const WorkloadInfo& workload) {
  return contains(workload.axes, "hz") && workload.name != "handoff";
}

/// The metric that is the case's frame.
[[nodiscard]] inline std::string_view frame_metric(const Case& spec) {
  return spec.is_paced() ? "latency_us" : "frame_us";
}

[[nodiscard]] inline std::string_view ranked_by(const Case& spec) {
  return spec.is_paced() ? frame_metric(spec) : workload_named(spec.workload).ranked_by.text;
}

}  // namespace interopbench::harness
