#pragma once

#include <functional>

#include "app/workers/protocol.hpp"

namespace interopbench::harness {

/// Answers the requests on standard input until it ends. An exception from `answer` becomes an `error` reply.
void serve(const std::function<Reply(const Request&)>& answer);

/// Serves with the real drivers.
void run_worker(Backend* backend);

}  // namespace interopbench::harness
