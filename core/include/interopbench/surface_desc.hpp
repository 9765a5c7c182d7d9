#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "interopbench/error.hpp"
#include "interopbench/format.hpp"

namespace interopbench {

/// A buffer holds its texels tightly packed, row after row. Only OpenGL has renderbuffers.
enum class Resource : std::uint8_t { buffer, texture2d, texture3d, array, cube, renderbuffer };

inline constexpr std::array all_resources{Resource::buffer, Resource::texture2d, Resource::texture3d,
                                          Resource::array,  Resource::cube,      Resource::renderbuffer};

[[nodiscard]] std::string_view name(Resource resource) noexcept;
/// For messages: "a cube", "an array".
[[nodiscard]] std::string with_article(Resource resource);

/// What CUDA does with a surface under a lease. A promise: routes skip work because of it.
enum class Access : std::uint8_t {
  read_write,
  read_only,
  write_discard,  ///< CUDA overwrites all of it and reads nothing; what graphics wrote is lost.
};

struct Extent {
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t depth = 1;  ///< Slices of a 3D texture or a buffer, layers of an array, 6 for a cube.

  [[nodiscard]] constexpr std::uint64_t texels() const { return std::uint64_t{width} * height * depth; }
  friend constexpr bool operator==(const Extent&, const Extent&) = default;
};

/// One layer (or cube face) of one mip level. A level of a 3D texture is one part, with all its slices.
struct Part {
  std::uint32_t layer = 0;
  std::uint32_t level = 0;
};

using Subresource = Part;
using ResourceKind = Resource;

struct SurfaceDesc {
  Resource resource = Resource::texture2d;
  Format format = Format::rgba8;
  Extent extent = {};
  std::uint32_t levels = 1;
  Access access = Access::read_write;
  /// Also state `access` when registering, not only as a map flag. Only gl/register can.
  bool access_at_registration = false;
  /// Makes a staged route copy through ordinary memory with blocking calls, as most programs do. It is
  /// slower, and is there to be measured. Other routes ignore it.
  bool pageable = false;

  /// An array is, even with one layer.
  [[nodiscard]] bool is_layered() const noexcept {
    return resource == Resource::array || resource == Resource::cube;
  }
  [[nodiscard]] std::uint32_t layers() const noexcept;
  [[nodiscard]] std::uint32_t part_count() const noexcept { return layers() * levels; }
  /// Parts are numbered level by level, and by layer within a level.
  [[nodiscard]] Part part(std::uint32_t index) const noexcept { return {index % layers(), index / layers()}; }
  [[nodiscard]] std::uint32_t index_of(Part part) const noexcept {
    return part.level * layers() + part.layer;
  }
  /// The levels down to one texel.
  [[nodiscard]] std::uint32_t most_levels() const noexcept;
  [[nodiscard]] Extent part_extent(std::uint32_t level) const noexcept;
  [[nodiscard]] std::uint64_t part_bytes(std::uint32_t level) const noexcept;
  /// Where a part starts when all of them are packed tightly, in their order.
  [[nodiscard]] std::uint64_t part_offset(Part part) const noexcept;
  [[nodiscard]] std::uint64_t bytes() const noexcept { return part_offset({0, levels}); }
};

/// The size to give a buffer, so that shaders which read whole words stay inside it.
[[nodiscard]] inline std::uint64_t padded_bytes(const SurfaceDesc& desc) {
  return (desc.bytes() + 15) / 16 * 16;
}

/// Why no API could make such a surface.
[[nodiscard]] Refusal why_invalid(const SurfaceDesc& desc);

}  // namespace interopbench
