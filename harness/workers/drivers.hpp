#pragma once

#include <memory>

#include "workers/worker_process.hpp"

namespace interopbench::harness {

class CaseRunner;

/// Answers with the real drivers, in this process and with no timeout. With no backend only the questions to
/// CUDA and NVML are answered.
class Drivers final : public Worker {
 public:
  explicit Drivers(Backend* backend);
  ~Drivers() override;

  /// An exception becomes an `error` reply.
  [[nodiscard]] Reply ask(const Request& request, double timeout) override;
  void dismiss() override;

 private:
  Reply answer(const Request& request);
  const CudaSystem& cuda();
  std::optional<CudaDevice> device(const Request& request);
  Backend& backend();
  CaseRunner& runner(const Request& request);

  Backend* backend_;
  std::optional<CudaSystem> cuda_;
  std::unique_ptr<CaseRunner> runner_;
};

}  // namespace interopbench::harness
