#pragma once

#include <functional>

#include "catalog/case.hpp"
#include "catalog/routes.hpp"
#include "graphics/backend.hpp"
#include "measure/outcome.hpp"

namespace interopbench::harness {

struct CaseContext;
class CpuMonitor;
class Sampler;
class WorkloadKernels;

/// Runs cases on one backend, and keeps the last route open between them. No call throws: what goes wrong
/// comes back as a status. After `error` the process may have lost its CUDA context and should be replaced.
class CaseRunner {
 public:
  /// With no `cuda` device the staged routes run on the CPU and the others are `unavailable`.
  CaseRunner(Backend& backend, std::optional<CudaDevice> cuda, bool validate = false);
  ~CaseRunner();

  [[nodiscard]] Round run(const Case& spec, const RoundOptions& options);
  /// The check of every texel alone, with no timing.
  [[nodiscard]] Round verify(const Case& spec, std::uint64_t min_frames = 0,
                             const std::vector<Load>& sized = {});
  /// Sets the case up and calls `body`. It sizes the loads that are not among `sized`.
  [[nodiscard]] Round attempt(const Case& spec, const std::function<void(CaseContext&, Sampler&)>& body,
                              const std::vector<Load>& sized = {});
  /// The adapter of the route opened last.
  [[nodiscard]] std::optional<Adapter> adapter() const { return adapter_; }

 private:
  void open(const RouteInfo& route, bool window);
  void close();
  [[nodiscard]] std::vector<Load> loads_for(const Case& spec, const std::vector<Load>& sized);

  Backend& backend_;
  std::optional<CudaDevice> cuda_;
  bool validate_;
  std::optional<Adapter> adapter_;
  std::pair<std::string_view, bool> open_route_;
  std::optional<Error> open_error_;
  std::unique_ptr<CpuMonitor> cpu_;
  std::unique_ptr<Graphics> graphics_;
  std::unique_ptr<WorkloadKernels> kernels_;
};

}  // namespace interopbench::harness
