#include "interopbench/surface_desc.hpp"

#include <algorithm>
#include <bit>
#include <string>

namespace interopbench {

std::string_view name(Resource resource) noexcept {
  constexpr std::array<std::string_view, all_resources.size()> names{"buffer", "texture2d", "texture3d",
                                                                     "array",  "cube",      "renderbuffer"};
  return names[static_cast<std::size_t>(resource)];
}

std::string with_article(Resource resource) {
  return (resource == Resource::array ? "an " : "a ") + std::string(name(resource));
}

std::uint32_t SurfaceDesc::layers() const noexcept {
  return resource == Resource::array || resource == Resource::cube ? extent.depth : 1;
}

std::uint32_t SurfaceDesc::most_levels() const noexcept {
  return static_cast<std::uint32_t>(
      std::bit_width(std::max({extent.width, extent.height, extent.depth / layers()})));
}

Extent SurfaceDesc::part_extent(std::uint32_t level) const noexcept {
  const auto shrink = [level](std::uint32_t side) { return std::max(side >> level, 1U); };
  return {shrink(extent.width), shrink(extent.height), shrink(extent.depth / layers())};
}

std::uint64_t SurfaceDesc::part_bytes(std::uint32_t level) const noexcept {
  return part_extent(level).texels() * info(format).texel_bytes;
}

std::uint64_t SurfaceDesc::part_offset(Part part) const noexcept {
  std::uint64_t offset = part.layer == 0 ? 0 : part.layer * part_bytes(part.level);
  for (std::uint32_t level = 0; level < part.level; ++level) offset += layers() * part_bytes(level);
  return offset;
}

Refusal why_invalid(const SurfaceDesc& desc) {
  using enum Resource;
  const auto [width, height, depth] = desc.extent;
  const std::string kind = with_article(desc.resource);
  const ChannelKind channels = info(desc.format).kind;
  if (width == 0 || height == 0 || depth == 0 || desc.levels == 0) {
    return "a surface needs at least one texel and one level";
  }
  if (depth > 65535) return "a surface is at most 65535 deep, like a kernel's grid";
  if (static_cast<double>(width) * height * depth > 0x1p56) return "the surface's size in bytes overflows";
  if (channels == ChannelKind::planar) {
    return std::string(name(desc.format)) +
           " has two planes: share each as a surface of its own, as the video workload does";
  }
  if ((desc.resource == texture2d || desc.resource == renderbuffer) && depth != 1) {
    return kind + " has no depth: use texture3d or array";
  }
  if (desc.resource == cube && (width != height || depth != 6)) return "a cube has six square faces";
  if (channels == ChannelKind::depth && (desc.resource == texture3d || desc.resource == buffer)) {
    return kind + " cannot hold a depth format: use r32f";
  }
  if (is_packed_rgb(desc.format) && desc.resource != buffer) {
    return "only a buffer holds " + std::string(name(desc.format)) + ": " + kind +
           " has four channels, so use " + std::string(name(texture_format(desc.format))) +
           " and convert in a kernel";
  }
  if (is_typeless(desc.format) && desc.resource == buffer)
    return "only a texture can be typeless: name the format of its view";
  if (desc.levels > 1 && (desc.resource == buffer || desc.resource == renderbuffer)) {
    return kind + " has no mip levels";
  }
  const std::uint32_t most = desc.most_levels();
  if (desc.levels > most) return "this size has at most " + std::to_string(most) + " mip levels";
  return {};
}

}  // namespace interopbench
