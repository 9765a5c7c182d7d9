#include "workers/worker.hpp"

#include <future>
#include <iostream>
#include <mutex>

#include "catalog/routes.hpp"
#include "support/platform.hpp"
#include "workers/drivers.hpp"

namespace interopbench::harness {
namespace {

/// Longer than a usual round, so that looking for a fault disturbs none.
constexpr std::chrono::seconds between_looks{3};

}  // namespace

void serve(const std::function<Reply(const Request&)>& answer,
           const std::function<std::string(const Request&)>& find_fault) {
  const platform::File replies = platform::take_standard_output();
  const auto send = [&replies](const std::string& message) {
    const std::string line = std::string(reply_mark) + message + "\n";
    std::fwrite(line.data(), 1, line.size(), replies.get());
    std::fflush(replies.get());
  };
  send(greeting());
  for (std::string line; std::getline(std::cin, line);) {
    std::once_flag once;
    const auto reply = [&](const Reply& content) { std::call_once(once, send, encode(content)); };
    try {
      const Request request = decode_request(line);
      std::future<void> watcher;
      // Destroyed first, which ends the watcher's wait.
      std::promise<void> answering;
      watcher = std::async(std::launch::async, [&, answered = answering.get_future()] {
        while (answered.wait_for(between_looks) == std::future_status::timeout) {
          if (const std::string fault = find_fault(request); !fault.empty())
            return reply(failed_reply(Status::error, fault));
        }
      });
      reply(answer(request));
    } catch (const std::exception& error) {
      reply(failed_reply(Status::error, error.what()));
    }
  }
}

void run_worker(Backend* backend) {
  Drivers drivers(backend);
  serve([&drivers](const Request& request) { return drivers.ask(request, 0); },
        [](const Request& request) {
          const bool runs_kernels = request.kind == RequestKind::measure ||
                                    request.kind == RequestKind::verify || request.kind == RequestKind::probe;
          // Looking would make a CUDA context, in the middle of the timing of a route that has none.
          return runs_kernels && request.device && !route_named(request.spec.route).runs_in_queue()
                     ? cuda_fault(*request.device)
                     : std::string();
        });
}

}  // namespace interopbench::harness
