// The bare hand-off: acquire and release with no CUDA work, then the spot check. The contents must survive.
// Its control, `unshared`, shows how much of that is the GPU switching between the two sides' contexts.

#include <optional>

#include "catalog/routes.hpp"
#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

class EmptyHandOff final : public Workload {
 public:
  EmptyHandOff(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        desc_(spec.access.empty() ? surface_desc() : with_access(surface_desc(), Access::read_only)),
        surfaces_(resources_.reserve_shared(in_each_format(desc_), ring_items())) {
    resources_.require_pass(Pass::check, in_each_format(desc_));
    if (desc_.access == Access::read_only)
      writer_.emplace(context, in_each_format(surface_desc()), desc_.resource == Resource::buffer,
                      batch_items());
  }

  void prepare() override {
    if (writer_) {
      frame_.with_graphics(surfaces_.all(), writer_->work(), [&] {
        for (std::size_t i = 0; i < ring_items(); ++i)
          writer_->write(surfaces_.resource(i), i % batch_items(), seed_of(i));
      });
    } else {
      frame_.with_cuda(surfaces_.all(), [&](const Lease& lease) {
        for_each_part({.items = ring_items()}, desc_, [&](std::size_t i, Part part) {
          kernels_.fill(lease.view(surfaces_.surface(i), part), surfaces_.surface(i).desc().format,
                        part_seed(seed_of(i), part));
        });
      });
    }
    frame_.finish();
  }

  Surfaces surfaces_of(const HandOff& hand_off) override {
    return surfaces_.groups(hand_off.first, hand_off.items);
  }

  void run(const HandOff& hand_off) override {
    const Surfaces slot = surfaces_of(hand_off);
    start_with_cuda(slot, [](const Lease&) {});
    frame_.with_graphics(slot, with_load(Work::compute), [&] {
      for (std::size_t i = hand_off.first; i < hand_off.first + hand_off.items; ++i)
        verifier_.check(surfaces_.resource(i), seed_of(i));
      load_graphics();
    });
  }

  /// With no kernel to wait for, a hand-off through the CPU's waits never wakes CUDA.
  [[nodiscard]] bool has_turns() const override {
    return route_named(spec_.route).sharing != Sharing::host_synced;
  }

 private:
  static std::uint32_t seed_of(std::size_t index) { return HandOff{}.seed(index); }

  SurfaceDesc desc_;
  SharedPool& surfaces_;
  std::optional<PatternWriter> writer_;
};

/// The sides take turns on memory of their own. Nothing orders them on the GPU, so the CPU waits for each,
/// and does so in the baselines too: the overhead is then the switches alone.
class Unshared final : public Workload {
 public:
  Unshared(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        memory_(resources_.reserve_cuda(linear_descs_for({tiny}), 1)),
        image_(resources_.reserve_graphics({tiny}, 1)),
        writer_(context, {tiny}, false, 1) {
    if (route_named(spec.route).runs_in_queue())
      refuse("kernels in a Vulkan queue have no context of their own to switch to");
    if (ring_items() > spec.surfaces() || !spec.access.empty() || spec.waits_on_cpu() || spec.is_pageable() ||
        spec.reorders_acquire())
      refuse("unshared has no surface, so no ring, batch, flag, wait or order applies to it");
    resources_.require_pass(Pass::check, tiny);
  }

  [[nodiscard]] std::uint64_t payload_bytes() const override { return 0; }
  [[nodiscard]] bool has_turns() const override { return false; }

  void prepare() override {
    frame_.with_cuda({}, [&](const Lease&) { kernels_.fill(memory_[0].view(), tiny.format, seed); });
    frame_.with_graphics({}, writer_.work(), [&] { writer_.write(image_[0], 0, seed); });
    frame_.finish();
  }

  void run(const HandOff& /*hand_off*/) override {
    frame_.with_cuda({}, [&](const Lease&) {
      kernels_.check(memory_[0].view(), tiny.format, seed, verifier_.checks_every_texel());
      load_cuda();
    });
    frame_.finish();
    frame_.with_graphics({}, Work::any, [&] {
      verifier_.check(image_[0], seed);
      load_graphics();
    });
    frame_.finish();
  }

 private:
  static constexpr SurfaceDesc tiny{Resource::texture2d, Format::rgba8, {16, 16}};
  static constexpr std::uint32_t seed = 1;

  CudaPool& memory_;
  GraphicsPool& image_;
  PatternWriter writer_;
};

std::unique_ptr<Workload> make_handoff(CaseContext& context, const Case& spec) {
  constexpr std::array<Choice<decltype(WorkloadInfo::make)>, 2> methods{
      {{"empty", make_workload<EmptyHandOff>}, {"unshared", make_workload<Unshared>}}};
  return row_named(methods, spec.method).meaning(context, spec);
}

}  // namespace

WorkloadInfo handoff_workload() {
  return {.name = "handoff",
          .summary = "acquire and release with no CUDA work; as a control, turns with nothing shared",
          .methods = {"empty", "unshared"},
          .axes = with_frame_axes({"acquire", "resource", "count", "in-flight", "batch", "access", "levels"}),
          .mixes_formats = true,
          .make = make_handoff};
}

}  // namespace interopbench::harness
