#pragma once

#include <memory>

#include "catalog/case.hpp"

namespace interopbench::harness {

/// Sets cases up on an imaginary device that can do all that its API can, with no driver.
class DryRun {
 public:
  DryRun();
  ~DryRun();

  /// Why every machine would refuse the case.
  [[nodiscard]] Refusal why_not(const Case& spec);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace interopbench::harness
