#include "glsl/shaders.hpp"

#include <fmt/format.h>

#include <array>

namespace interopbench::embedded {
std::span<const unsigned char> common_glsl();
std::span<const unsigned char> check_comp();
std::span<const unsigned char> fullscreen_vert();
std::span<const unsigned char> points_vert();
std::span<const unsigned char> render_frag();
std::span<const unsigned char> draw_frag();
std::span<const unsigned char> load_frag();
}  // namespace interopbench::embedded

namespace interopbench::glsl {

Program program_for(harness::Pass pass, const SurfaceDesc& desc) {
  using harness::Pass;
  const int variant = harness::variant_of(pass, desc);
  const harness::Texels texels = harness::texels_of(desc.format);
  const Shader fullscreen{File::fullscreen_vert};
  switch (pass) {
    case Pass::check:
      return {{File::check_comp, variant, desc.resource == Resource::buffer ? harness::Texels{} : texels}};
    case Pass::render: return {fullscreen, {File::render_frag, variant, texels}};
    case Pass::draw_planes: return {fullscreen, {File::draw_frag, variant}};
    case Pass::draw_texture:
    case Pass::draw_texel_buffer: return {fullscreen, {File::draw_frag, variant, texels}};
    case Pass::draw_points: return {{File::points_vert, 0, texels}, {File::draw_frag, variant, texels}};
    case Pass::load: return {fullscreen, {File::load_frag}};
    default: throw Error(ErrorKind::misuse, "that pass has no shader");
  }
}

std::string source_of(Shader shader) {
  constexpr std::array files{embedded::check_comp,  embedded::fullscreen_vert, embedded::points_vert,
                             embedded::render_frag, embedded::draw_frag,       embedded::load_frag};
  const auto text = [](std::span<const unsigned char> bytes) {
    return reinterpret_cast<const char*>(bytes.data());
  };
  return fmt::format("#version 450\n#define VARIANT {}\n#define INTEGER {}\n{}{}", shader.variant,
                     static_cast<int>(shader.texels), text(embedded::common_glsl()),
                     text(files.at(static_cast<std::size_t>(shader.file) - 1)()));
}

}  // namespace interopbench::glsl
