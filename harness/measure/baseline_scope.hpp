#pragma once

#include "measure/case_context.hpp"

namespace interopbench::harness {

/// While it lives, frames run one side alone. That side holds all of the case's surfaces throughout, so it
/// works on the very same memory with no hand-off.
class BaselineScope {
 public:
  /// The verifier has been asked about the frames so far: `end` drops what it finds.
  BaselineScope(CaseContext& context, Side side) : context_(context) {
    const std::vector<SharedSurface*> surfaces = context.resources.all_surfaces();
    if (side == Side::cuda) lease_ = context.graphics.device().acquire(surfaces);
    if (side == Side::graphics) use_ = context.graphics.device().use(surfaces);
    set_alone(side);
  }
  BaselineScope(const BaselineScope&) = delete;
  BaselineScope& operator=(const BaselineScope&) = delete;
  ~BaselineScope() { set_alone({}); }

  void end() {
    lease_.release();
    use_.end();
    set_alone({});
    // With no hand-off the checks read stale data.
    static_cast<void>(context_.verifier.finish_and_check());
  }

 private:
  void set_alone(std::optional<Side> side) noexcept {
    context_.kernels.ignore_mismatches(side == Side::cuda);
    context_.frame.alone_ = side;
    context_.frame.held_lease_ = side ? &lease_ : nullptr;
    // Either end of a scope may record barriers.
    if (side != Side::cuda) context_.frame.queue_ = FrameContext::Queue::recorded;
  }

  CaseContext& context_;
  Lease lease_;
  Use use_;
};

}  // namespace interopbench::harness
