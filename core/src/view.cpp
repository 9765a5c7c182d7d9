#include "interopbench/view.hpp"

#include <string>

namespace interopbench {

View View::linear(const void* address, Format format, Extent extent, std::uint64_t row_pitch,
                  std::uint64_t slice_pitch) {
  if (address == nullptr)
    throw Error(ErrorKind::misuse, "the address of a linear view is null: allocate its memory first");
  View view;
  view.handle = reinterpret_cast<std::uint64_t>(address);
  view.extent = extent;
  view.texel_bytes = info(format).texel_bytes;
  const std::uint64_t row = std::uint64_t{extent.width} * view.texel_bytes;
  view.row_pitch = row_pitch != 0 ? row_pitch : row;
  view.slice_pitch = slice_pitch != 0 ? slice_pitch : view.row_pitch * extent.height;
  if (view.row_pitch < row || view.slice_pitch < view.row_pitch * extent.height) {
    throw Error(ErrorKind::misuse,
                "a pitch is smaller than the row or slice that it spans; pitches are in bytes");
  }
  if (row > 0x7fffffff)
    throw Error(ErrorKind::misuse, "a row is longer than 2 GB; split it into several rows");
  return view;
}

View View::corner(Extent size) const {
  if (size.width > extent.width || size.height > extent.height || size.depth > extent.depth) {
    throw Error(ErrorKind::misuse, "the corner is larger than the view");
  }
  View view = *this;
  view.extent = size;
  return view;
}

View View::slice(std::uint32_t z) const {
  if (layout != Layout::linear || z >= extent.depth) {
    throw Error(ErrorKind::misuse,
                "slice " + std::to_string(z) + " needs linear memory that is deeper than that");
  }
  View view = corner({extent.width, extent.height, 1});
  view.handle += z * slice_pitch;
  return view;
}

void View::require_texel_bytes(std::size_t kernel_texel_bytes) const {
  if (kernel_texel_bytes == texel_bytes) return;
  throw Error(ErrorKind::misuse, "the kernel's texels are " + std::to_string(kernel_texel_bytes) +
                                     " bytes but the surface's are " + std::to_string(texel_bytes) +
                                     " bytes: change the kernel's type, or give the surface a sized format "
                                     "that matches it (unsized GL_RGBA is 4 bytes, whatever was uploaded)");
}

void View::require(bool is_linear, std::size_t kernel_texel_bytes) const {
  if (is_linear != (layout == Layout::linear)) {
    throw Error(ErrorKind::misuse, is_linear ? "an image has no pointer: use surface(), or share a buffer"
                                             : "a buffer has no surface object: use pointer()");
  }
  require_texel_bytes(kernel_texel_bytes);
}

}  // namespace interopbench
