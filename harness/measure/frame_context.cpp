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

Lease FrameContext::acquire(Device& device, Surfaces surfaces) {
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
  Lease lease = device.acquire(surfaces);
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

void FrameContext::release(Lease& lease, Surfaces surfaces) {
  if (slow_turns_ > 0) end_slowly(lease, surfaces);
  end_cuda(lease, surfaces);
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

void FrameContext::wait_for(Side side) {
  if (side == Side::cuda && !shares_queue_) return graphics_.device().compute().wait();
  if (queue_ != Queue::finished) graphics_.finish();
  queue_ = Queue::finished;
}

void FrameContext::finish() {
  wait_for(Side::graphics);
  if (alone_ != Side::graphics) wait_for(Side::cuda);
}

void FrameContext::wait_for_consumer() { last_turn_ == Side::cuda ? wait_for(Side::cuda) : finish(); }

}  // namespace interopbench::harness
