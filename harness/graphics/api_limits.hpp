#pragma once

#include <fmt/format.h>

#include "catalog/routes.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::harness {

/// What no driver of that API can do, so that `list` knows it without one. It takes what `Graphics::support`
/// takes.
[[nodiscard]] inline Refusal why_api_lacks(std::string_view backend, Pass pass, const SurfaceDesc& desc) {
  const BackendInfo& api = backend_named(backend);
  if (!api.transfers_packed_rgb && is_packed_rgb(desc.format) && pass != Pass::check &&
      pass != Pass::draw_points)
    return fmt::format("{} has no transfer between three channels and four: convert in a kernel", api.title);
  if (!api.has_snorm_texel_buffers && pass == Pass::draw_texel_buffer &&
      info(desc.format).kind == ChannelKind::snorm)
    return fmt::format("{} has no texel buffers of snorm formats: use a texture or a vertex buffer",
                       api.title);
  return {};
}

}  // namespace interopbench::harness
