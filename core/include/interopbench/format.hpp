#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace interopbench {

// clang-format off
enum class Format : std::uint8_t {
  r8, rg8, rgba8,
  r16, rg16, rgba16,
  r16f, rg16f, rgba16f,
  r32f, rg32f, rgba32f,
  r8ui, rg8ui, rgba8ui,
  r32ui, rg32ui, rgba32ui,
  bgra8, srgba8, rgb10a2, r11g11b10f,
  rgb8,          ///< Three channels to the API; stored, and seen by CUDA, with a fourth that means nothing.
  rgba_unsized,  ///< OpenGL's GL_RGBA, which drivers store as 8 bits a channel.
  d32f,
  nv12, p010,    ///< Two planes; each is shared as a surface of its own.
  /// Direct3D's typeless textures, as game engines make them, each viewed as the format in its name.
  rgba8_typeless, rgba16f_typeless, r32f_typeless,
  /// Three channels in 3 and 12 bytes, as decoders and tensors hold them. Only a buffer can; see ConvertKernels.
  rgb8_packed, rgb32f,
  rgba8_snorm, r16_snorm, rg16_snorm,
  r16i, r32i, rgba32i,
  sbgra8,
  d24s8,         ///< No route shares it. The APIs lay its bits out differently, so it is copied out first.
};
// clang-format on

enum class ChannelKind : std::uint8_t { unorm, srgb, uint, sfloat, ufloat, depth, planar, snorm, sint };

struct FormatInfo {
  Format format;
  std::string_view name;
  ChannelKind kind;
  std::uint8_t channels;
  std::uint8_t texel_bytes;            ///< In memory; for a planar format, of the first plane.
  std::array<std::uint8_t, 4> bits;    ///< Width of red, green, blue and alpha.
  std::array<std::uint8_t, 4> offset;  ///< Their lowest bit in a little-endian texel.
  /// As each API spells it; empty where the API has no such format.
  std::string_view gl_name, vulkan_name, dxgi_name;
};

[[nodiscard]] std::span<const FormatInfo> all_formats() noexcept;
[[nodiscard]] const FormatInfo& info(Format format) noexcept;
[[nodiscard]] inline std::string_view name(Format format) noexcept { return info(format).name; }
[[nodiscard]] inline bool is_typeless(Format format) noexcept {
  return info(format).dxgi_name.ends_with("_TYPELESS");
}
[[nodiscard]] inline bool is_integer(Format format) noexcept {
  return info(format).kind == ChannelKind::uint || info(format).kind == ChannelKind::sint;
}
[[nodiscard]] inline bool is_signed(Format format) noexcept {
  return info(format).kind == ChannelKind::snorm || info(format).kind == ChannelKind::sint;
}
/// Whether a texel is three channels and nothing else, which no texture's is.
[[nodiscard]] inline bool is_packed_rgb(Format format) noexcept { return info(format).texel_bytes % 3 == 0; }
/// The format of a texture that holds those texels: rgba8 or rgba32f for packed RGB, and otherwise the same.
[[nodiscard]] inline Format texture_format(Format format) noexcept {
  return format == Format::rgb8_packed ? Format::rgba8
                                       : (format == Format::rgb32f ? Format::rgba32f : format);
}

}  // namespace interopbench
