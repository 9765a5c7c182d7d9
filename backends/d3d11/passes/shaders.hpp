#pragma once

#include <compare>
#include <map>
#include <string>

#include "d3d11/interop/errors.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::d3d11 {

/// The threads of a check of every texel, and of one of its groups. A spot check is one group, as in the
/// other APIs.
inline constexpr std::uint32_t check_threads = 1 << 14;
inline constexpr std::uint32_t check_group = 256;

enum class File : std::uint8_t { none, check, fullscreen, points, draw, render, download, load };

/// One file of hlsl/ and the macros that it is compiled with.
struct Shader {
  File file = File::none;
  int variant = 0;  ///< Each file says what its variants are.
  harness::Texels texels = harness::Texels::floats;
  bool swap_red_blue = false;  ///< A buffer holds BGRA, and is viewed as RGBA.
  int normalised = 0;          ///< The buffer that `download` writes is UNORM (1) or SNORM (2).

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

/// `desc` is what is rendered or checked, the vertices of `draw_points`, or the target of another draw. For
/// the two `download` passes it has the image's resource and the buffer's format. `upload` is one of the
/// draws.
[[nodiscard]] Program program_for(harness::Pass pass, const SurfaceDesc& desc);

/// Compiles it the first time, which takes long enough to be shared by a process' devices.
[[nodiscard]] const std::string& bytecode_of(Shader shader);
/// Those that this process has run, for a test that none is left out.
[[nodiscard]] const std::map<Shader, std::string>& compiled_shaders();

}  // namespace interopbench::d3d11
