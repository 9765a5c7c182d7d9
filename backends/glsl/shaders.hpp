#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>

#include "graphics/graphics.hpp"

/// The shaders that the OpenGL and Vulkan backends share.
namespace interopbench::glsl {

enum class File : std::uint8_t {
  none,
  check_comp,
  fullscreen_vert,
  points_vert,
  render_frag,
  draw_frag,
  load_frag
};

struct Shader {
  File file = File::none;
  int variant = 0;  ///< Each file says what its variants are.
  harness::Texels texels = harness::Texels::floats;

  friend auto operator<=>(const Shader&, const Shader&) = default;
};

struct Program {
  Shader first;  ///< The compute or the vertex shader.
  Shader fragment = {};

  friend auto operator<=>(const Program&, const Program&) = default;
};

/// `desc` is what is rendered or checked, or the target of a draw.
[[nodiscard]] Program program_for(harness::Pass pass, const SurfaceDesc& desc);

/// Complete GLSL, for OpenGL.
[[nodiscard]] std::string source_of(Shader shader);
/// Only in builds with the Vulkan backend.
[[nodiscard]] std::span<const std::uint32_t> spirv_of(Shader shader);

/// The bindings that the shaders declare.
enum Binding : std::uint8_t {
  texture_binding,
  chroma_binding,
  counters_binding,
  buffer_binding,
  texel_buffer_binding
};

}  // namespace interopbench::glsl
