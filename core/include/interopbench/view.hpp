#pragma once

#include <cstddef>
#include <cstdint>

#include "interopbench/surface_desc.hpp"

struct cudaArray;

namespace interopbench {

enum class Layout : std::uint8_t { linear, surface2d, surface3d, layered };
using ViewKind = Layout;

/// One part of a surface as a kernel takes it: a pitched pointer or a surface object. It owns nothing. One
/// that came from a lease is valid until the lease is released.
struct View {
  std::uint64_t handle = 0;  ///< The address of linear memory, or else a cudaSurfaceObject_t.
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;
  cudaArray* array = nullptr;  ///< For CUDA's copy calls. Null for linear memory and inside a Vulkan queue.
  Extent extent = {};
  std::uint32_t layer = 0;  ///< What to pass to surf2DLayeredread and -write when the layout is `layered`.
  std::uint8_t texel_bytes = 0;
  Layout layout = Layout::linear;
  bool wide = false;  ///< Accesses wider than a texel are known to work; see CopyKernels::widened.

  /// Memory of your own. Pitches are in bytes; zero means tightly packed.
  [[nodiscard]] static View linear(const void* address, Format format, Extent extent,
                                   std::uint64_t row_pitch = 0, std::uint64_t slice_pitch = 0);

  /// The corner of this view that starts at its first texel.
  [[nodiscard]] View corner(Extent size) const;
  /// One slice of linear memory.
  [[nodiscard]] View slice(std::uint32_t z) const;

  /// Both throw where the view is of the other kind, or where `Texel` is not the size of the real texels: a
  /// kernel would read garbage or write out of bounds without any error from CUDA.
  template <class Texel>
  [[nodiscard]] Texel* pointer() const {
    require(true, sizeof(Texel));
    return reinterpret_cast<Texel*>(handle);
  }
  template <class Texel>
  [[nodiscard]] unsigned long long surface() const {
    require(false, sizeof(Texel));
    return handle;
  }

  void require_texel_bytes(std::size_t kernel_texel_bytes) const;

 private:
  void require(bool is_linear, std::size_t kernel_texel_bytes) const;
};

}  // namespace interopbench
