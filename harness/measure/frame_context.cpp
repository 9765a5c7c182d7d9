#include "measure/frame_context.hpp"

namespace interopbench::harness {

FrameContext::FrameContext(Graphics& graphics, WorkloadKernels& kernels)
    : graphics_(graphics),
      kernels_(kernels),
      shares_queue_(graphics.device().compute().shares_graphics_queue()) {}

void FrameContext::finish_quietly() noexcept {
  try {
    finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error is already on its way.
  }
}

Lease FrameContext::begin_cuda(Surfaces surfaces) {
  kernels_.barrier();
  last_turn_ = Side::cuda;
  // CUDA must not wait for work that has not been submitted.
  if (shares_queue_) {
    queue_ = Queue::recorded;
  } else {
    flush();
  }
  if (alone_) return {};
  const NvtxRange range("map");
  const Clock::time_point start = Clock::now();
  Lease lease = graphics_.device().acquire(surfaces);
  call_times_.map_us += microseconds_since(start);
  return lease;
}

void FrameContext::end_slowly(const Lease& lease, Surfaces surfaces) {
  const auto written = std::find_if(surfaces.rbegin(), surfaces.rend(), [](const SharedSurface* surface) {
    return surface->desc().access != Access::read_only;
  });
  if (written == surfaces.rend()) return;
  const SurfaceDesc& desc = (*written)->desc();
  kernels_.write_slowly(lease.view(**written, desc.part(desc.part_count() - 1)));
  --slow_turns_;
}

void FrameContext::end_cuda(Lease& lease, Surfaces surfaces) {
  if (waits_on_cpu_ && !alone_ && !surfaces.empty()) graphics_.device().compute().wait();
  const NvtxRange range("unmap");
  const Clock::time_point start = Clock::now();
  lease.release();
  call_times_.unmap_us += microseconds_since(start);
}

void FrameContext::acquire_ahead(Surfaces surfaces) {
  if (alone_) return;
  const NvtxRange range("acquire ahead");
  // Flat out, the switch is part of the next frame's first gap.
  const bool is_idle = queue_ == Queue::finished;
  flush();
  if (is_idle) tell(Side::cuda, Moment::before_acquire);
  graphics_.device().acquire_ahead(surfaces);
  if (!is_idle) return;
  for (const Moment moment : {Moment::acquired, Moment::before_release, Moment::released})
    tell(Side::cuda, moment);
  if (observer_ != nullptr) observer_->was_ahead();
}

void FrameContext::flush() {
  if (queue_ != Queue::recorded) return;
  queue_ = Queue::submitted;
  graphics_.flush();
}

void FrameContext::finish() {
  if (queue_ != Queue::finished) graphics_.finish();
  queue_ = Queue::finished;
  if (!shares_queue_ && alone_ != Side::graphics) graphics_.device().compute().wait();
}

void FrameContext::wait_for_consumer() {
  last_turn_ == Side::cuda && !shares_queue_ ? graphics_.device().compute().wait() : finish();
}

}  // namespace interopbench::harness
