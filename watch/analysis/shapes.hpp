#pragma once

#include <optional>

#include "interopbench/surface_desc.hpp"
#include "watch/tracer/event.hpp"

/// A shared object's shape in the library's terms.
namespace interopbench::harness::watch {

[[nodiscard]] inline Resource resource_of(const tracer::Shape& shape) {
  switch (shape.object) {
    case tracer::Object::texture2d: return Resource::texture2d;
    case tracer::Object::texture3d: return Resource::texture3d;
    case tracer::Object::array: return Resource::array;
    case tracer::Object::cube: return Resource::cube;
    case tracer::Object::renderbuffer: return Resource::renderbuffer;
    default: return Resource::buffer;
  }
}

/// Ours with the same channels, if there is one.
[[nodiscard]] inline std::optional<Format> format_of(const tracer::Shape& shape) {
  constexpr std::array kinds{ChannelKind::planar, ChannelKind::unorm, ChannelKind::uint, ChannelKind::sfloat};
  // CUDA sees a fourth channel in a texture of three.
  const int channels = shape.channels == 3 ? 4 : shape.channels;
  for (const FormatInfo& row : all_formats()) {
    if (shape.number != tracer::Number::other &&
        row.kind == kinds.at(static_cast<std::size_t>(shape.number)) && row.channels == channels &&
        row.bits[0] == shape.bits)
      return row.format;
  }
  return {};
}

[[nodiscard]] inline Extent extent_of(const tracer::Shape& shape) {
  return {std::max(shape.width, 1U), std::max(shape.height, 1U),
          shape.object == tracer::Object::cube ? 6 : std::max(shape.depth, 1U)};
}

[[nodiscard]] inline std::uint64_t bytes_of(const tracer::Shape& shape) {
  return shape.width == 0
             ? shape.bytes
             : extent_of(shape).texels() * info(format_of(shape).value_or(Format::rgba8)).texel_bytes;
}

}  // namespace interopbench::harness::watch
