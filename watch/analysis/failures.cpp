#include "watch/analysis/failures.hpp"

#include "route/cuda_check.hpp"
#include "support/text.hpp"
#include "system/diagnosis.hpp"

namespace interopbench::harness::watch {

WatchFinding explain(const FailedCall& call, std::uint64_t times, const SystemInfo& system) {
  WatchFinding finding{
      "failed-call",
      fmt::format("{} gave error {}, {}.", call.function, call.code,
                  times == 1 ? "once" : counted(times, "time")),
      0, fmt::format("That is {}.", explain_cuda_error(static_cast<int>(call.code))),
      "Check what this call returns. 'interopbench doctor' tries this machine, and 'interopbench "
      "formats' lists what can be shared."};
  if (call.code == 1 && mentions(call.function, "RegisterImage")) {
    finding.cause +=
        " CUDA gives it for a texture that has no storage, or whose format it cannot share, such as "
        "depth, snorm, 10-bit or compressed.";
  }
  // CUDA's other errors name their own cause.
  if (!contains(std::array{201U, 219U, 304U, 999U}, call.code)) return finding;
  if (call.lacked_gl_context) {
    finding.cause = "No OpenGL context was current on the thread that called it.";
    finding.remedy = "Make the context current on that thread, for every registration, map and unmap.";
  } else if (!call.foreign_renderer.empty()) {
    const Finding diagnosis =
        diagnose_misplaced(system, "gl", "The program's OpenGL context", call.foreign_renderer);
    finding.cause = diagnosis.cause;
    finding.remedy = diagnosis.remedy;
  }
  return finding;
}

}  // namespace interopbench::harness::watch
