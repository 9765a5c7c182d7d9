#include "measure/frame_context.hpp"

#include <fmt/core.h>

#include <utility>

namespace interopbench::harness {
namespace {

std::optional<std::string> describe_mismatch(std::string_view side, CheckCounters counters,
                                             std::uint32_t checks) {
  if (counters.wrong_texels != 0) {
    return fmt::format("{} read {} wrong texels in {} checks", side, counters.wrong_texels, counters.checks);
  }
  if (counters.checks != checks)
    return fmt::format("{} ran {} of its {} checks", side, counters.checks, checks);
  return {};
}

}  // namespace

FrameContext::FrameContext(Graphics& graphics, WorkloadKernels& kernels, bool copies_through_host)
    : graphics_(graphics),
      kernels_(kernels),
      shares_queue_(graphics.device().compute().kind() == ComputeKind::vulkan_queue),
      resources_(graphics, copies_through_host) {}

FrameContext::~FrameContext() {
  // After an error, work may still be queued on what is about to be destroyed.
  try {
    set_mode(FrameMode::both);
    finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error is already on its way.
  }
}

Lease FrameContext::begin_cuda(Surfaces surfaces) {
  kernels_.barrier();
  cuda_was_last_ = true;
  // CUDA must not wait for work that has not been submitted.
  if (shares_queue_) {
    unflushed_ = true;
  } else {
    flush();
  }
  if (mode_ != FrameMode::both) return {};
  const Clock::time_point start = Clock::now();
  Lease lease = graphics_.device().acquire(surfaces);
  call_times_.map_us += microseconds_since(start);
  return lease;
}

void FrameContext::end_cuda(Lease& lease) {
  const Clock::time_point start = Clock::now();
  lease.release();
  call_times_.unmap_us += microseconds_since(start);
}

void FrameContext::render(GraphicsResource& image, std::uint32_t seed) {
  const SurfaceDesc& desc = image.desc();
  for (std::uint32_t level = 0; level < desc.levels; ++level) {
    const std::uint32_t slices = desc.layers() * desc.part_extent(level).depth;
    for (Part part{0, level}; part.layer < slices; ++part.layer) {
      graphics_.render(image, pass_constants(desc, part, part_seed(seed, part)));
    }
  }
}

void FrameContext::run_check(GraphicsResource& source, PassConstants constants) {
  constants.every_texel = verifying_;
  graphics_.check(source, constants);
  ++graphics_checks_;
}

void FrameContext::check(GraphicsResource& source, std::uint32_t seed, Transform transform) {
  const SurfaceDesc& desc = source.desc();
  for (std::uint32_t left = desc.part_count(); left > 0; --left) {
    const Part part = desc.part(left - 1);
    run_check(source, pass_constants(desc, part, part_seed(seed, part), transform));
    if (!verifying_) break;
  }
}

void FrameContext::check_corner(GraphicsResource& source, std::uint32_t seed, Extent corner) {
  PassConstants constants = pass_constants(source.desc(), {}, seed);
  constants.size = corner;
  run_check(source, constants);
}

void FrameContext::draw(Pass pass, GraphicsResource& target, GraphicsResource& source,
                        GraphicsResource* chroma) {
  graphics_.draw(pass, target, source, chroma, pass_constants(target.desc(), {}, 0));
}

void FrameContext::flush() {
  if (!std::exchange(unflushed_, false)) return;
  graphics_.flush();
  graphics_busy_ = true;
}

void FrameContext::finish() {
  if (unflushed_ || graphics_busy_) graphics_.finish();
  unflushed_ = graphics_busy_ = false;
  if (!shares_queue_ && mode_ != FrameMode::graphics_only) compute().wait();
}

void FrameContext::wait_for_consumer() { cuda_was_last_ && !unflushed_ ? compute().wait() : finish(); }

void FrameContext::set_mode(FrameMode sides) {
  if (sides == mode_) return;
  const FrameMode previous = std::exchange(mode_, FrameMode::both);
  kernels_.ignore_mismatches(false);
  held_lease_.release();
  held_use_.end();
  unflushed_ = true;
  if (previous == FrameMode::both) {
    finish();
  } else {
    static_cast<void>(finish_and_check());
  }
  if (sides == FrameMode::cuda_only) held_lease_ = graphics_.device().acquire(resources_.all_surfaces());
  if (sides == FrameMode::graphics_only) held_use_ = graphics_.device().use(resources_.all_surfaces());
  kernels_.ignore_mismatches(sides == FrameMode::cuda_only);
  mode_ = sides;
}

std::optional<std::string> FrameContext::finish_and_check() {
  finish();
  const std::uint32_t cuda_checks = kernels_.checks_launched();
  const auto by_cuda = describe_mismatch("the compute side", kernels_.take_counters(), cuda_checks);
  const auto by_graphics =
      describe_mismatch("graphics", graphics_.take_counters(), std::exchange(graphics_checks_, 0));
  return by_cuda ? by_cuda : by_graphics;
}

}  // namespace interopbench::harness
