#pragma once

#include <functional>

#include "workers/protocol.hpp"

namespace interopbench::harness {

/// Answers the requests on standard input until it ends. An exception from `answer` becomes an `error` reply.
/// While an answer takes long, another thread calls `find_fault`; a text from it is sent as the error.
void serve(const std::function<Reply(const Request&)>& answer,
           const std::function<std::string(const Request&)>& find_fault);

/// Serves with the real drivers.
void run_worker(Backend* backend);

}  // namespace interopbench::harness
