#include "graphics/pass_constants.hpp"

#include "kernels/pattern.hpp"

namespace interopbench::harness {

PassConstants pass_constants(const SurfaceDesc& desc, Part part, std::uint32_t seed, Transform transform) {
  const PatternLayout layout = pattern_layout(desc.format);
  PassConstants constants{};
  for (std::size_t c = 0; c < 4; ++c) {
    constants.mask.at(c) = layout.mask[c];
    constants.scale.at(c) = layout.scale[c];
    constants.step.at(c) = layout.step[c];
    constants.bits_and_offset.at(c) = layout.bits[c] | std::uint32_t{layout.offset[c]} << 8;
  }
  constants.size = desc.part_extent(part.level);
  constants.texel_bytes = info(desc.format).texel_bytes;
  constants.seed = seed;
  constants.layer = part.layer;
  constants.level = part.level;
  constants.transform = static_cast<std::uint32_t>(transform);

  // Under half a step, only one stored value passes. Video is converted in floats and may round either way.
  const bool video = transform == Transform::from_nv12 || transform == Transform::from_p010;
  constants.tolerance = video ? 1.49F : layout.is_float ? 0.0F : 0.49F;
  constants.is_srgb = info(desc.format).kind == ChannelKind::srgb;
  constants.is_float = layout.is_float;
  constants.row_texels = desc.extent.width;
  constants.slice_texels = desc.extent.width * desc.extent.height;
  constants.plane_mask = transform == Transform::from_p010 ? 0xffc0 : 0xff;
  constants.plane_scale = transform == Transform::from_p010 ? 65535.0F : 255.0F;
  return constants;
}

Extent check_groups(const PassConstants& constants) {
  return constants.every_texel != 0 ? Grid{constants.size}.blocks() : Extent{};
}

}  // namespace interopbench::harness
