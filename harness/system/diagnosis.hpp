#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/case.hpp"
#include "catalog/routes.hpp"
#include "measure/outcome.hpp"
#include "system/system_info.hpp"

/// From what is known of the system to causes. These functions ask the system nothing.
namespace interopbench::harness {

struct Finding {
  std::string code;  ///< Stable, for scripts.
  std::string cause;
  std::string remedy;

  [[nodiscard]] std::string text() const { return remedy.empty() ? cause : cause + " " + remedy; }
};

/// "13.0" for CUDA's 13000, and nothing for zero.
[[nodiscard]] std::string cuda_version_text(int version);

/// Why there is no CUDA device; empty where there is one.
[[nodiscard]] std::optional<Finding> diagnose_cuda(const SystemInfo& system);

/// Empty unless the device is older than any that the kernels were built for.
[[nodiscard]] std::optional<Finding> diagnose_old_gpu(const SystemInfo& system, const RouteInfo& route);

/// For a context or window, named by `subject`, that is on `adapter` though CUDA is not.
[[nodiscard]] Finding diagnose_misplaced(const SystemInfo& system, std::string_view backend,
                                         std::string_view subject, std::string_view adapter);

/// What on this machine, which has a CUDA device, would keep a program on that API from sharing.
[[nodiscard]] std::optional<Finding> diagnose_set_up(const SystemInfo& system, std::string_view backend);

/// What lies behind a case that ended with this status and reason; empty where `system` adds nothing.
[[nodiscard]] std::optional<Finding> diagnose_case(const SystemInfo& system, const Case& spec, Status status,
                                                   std::string_view reason);

}  // namespace interopbench::harness
