#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

#include "support/platform.hpp"
#include "workers/protocol.hpp"

namespace interopbench::harness {

/// The user asked the program to stop. Not a std::runtime_error, so that no handler of faults takes it for
/// one.
struct Interrupted : std::exception {};

/// A worker crashed, hung, talked nonsense or did not start. It is of no more use.
struct WorkerFault : std::runtime_error {
  WorkerFault(Status outcome, const std::string& reason) : std::runtime_error(reason), status(outcome) {}
  Status status;
};

/// What answers the supervisor's requests. Calls throw WorkerFault or Interrupted; times are in seconds.
class Worker {
 public:
  virtual ~Worker() = default;
  [[nodiscard]] virtual Reply ask(const Request& request, double timeout) = 0;
  /// Releases the GPU in good order.
  virtual void dismiss() = 0;
};

/// The supervisor's end of a worker in another process, which the destructor kills.
class WorkerProcess final : public Worker {
 public:
  /// Waits for the worker's greeting. `while_waiting` is called a few times a second during any wait.
  WorkerProcess(const std::filesystem::path& program, double timeout, std::function<void()> while_waiting);

  [[nodiscard]] Reply ask(const Request& request, double timeout) override;
  void dismiss() override;

 private:
  std::string receive(double timeout);
  /// The end of what it wrote to standard error, as a sentence to append.
  [[nodiscard]] std::string last_words() const;

  platform::Child child_;
  std::function<void()> while_waiting_;
  std::string unread_;
  std::string errors_;
};

}  // namespace interopbench::harness
