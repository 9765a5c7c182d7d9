#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "measure/backend.hpp"
#include "measure/case.hpp"
#include "measure/outcome.hpp"

namespace interopbench::harness {

struct RoundOptions {
  double min_time = 0.05;  ///< Seconds of sampling before a tight interval may end the round.
  double max_time = 0.15;
  bool verify = true;  ///< Add the untimed run that checks every texel; needed once per case.
  std::uint64_t min_verified_frames = 0;
};

/// Runs cases on one backend. It keeps the last route open and shares baselines between cases, so make one
/// for each round. No call throws: what goes wrong comes back as a status. After `error` the process may
/// have lost its CUDA context and should be replaced.
class CaseRunner {
 public:
  /// With no `cuda` device the staged routes run on the CPU and the others are `unavailable`.
  CaseRunner(Backend& backend, std::optional<CudaDevice> cuda, bool validate = false);
  ~CaseRunner();

  [[nodiscard]] Round run(const Case& spec, const RoundOptions& options);
  /// The check of every texel alone, with no sampler.
  [[nodiscard]] Round verify(const Case& spec, std::uint64_t min_frames = 0);
  [[nodiscard]] FormatProbe probe(std::string_view route, Resource resource, Format format);
  /// The adapter of the route opened last.
  [[nodiscard]] std::optional<Adapter> adapter() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace interopbench::harness
