#pragma once

#include <d3dcommon.h>

#include <compare>
#include <string>

#include "d3d11/interop/errors.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::d3d11 {

enum class File : std::uint8_t { none, check, fullscreen, points, draw, render, download, load };

/// One file of hlsl/ and the macros that it is compiled with.
struct Shader {
  File file = File::none;
  int variant = 0;             ///< Each file says what its variants are.
  bool integer = false;        ///< Texels are unsigned integers.
  bool swap_red_blue = false;  ///< A buffer holds BGRA, and is viewed as RGBA.
  bool normalised = false;     ///< The buffer that `download` writes is UNORM.

  friend auto operator<=>(const Shader&, const Shader&) = default;
};

struct Program {
  Shader first;  ///< The compute or the vertex shader.
  Shader pixel = {};
  DXGI_FORMAT vertex_format = DXGI_FORMAT_UNKNOWN;  ///< Where a vertex buffer is read.

  friend auto operator<=>(const Program&, const Program&) = default;
};

/// How shaders view a buffer of that format. Buffers have no sRGB views, and need not have BGRA ones.
[[nodiscard]] DXGI_FORMAT element_format(Format format);

/// `desc` is what is rendered or checked, or the target of a draw. For the two `download` passes it has the
/// image's resource and the buffer's format. `upload` is one of the draws.
[[nodiscard]] Program program_for(harness::Pass pass, const SurfaceDesc& desc);

struct Compiled {
  ComPtr<ID3DBlob> code;  ///< Empty if the compiler refused.
  std::string problem;
};

[[nodiscard]] Compiled compile(Shader shader);

}  // namespace interopbench::d3d11
