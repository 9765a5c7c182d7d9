#pragma once

#include "result/result.hpp"
#include "workers/supervisor.hpp"

/// Both throw UsageError where samples of the two runs must not be pooled.
namespace interopbench::harness {

/// `backend` is this executable's, or empty.
void check_own_backend(const Result& earlier, std::string_view backend);

/// The earlier result, to be continued in the circumstances of `now`.
[[nodiscard]] Result continued(Result earlier, Result now, Supervisor& supervisor,
                               const std::string& file_name);

}  // namespace interopbench::harness
