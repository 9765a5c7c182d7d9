#include "d3d11/passes/shaders.hpp"

#include <fmt/format.h>

#include <array>

#include "d3d11/interop/formats.hpp"
#include "d3d11/passes/runtime.hpp"

namespace interopbench::embedded {
std::span<const unsigned char> check_hlsl();
std::span<const unsigned char> common_hlsl();
std::span<const unsigned char> fullscreen_hlsl();
std::span<const unsigned char> draw_hlsl();
std::span<const unsigned char> points_hlsl();
std::span<const unsigned char> download_hlsl();
std::span<const unsigned char> render_hlsl();
std::span<const unsigned char> load_hlsl();
}  // namespace interopbench::embedded

namespace interopbench::d3d11 {
namespace {

struct Source {
  const char* name;
  const char* profile;
  std::span<const unsigned char> (*text)();
};

/// In the order of File.
constexpr std::array sources{Source{"check.hlsl", "cs_5_0", embedded::check_hlsl},
                             Source{"fullscreen.hlsl", "vs_4_0", embedded::fullscreen_hlsl},
                             Source{"points.hlsl", "vs_4_0", embedded::points_hlsl},
                             Source{"draw.hlsl", "ps_4_0", embedded::draw_hlsl},
                             Source{"render.hlsl", "ps_4_0", embedded::render_hlsl},
                             Source{"download.hlsl", "cs_5_0", embedded::download_hlsl},
                             Source{"load.hlsl", "ps_4_0", embedded::load_hlsl}};

std::map<Shader, std::string> bytecodes;

}  // namespace

DXGI_FORMAT element_format(Format format) {
  using enum Format;
  const bool four_bytes =
      format == srgba8 || format == bgra8 || format == sbgra8 || format == rgb8 || format == rgba_unsized;
  return dxgi_formats(four_bytes ? rgba8 : info(format).kind == ChannelKind::depth ? r32f : format).typed;
}

Program program_for(harness::Pass pass, const SurfaceDesc& desc) {
  using harness::Pass;
  const ChannelKind kind = info(desc.format).kind;
  const harness::Texels texels = harness::texels_of(desc.format);
  const bool bgra = desc.format == Format::bgra8 || desc.format == Format::sbgra8;
  const int variant = harness::variant_of(pass, desc);
  const Shader fullscreen{File::fullscreen};
  switch (pass) {
    case Pass::check:
      return {{File::check, variant, desc.resource == Resource::buffer ? harness::Texels{} : texels}};
    case Pass::render: return {fullscreen, {File::render, variant, texels}};
    case Pass::download:
    case Pass::download_converting:
      return {{File::download, variant, texels, bgra,
               kind == ChannelKind::snorm
                   ? 2
                   : (kind == ChannelKind::unorm || kind == ChannelKind::srgb ? 1 : 0)}};
    case Pass::draw_planes: return {fullscreen, {File::draw, variant}};
    case Pass::draw_texel_buffer: return {fullscreen, {File::draw, variant, texels, bgra}};
    case Pass::draw_points:
      return {{File::points, 0, texels}, {File::draw, variant, texels}, element_format(desc.format)};
    case Pass::draw_texture: return {fullscreen, {File::draw, variant, texels}};
    case Pass::load: return {fullscreen, {File::load}};
    default: throw Error(ErrorKind::misuse, "that pass has no shader");
  }
}

const std::string& bytecode_of(Shader shader) {
  if (const auto known = bytecodes.find(shader); known != bytecodes.end()) return known->second;
  const Source& source = sources.at(static_cast<std::size_t>(shader.file) - 1);
  const auto text = [](std::span<const unsigned char> bytes) {
    return reinterpret_cast<const char*>(bytes.data());
  };
  const std::string whole = fmt::format(
      "#define VARIANT {}\n#define INTEGER {:d}\n#define SWAP_RED_BLUE {:d}\n#define NORMALISED {:d}\n"
      "#define CHECK_THREADS {}\n#define CHECK_GROUP {}\n{}{}",
      shader.variant, static_cast<int>(shader.texels), shader.swap_red_blue, shader.normalised, check_threads,
      check_group, text(embedded::common_hlsl()), text(source.text()));
  Compiled compiled = compile_hlsl(whole, source.name, source.profile);
  if (compiled.code.empty()) {
    throw Error(ErrorKind::failed,
                fmt::format("the HLSL compiler rejects {}, which takes Windows' own or Wine 10's: {:.300}",
                            source.name, compiled.messages.c_str()));
  }
  return bytecodes.emplace(shader, std::move(compiled.code)).first->second;
}

const std::map<Shader, std::string>& compiled_shaders() { return bytecodes; }

}  // namespace interopbench::d3d11
