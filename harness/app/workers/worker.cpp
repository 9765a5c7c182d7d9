#include "app/workers/worker.hpp"

#include <iostream>

#include "app/workers/drivers.hpp"
#include "support/platform.hpp"

namespace interopbench::harness {

void serve(const std::function<Reply(const Request&)>& answer) {
  const platform::File replies = platform::take_standard_output();
  const auto send = [&replies](const std::string& message) {
    const std::string line = std::string(reply_mark) + message + "\n";
    std::fwrite(line.data(), 1, line.size(), replies.get());
    std::fflush(replies.get());
  };
  send(greeting());
  for (std::string line; std::getline(std::cin, line);) {
    try {
      send(encode(answer(decode_request(line))));
    } catch (const std::exception& error) {
      send(encode(failed_reply(Status::error, error.what())));
    }
  }
}

void run_worker(Backend* backend) {
  Drivers drivers(backend);
  serve([&drivers](const Request& request) { return drivers.ask(request, 0); });
}

}  // namespace interopbench::harness
