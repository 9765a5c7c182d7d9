#pragma once

#include "catalog/workloads.hpp"

/// How a case takes part in its task's ranking. Results carry the answers, so that reports need not know
/// them.
namespace interopbench::harness {

enum class Role : std::uint8_t { contender, limit };

[[nodiscard]] inline std::string_view name(Role role) { return role == Role::limit ? "limit" : "contender"; }

[[nodiscard]] inline Role role_of(const Case& spec) {
  return spec.method == workload_named(spec.workload).limit_method ? Role::limit : Role::contender;
}

[[nodiscard]] inline std::string_view ranked_by(const Case& spec) {
  return workload_named(spec.workload).ranked_by.text;
}

}  // namespace interopbench::harness
