#pragma once

#include <cstdint>
#include <string>

#include "catalog/case.hpp"
#include "catalog/routes.hpp"
#include "measure/load.hpp"

namespace interopbench::harness {

/// One hand-off: `batch` frames of all their surfaces, in one slot of the ring.
struct HandOff {
  std::uint64_t number = 0;  ///< Rises over the whole case, so that no frame repeats an earlier one.
  std::size_t first = 0;     ///< The index of the slot's first item.
  std::size_t items = 1;

  [[nodiscard]] std::uint32_t seed(std::size_t item) const {
    return pattern_word(static_cast<std::uint32_t>(number * items + item), 1, 1, 1);
  }
};

template <class Meaning>
struct Choice {
  std::string_view name;
  Meaning meaning;
};

/// What a frame does, written once for all routes. The constructor reserves its resources.
class Workload {
 public:
  Workload(CaseContext& context, const Case& spec);
  virtual ~Workload() = default;

  /// Once, after the resources have been allocated.
  virtual void prepare() {}
  /// Before the baselines, which nothing may pace.
  virtual void prepare_flat_out() {}
  virtual void run(const HandOff& hand_off) = 0;
  /// Those that the hand-off acquires first, where the workload takes `--acquire`.
  [[nodiscard]] virtual Surfaces surfaces_of(const HandOff& /*hand_off*/) { return {}; }
  [[nodiscard]] virtual bool acquires_ahead() const { return spec_.acquires_ahead(); }
  /// Finishes what earlier hand-offs left for later ones.
  virtual void drain() {}

  [[nodiscard]] virtual std::uint64_t payload_bytes() const;
  /// False where `run` is not a frame with a hand-off, or is not the sum of two sides.
  [[nodiscard]] virtual bool has_frames() const { return true; }
  [[nodiscard]] virtual bool has_baselines() const { return has_frames(); }

  /// Whether the sides hand over, so that gaps and spans mean something.
  [[nodiscard]] virtual bool has_turns() const { return has_baselines(); }
  /// Whether the growth of GPU memory and handles over the timed frames is reported.
  [[nodiscard]] virtual bool could_leak() const { return false; }

  /// For workloads that report `copy_us`: "cold" or "warm", and one sample of it.
  [[nodiscard]] virtual std::string cache() const { return {}; }
  [[nodiscard]] virtual double sample_copy(const HandOff& /*hand_off*/) { return 0; }

  /// Refuses an `--access` that fits none of the reserved surfaces.
  void require_access_used() const;

 protected:
  [[nodiscard]] bool method_is(std::string_view method) const { return spec_.method == method; }
  /// What the case's method means. Each constructor calls this or `copier`, so that a method which is only in
  /// the catalog is not measured as another.
  template <class Meaning>
  [[nodiscard]] Meaning by_method(std::initializer_list<Choice<Meaning>> choices) const {
    return row_named(choices, spec_.method).meaning;
  }
  [[nodiscard]] Compute& compute() const { return graphics_.device().compute(); }
  void draw(Pass pass, GraphicsResource& target, GraphicsResource& source,
            GraphicsResource* chroma = nullptr);
  /// The surface that the case's axes describe. A texture has four channels where the case's pixels have
  /// three.
  [[nodiscard]] SurfaceDesc surface_desc() const {
    return {spec_.resource, spec_.resource == Resource::buffer ? spec_.format : texture_format(spec_.format),
            spec_.size, spec_.levels};
  }
  /// A buffer for the texels of level 0 of that surface.
  [[nodiscard]] SurfaceDesc buffer_desc() const { return {Resource::buffer, spec_.format, spec_.size}; }
  /// `desc` with its texels as a buffer or linear memory holds them, which differs only for packed RGB.
  [[nodiscard]] SurfaceDesc as_linear(SurfaceDesc desc) const {
    if (is_packed_rgb(spec_.format)) desc.format = spec_.format;
    return desc;
  }
  /// Whether the pixels gain or lose a channel between linear memory and the surface.
  [[nodiscard]] bool converts_rgb() const { return surface_desc().format != spec_.format; }
  /// For a method that leaves the pixels in the surface.
  void refuse_converting_rgb() const;
  /// `desc` in each of the case's formats, which a frame's items take in turn.
  [[nodiscard]] Descs in_each_format(SurfaceDesc desc) const;
  /// The loads of a hand-off. A writer runs its load first and a reader last, so that no load hides a race.
  void load_cuda() const { cuda_load_.run(spec_.batch); }
  void load_graphics() const { graphics_load_.run(spec_.batch); }
  [[nodiscard]] const LoadRunner& load_of(Side side) const {
    return side == Side::cuda ? cuda_load_ : graphics_load_;
  }
  /// CUDA's turn in a frame that starts with it: the load, `apart()`, which touches no surface, and then
  /// `touching(lease)`. The case says whether the surfaces are acquired before all three or before the last.
  template <class Apart, class Touching>
  void start_with_cuda(Surfaces surfaces, Apart&& apart, Touching&& touching) {
    const auto own_work = [&](const Lease&) {
      load_cuda();
      apart();
    };
    if (spec_.acquires_late()) frame_.with_cuda({}, own_work);
    frame_.with_cuda(surfaces, [&](const Lease& lease) {
      if (!spec_.acquires_late()) own_work(lease);
      touching(lease);
    });
  }
  template <class Touching>
  void start_with_cuda(Surfaces surfaces, Touching&& touching) {
    start_with_cuda(surfaces, [] {}, touching);
  }
  /// The work of a graphics turn that also has the load.
  [[nodiscard]] Work with_load(Work work) const { return spec_.graphics_ms > 0 ? work | Work::draw : work; }
  /// `desc` with the flags that the case asks for, given what CUDA really does with it.
  [[nodiscard]] SurfaceDesc with_access(SurfaceDesc desc, Access actual);
  /// The copier that the method names. A Vulkan queue is refused `memcpy`, and so is a conversion.
  [[nodiscard]] Copier copier() const;
  /// Refuses the packed, swizzled and otherwise special formats, for `use`.
  void require_plain_format(std::string_view use) const;
  void require_colour_format() const;

  [[nodiscard]] std::size_t batch_items() const { return spec_.surfaces() * spec_.batch; }
  [[nodiscard]] std::size_t ring_items() const { return batch_items() * spec_.in_flight; }

  Graphics& graphics_;
  WorkloadKernels& kernels_;
  CaseResources& resources_;
  FrameContext& frame_;
  Verifier& verifier_;
  const Case spec_;

 private:
  LoadRunner cuda_load_;
  LoadRunner graphics_load_;
  bool access_used_ = false;
};

template <class Kind>
std::unique_ptr<Workload> make_workload(CaseContext& context, const Case& spec) {
  return std::make_unique<Kind>(context, spec);
}

/// Calls `visit(item, part)` for every part of every item of a hand-off.
template <class Visit>
void for_each_part(const HandOff& hand_off, const SurfaceDesc& desc, Visit&& visit) {
  for (std::size_t item = 0; item < hand_off.items; ++item) {
    for (std::uint32_t i = 0; i < desc.part_count(); ++i) visit(item, desc.part(i));
  }
}

/// One part of a surface within linear memory that holds all of them; see `linear_descs_for`.
[[nodiscard]] View part_in(Storage& memory, const SurfaceDesc& desc, Part part);
/// Linear memory that has room for all the parts of each.
[[nodiscard]] Descs linear_descs_for(Descs descs);

}  // namespace interopbench::harness
