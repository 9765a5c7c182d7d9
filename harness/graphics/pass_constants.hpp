#pragma once

#include <array>
#include <cstdint>

#include "interopbench/surface_desc.hpp"

namespace interopbench::harness {

/// What has been done to the pattern by the time that it is checked.
enum class Transform : std::uint8_t { none, invert, blur, from_nv12, from_p010 };

/// What a shader reads and writes a format as. The numbers are the values of the shaders' macro INTEGER.
enum class Texels : std::uint8_t { floats, unsigned_integers, signed_integers };

[[nodiscard]] inline Texels texels_of(Format format) {
  if (!is_integer(format)) return Texels::floats;
  return is_signed(format) ? Texels::signed_integers : Texels::unsigned_integers;
}

/// The constants of every shader in every backend, as eight vectors of four words. The harness fills them, so
/// that all APIs do the same arithmetic.
struct PassConstants {
  std::array<std::uint32_t, 4> mask;  ///< This and the next four are the PatternLayout's.
  std::array<float, 4> scale;
  std::array<float, 4> step;
  std::array<std::uint32_t, 4> bits_and_offset;  ///< bits | offset << 8

  Extent size;  ///< The texels that the pass covers, from the first on.
  std::uint32_t texel_bytes;

  std::uint32_t seed;   ///< For `load`, the iterations of each pixel.
  std::uint32_t layer;  ///< For `render`, also the slice of a 3D texture.
  std::uint32_t level;
  std::uint32_t transform;

  float tolerance;  ///< How far a channel's value times its scale may lie from its code.
  std::uint32_t is_srgb;
  std::uint32_t is_float;
  std::uint32_t every_texel;

  std::uint32_t row_texels;  ///< The pitches of a buffer.
  std::uint32_t slice_texels;
  std::uint32_t plane_mask;  ///< The bits of a video sample,
  float plane_scale;         ///< and the value of a full one.
};
static_assert(sizeof(PassConstants) == 128, "the least room that Vulkan promises for push constants");

/// The chroma plane's pattern has the luma plane's seed plus this.
inline constexpr std::uint32_t chroma_seed_step = 0x3C6EF372;

[[nodiscard]] PassConstants pass_constants(const SurfaceDesc& desc, Part part, std::uint32_t seed,
                                           Transform transform = Transform::none);

/// The workgroups of 16x16 threads that a check needs.
[[nodiscard]] Extent check_groups(const PassConstants& constants);

}  // namespace interopbench::harness
