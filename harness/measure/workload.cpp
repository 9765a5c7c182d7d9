#include "measure/workload.hpp"

#include <fmt/format.h>

#include "catalog/routes.hpp"

namespace interopbench::harness {

Workload::Workload(CaseContext& context, const Case& spec)
    : graphics_(context.graphics),
      kernels_(context.kernels),
      resources_(context.resources),
      frame_(context.frame),
      verifier_(context.verifier),
      spec_(spec),
      cuda_load_(context, find_load(context.loads, Side::cuda, load_ms(spec, Side::cuda))),
      graphics_load_(context, find_load(context.loads, Side::graphics, load_ms(spec, Side::graphics))) {
  // See docs/dxvk.md.
  if (spec.reorders_acquire() && route_named(spec.route).needs_dxvk() && compute().kind() != ComputeKind::cpu)
    refuse("DXVK has hung a GPU, so it runs only the order that has been tried there: leave out --acquire");
  frame_.wait_on_cpu(spec.waits_on_cpu());
  resources_.stage_through_pageable(spec.is_pageable());
  if (spec.format == Format::rgb8)
    resources_.note("rgb8 takes 4 bytes a texel, also in buffers and transfers; rgb8-packed takes 3");
  if (!is_packed_rgb(spec.format)) return;
  verifier_.ignore_alpha();
  kernels_.load_conversions();
}

void Workload::refuse_converting_rgb() const {
  if (!converts_rgb()) return;
  refuse(
      fmt::format("a texture has four channels, so {} needs a method that converts, such as kernel-copy, or "
                  "--resource buffer",
                  name(spec_.format)));
}

std::uint64_t Workload::payload_bytes() const {
  std::uint64_t bytes = 0;
  for (const SurfaceDesc& desc : in_each_format(as_linear(surface_desc()))) bytes += desc.bytes();
  return bytes * spec_.count;
}

Descs Workload::in_each_format(SurfaceDesc desc) const {
  Descs descs{desc};
  for (const Format format : spec_.more_formats) descs.emplace_back(desc).format = format;
  return descs;
}

void Workload::draw(Pass pass, GraphicsResource& target, GraphicsResource& source, GraphicsResource* chroma) {
  graphics_.draw(pass, target, source, chroma, pass_constants(target.desc(), {}, 0));
}

SurfaceDesc Workload::with_access(SurfaceDesc desc, Access actual) {
  const std::string_view asked = spec_.access;
  const bool fits = (actual == Access::read_only && asked.ends_with("read-only")) ||
                    (actual == Access::write_discard && asked.ends_with("write-discard"));
  access_used_ = access_used_ || fits;
  desc.access = fits || asked.empty() ? actual : Access::read_write;
  desc.access_at_registration = fits && asked.starts_with("register-");
  return desc;
}

void Workload::require_access_used() const {
  if (access_used_ || spec_.access.empty() || spec_.access == "none") return;
  refuse(fmt::format("--access {} would be a false promise: {}", spec_.access,
                     spec_.access.ends_with("read-only") ? "CUDA writes this workload's surface"
                                                         : "this workload needs the surface's old contents"));
}

Copier Workload::copier() const {
  if (by_method<bool>({{"kernel-copy", true}, {"memcpy", false}, {"device-to-device", false}}))
    return Copier::kernel;
  if (method_is("memcpy")) refuse_converting_rgb();
  if (route_named(spec_.route).runs_in_queue()) {
    refuse("a Vulkan queue runs kernels but not cudaMemcpy: use a method that is a kernel");
  }
  return Copier::memcpy;
}

void Workload::require_plain_format(std::string_view use) const {
  for (const SurfaceDesc& desc : in_each_format(buffer_desc())) {
    // The table lists the unsigned formats of 1, 2 or 4 like channels first.
    if (desc.format <= Format::rgba32ui || is_signed(desc.format)) continue;
    refuse(fmt::format("{} needs an R, RG or RGBA format of like channels, not {}", use, name(desc.format)));
  }
}

void Workload::require_colour_format() const {
  for (const SurfaceDesc& desc : in_each_format(surface_desc())) {
    if (info(desc.format).kind != ChannelKind::depth) continue;
    refuse(fmt::format("{} needs a colour format; the depth workload measures {}", spec_.workload,
                       name(desc.format)));
  }
}

Descs linear_descs_for(Descs descs) {
  for (SurfaceDesc& desc : descs) {
    const Format format = info(desc.format).kind == ChannelKind::depth ? Format::r32f : desc.format;
    // The smaller levels together are never larger than the first.
    desc = {Resource::buffer,
            format,
            {desc.extent.width, desc.extent.height * (desc.levels > 1 ? 2 : 1), desc.extent.depth}};
  }
  return descs;
}

View part_in(Storage& memory, const SurfaceDesc& desc, Part part) {
  return View::linear(reinterpret_cast<const void*>(memory.view().handle + desc.part_offset(part)),
                      desc.format, desc.part_extent(part.level));
}

}  // namespace interopbench::harness
