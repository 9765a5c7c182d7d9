#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "cases/suites.hpp"
#include "system/diagnosis.hpp"
#include "workers/worker_process.hpp"

namespace interopbench::harness {

/// Where the executables are.
struct Installation {
  std::filesystem::path own_program;
  std::string_view own_backend;   ///< Empty for the front program.
  Backend* in_process = nullptr;  ///< Set where this process does the work, and starts no worker.

  [[nodiscard]] std::filesystem::path program_of(std::string_view backend) const;
};

/// A reply whose reason has been explained.
struct ExplainedReply : Reply {
  std::optional<Finding> finding;
};

/// Has workers do all that touches a driver, one worker at a time, and replaces one that fails. A worker's
/// fault comes back as a status; Ctrl-C throws Interrupted.
class Supervisor {
 public:
  struct Timeouts {
    double round;  ///< Seconds for a case.
    double query;  ///< Seconds for starting a worker, and for a question to a driver.
  };

  Supervisor(Installation installation, Timeouts timeouts);
  Supervisor(Installation installation, double timeout);

  /// Called a few times a second while a worker is busy.
  std::function<void()> while_waiting = [] {};

  /// Comes first. It asks the worker of the first of `routes` that has one, which can then go on to measure.
  /// Throws UsageError where CUDA has no such device.
  void find_gpu(std::uint32_t device, const std::vector<std::string_view>& routes);
  [[nodiscard]] const SystemInfo& system() const { return system_; }
  [[nodiscard]] Machine machine() const;

  /// Measures, verifies or probes.
  [[nodiscard]] ExplainedReply perform(RequestKind kind, const Case& spec, const RoundOptions& options = {});
  [[nodiscard]] AdapterList survey(std::string_view backend);
  /// Empty unless a worker is running.
  [[nodiscard]] NvmlReading read_nvml();
  /// The next request gets a fresh worker.
  void dismiss_worker();

 private:
  /// Why the backend has no worker, as far as is known without starting one.
  [[nodiscard]] std::optional<Finding> why_no_worker(std::string_view backend) const;
  Reply ask(std::string_view backend, Request request, double timeout);
  void start_worker(std::string_view backend);

  Installation installation_;
  Timeouts timeouts_;
  SystemInfo system_;
  std::map<std::string_view, std::string> start_failures_;
  std::set<std::string_view> started_once_;
  std::map<std::string_view, std::string> survey_failures_;
  std::string_view worker_backend_;
  std::optional<bool> worker_has_window_;  ///< Empty until it has run a case.
  std::unique_ptr<Worker> worker_;
};

}  // namespace interopbench::harness
