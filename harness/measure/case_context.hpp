#pragma once

#include "measure/case_resources.hpp"
#include "measure/verifier.hpp"

namespace interopbench::harness {

/// What one case runs on. The frame context goes before the resources, and waits for the work on them.
struct CaseContext {
  Graphics& graphics;
  WorkloadKernels& kernels;
  std::vector<Load> loads = {};
  CaseResources resources{graphics};
  FrameContext frame{graphics, kernels};
  Verifier verifier{graphics, kernels, frame};
};

}  // namespace interopbench::harness
