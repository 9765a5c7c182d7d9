#include "workers/worker_process.hpp"

#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace interopbench::harness {
namespace {

constexpr std::chrono::milliseconds tick{250};
constexpr std::size_t kept_error_bytes = 400;
constexpr double seconds_to_leave = 5;

}  // namespace

WorkerProcess::WorkerProcess(const std::filesystem::path& program, double timeout,
                             std::function<void()> while_waiting)
    : child_(program, std::string(worker_flag)), while_waiting_(std::move(while_waiting)) {
  const std::string said = receive(timeout);
  if (said == greeting()) return;
  throw WorkerFault(Status::error,
                    fmt::format("it is {} and this is {}: build or install both again", said, greeting()));
}

Reply WorkerProcess::ask(const Request& request, double timeout) {
  errors_.clear();
  child_.write(encode(request) + "\n");
  const std::string line = receive(timeout);
  try {
    return decode_reply(line);
  } catch (const std::exception& error) {
    throw WorkerFault(Status::error, fmt::format("the worker's reply cannot be read: {}", error.what()));
  }
}

void WorkerProcess::dismiss() {
  child_.close_input();
  for (const Stopwatch waited; waited.seconds() < seconds_to_leave && platform::stop_signal() == 0;) {
    if (child_.read(tick).ended) return;
    while_waiting_();
  }
}

std::string WorkerProcess::receive(double timeout) {
  const Stopwatch waited;
  for (;;) {
    for (std::size_t end = unread_.find('\n'); end != std::string::npos; end = unread_.find('\n')) {
      const std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      const std::size_t mark = line.find(reply_mark);
      if (mark != std::string::npos) return line.substr(mark + reply_mark.size());
    }
    // Asked before reading: a reply that came while this process was suspended is not late.
    const bool late = waited.seconds() > timeout;
    const platform::Child::Output output = child_.read(late ? std::chrono::milliseconds(0) : tick);
    if (platform::stop_signal() != 0) throw Interrupted();
    unread_ += output.out;
    errors_ += output.err;
    if (errors_.size() > kept_error_bytes) {
      // Paths go first, since half of one would no longer be recognised.
      errors_ =
          without_folders(errors_.substr(errors_.size() - std::min(errors_.size(), 8 * kept_error_bytes)));
      errors_.erase(0, errors_.size() - std::min(errors_.size(), kept_error_bytes));
    }
    if (output.ended) {
      throw WorkerFault(Status::error,
                        fmt::format("the worker process died ({}){}", child_.end(), last_words()));
    }
    if (late && (output.out.empty() || !mentions(unread_, reply_mark))) {
      throw WorkerFault(Status::timeout,
                        fmt::format("no answer in {} s: the driver hung, or --timeout is too short{}",
                                    timeout, last_words()));
    }
    if (output.out.empty()) while_waiting_();
  }
}

std::string WorkerProcess::last_words() const {
  const std::string_view words = trim(errors_);
  return words.empty() ? "" : ". It printed: " + printable(without_folders(std::string(words)));
}

}  // namespace interopbench::harness
