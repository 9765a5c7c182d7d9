#include "measure/rig.hpp"

#include <fmt/core.h>

#include <utility>

namespace interopbench::harness {
namespace {

std::optional<std::string> judge(std::string_view side, Tally tally, std::uint32_t checks) {
  if (tally.wrong_texels != 0) {
    return fmt::format("{} read {} wrong texels in {} checks", side, tally.wrong_texels, tally.checks);
  }
  if (tally.checks != checks) return fmt::format("{} ran {} of its {} checks", side, tally.checks, checks);
  return {};
}

}  // namespace

Rig::Rig(Graphics& graphics, Launcher& launcher, bool copies_through_host)
    : graphics_(graphics),
      launcher_(launcher),
      shares_queue_(graphics.device().compute().kind() == ComputeKind::vulkan_queue),
      stock_(graphics, copies_through_host) {}

Rig::~Rig() {
  // After an error, work may still be queued on what is about to be destroyed.
  try {
    set_sides(Sides::both);
    finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error is already on its way.
  }
}

Lease Rig::begin_cuda(Surfaces surfaces) {
  launcher_.barrier();
  cuda_was_last_ = true;
  // CUDA must not wait for work that has not been submitted.
  if (shares_queue_) {
    unflushed_ = true;
  } else {
    flush();
  }
  if (sides_ != Sides::both) return {};
  const Clock::time_point start = Clock::now();
  Lease lease = graphics_.device().acquire(surfaces);
  call_times_.map_us += microseconds_since(start);
  return lease;
}

void Rig::end_cuda(Lease& lease) {
  const Clock::time_point start = Clock::now();
  lease.release();
  call_times_.unmap_us += microseconds_since(start);
}

void Rig::render(GraphicsResource& image, std::uint32_t seed) {
  const SurfaceDesc& desc = image.desc();
  for (std::uint32_t level = 0; level < desc.levels; ++level) {
    const std::uint32_t slices = desc.layers() * desc.part_extent(level).depth;
    for (Part part{0, level}; part.layer < slices; ++part.layer) {
      graphics_.render(image, pass_constants(desc, part, part_seed(seed, part)));
    }
  }
}

void Rig::run_check(GraphicsResource& source, PassConstants constants) {
  constants.every_texel = verifying_;
  graphics_.check(source, constants);
  ++graphics_checks_;
}

void Rig::check(GraphicsResource& source, std::uint32_t seed, Transform transform) {
  const SurfaceDesc& desc = source.desc();
  for (std::uint32_t left = desc.part_count(); left > 0; --left) {
    const Part part = desc.part(left - 1);
    run_check(source, pass_constants(desc, part, part_seed(seed, part), transform));
    if (!verifying_) break;
  }
}

void Rig::check_corner(GraphicsResource& source, std::uint32_t seed, Extent corner) {
  PassConstants constants = pass_constants(source.desc(), {}, seed);
  constants.size = corner;
  run_check(source, constants);
}

void Rig::draw(Pass pass, GraphicsResource& target, GraphicsResource& source, GraphicsResource* chroma) {
  graphics_.draw(pass, target, source, chroma, pass_constants(target.desc(), {}, 0));
}

void Rig::flush() {
  if (!std::exchange(unflushed_, false)) return;
  graphics_.flush();
  graphics_busy_ = true;
}

void Rig::finish() {
  if (unflushed_ || graphics_busy_) graphics_.finish();
  unflushed_ = graphics_busy_ = false;
  if (!shares_queue_ && sides_ != Sides::graphics_only) compute().wait();
}

void Rig::wait_for_consumer() { cuda_was_last_ && !unflushed_ ? compute().wait() : finish(); }

void Rig::set_sides(Sides sides) {
  if (sides == sides_) return;
  const Sides previous = std::exchange(sides_, Sides::both);
  launcher_.set_lenient(false);
  held_lease_.release();
  held_use_.end();
  unflushed_ = true;
  if (previous == Sides::both) {
    finish();
  } else {
    static_cast<void>(settle());
  }
  if (sides == Sides::cuda_only) held_lease_ = graphics_.device().acquire(stock_.all_surfaces());
  if (sides == Sides::graphics_only) held_use_ = graphics_.device().use(stock_.all_surfaces());
  launcher_.set_lenient(sides == Sides::cuda_only);
  sides_ = sides;
}

std::optional<std::string> Rig::settle() {
  finish();
  const std::uint32_t cuda_checks = launcher_.checks_launched();
  const auto by_cuda = judge("the compute side", launcher_.take_tally(), cuda_checks);
  const auto by_graphics = judge("graphics", graphics_.take_tally(), std::exchange(graphics_checks_, 0));
  return by_cuda ? by_cuda : by_graphics;
}

}  // namespace interopbench::harness
