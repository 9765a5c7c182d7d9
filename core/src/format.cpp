#include "interopbench/format.hpp"

namespace interopbench {
namespace {

using enum Format;
using enum ChannelKind;

/// A format whose channels are all `width` bits wide and lie in the order red, green, blue, alpha.
constexpr FormatInfo plain(Format format, std::string_view name, ChannelKind kind, int channels, int width,
                           std::string_view gl, std::string_view vulkan, std::string_view dxgi) {
  FormatInfo row{format,
                 name,
                 kind,
                 static_cast<std::uint8_t>(channels),
                 static_cast<std::uint8_t>(channels * width / 8),
                 {},
                 {},
                 gl,
                 vulkan,
                 dxgi};
  for (std::size_t c = 0; c < row.channels; ++c) {
    row.bits.at(c) = static_cast<std::uint8_t>(width);
    row.offset.at(c) = static_cast<std::uint8_t>(c * row.bits.at(c));
  }
  return row;
}

// clang-format off
constexpr std::array table{
  plain(r8,       "r8",       unorm,  1, 8,  "GL_R8",       "VK_FORMAT_R8_UNORM",            "DXGI_FORMAT_R8_UNORM"),
  plain(rg8,      "rg8",      unorm,  2, 8,  "GL_RG8",      "VK_FORMAT_R8G8_UNORM",          "DXGI_FORMAT_R8G8_UNORM"),
  plain(rgba8,    "rgba8",    unorm,  4, 8,  "GL_RGBA8",    "VK_FORMAT_R8G8B8A8_UNORM",      "DXGI_FORMAT_R8G8B8A8_UNORM"),
  plain(r16,      "r16",      unorm,  1, 16, "GL_R16",      "VK_FORMAT_R16_UNORM",           "DXGI_FORMAT_R16_UNORM"),
  plain(rg16,     "rg16",     unorm,  2, 16, "GL_RG16",     "VK_FORMAT_R16G16_UNORM",        "DXGI_FORMAT_R16G16_UNORM"),
  plain(rgba16,   "rgba16",   unorm,  4, 16, "GL_RGBA16",   "VK_FORMAT_R16G16B16A16_UNORM",  "DXGI_FORMAT_R16G16B16A16_UNORM"),
  plain(r16f,     "r16f",     sfloat, 1, 16, "GL_R16F",     "VK_FORMAT_R16_SFLOAT",          "DXGI_FORMAT_R16_FLOAT"),
  plain(rg16f,    "rg16f",    sfloat, 2, 16, "GL_RG16F",    "VK_FORMAT_R16G16_SFLOAT",       "DXGI_FORMAT_R16G16_FLOAT"),
  plain(rgba16f,  "rgba16f",  sfloat, 4, 16, "GL_RGBA16F",  "VK_FORMAT_R16G16B16A16_SFLOAT", "DXGI_FORMAT_R16G16B16A16_FLOAT"),
  plain(r32f,     "r32f",     sfloat, 1, 32, "GL_R32F",     "VK_FORMAT_R32_SFLOAT",          "DXGI_FORMAT_R32_FLOAT"),
  plain(rg32f,    "rg32f",    sfloat, 2, 32, "GL_RG32F",    "VK_FORMAT_R32G32_SFLOAT",       "DXGI_FORMAT_R32G32_FLOAT"),
  plain(rgba32f,  "rgba32f",  sfloat, 4, 32, "GL_RGBA32F",  "VK_FORMAT_R32G32B32A32_SFLOAT", "DXGI_FORMAT_R32G32B32A32_FLOAT"),
  plain(r8ui,     "r8ui",     ChannelKind::uint, 1, 8,  "GL_R8UI",     "VK_FORMAT_R8_UINT",           "DXGI_FORMAT_R8_UINT"),
  plain(rg8ui,    "rg8ui",    ChannelKind::uint, 2, 8,  "GL_RG8UI",    "VK_FORMAT_R8G8_UINT",         "DXGI_FORMAT_R8G8_UINT"),
  plain(rgba8ui,  "rgba8ui",  ChannelKind::uint, 4, 8,  "GL_RGBA8UI",  "VK_FORMAT_R8G8B8A8_UINT",     "DXGI_FORMAT_R8G8B8A8_UINT"),
  plain(r32ui,    "r32ui",    ChannelKind::uint, 1, 32, "GL_R32UI",    "VK_FORMAT_R32_UINT",          "DXGI_FORMAT_R32_UINT"),
  plain(rg32ui,   "rg32ui",   ChannelKind::uint, 2, 32, "GL_RG32UI",   "VK_FORMAT_R32G32_UINT",       "DXGI_FORMAT_R32G32_UINT"),
  plain(rgba32ui, "rgba32ui", ChannelKind::uint, 4, 32, "GL_RGBA32UI", "VK_FORMAT_R32G32B32A32_UINT", "DXGI_FORMAT_R32G32B32A32_UINT"),
  FormatInfo{bgra8, "bgra8", unorm, 4, 4, {8, 8, 8, 8}, {16, 8, 0, 24},
             "", "VK_FORMAT_B8G8R8A8_UNORM", "DXGI_FORMAT_B8G8R8A8_UNORM"},
  plain(srgba8, "srgba8", srgb, 4, 8, "GL_SRGB8_ALPHA8", "VK_FORMAT_R8G8B8A8_SRGB", "DXGI_FORMAT_R8G8B8A8_UNORM_SRGB"),
  FormatInfo{rgb10a2, "rgb10a2", unorm, 4, 4, {10, 10, 10, 2}, {0, 10, 20, 30},
             "GL_RGB10_A2", "VK_FORMAT_A2B10G10R10_UNORM_PACK32", "DXGI_FORMAT_R10G10B10A2_UNORM"},
  FormatInfo{r11g11b10f, "r11g11b10f", ufloat, 3, 4, {11, 11, 10, 0}, {0, 11, 22, 0},
             "GL_R11F_G11F_B10F", "VK_FORMAT_B10G11R11_UFLOAT_PACK32", "DXGI_FORMAT_R11G11B10_FLOAT"},
  FormatInfo{rgb8, "rgb8", unorm, 3, 4, {8, 8, 8, 0}, {0, 8, 16, 0}, "GL_RGB8", "", ""},
  plain(rgba_unsized, "rgba-unsized", unorm, 4, 8, "GL_RGBA", "", ""),
  plain(d32f, "d32f", depth,  1, 32, "GL_DEPTH_COMPONENT32F", "VK_FORMAT_D32_SFLOAT", "DXGI_FORMAT_D32_FLOAT"),
  plain(nv12, "nv12", planar, 1, 8,  "", "VK_FORMAT_G8_B8R8_2PLANE_420_UNORM", "DXGI_FORMAT_NV12"),
  plain(p010, "p010", planar, 1, 16, "", "VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16", "DXGI_FORMAT_P010"),
  plain(rgba8_typeless,   "rgba8-typeless",   unorm,  4, 8,  "", "", "DXGI_FORMAT_R8G8B8A8_TYPELESS"),
  plain(rgba16f_typeless, "rgba16f-typeless", sfloat, 4, 16, "", "", "DXGI_FORMAT_R16G16B16A16_TYPELESS"),
  plain(r32f_typeless,    "r32f-typeless",    sfloat, 1, 32, "", "", "DXGI_FORMAT_R32_TYPELESS"),
  plain(rgb8_packed, "rgb8-packed", unorm,  3, 8,  "",          "VK_FORMAT_R8G8B8_UNORM",     ""),
  plain(rgb32f,      "rgb32f",      sfloat, 3, 32, "GL_RGB32F", "VK_FORMAT_R32G32B32_SFLOAT", "DXGI_FORMAT_R32G32B32_FLOAT"),
  plain(rgba8_snorm, "rgba8-snorm", snorm, 4, 8,  "GL_RGBA8_SNORM", "VK_FORMAT_R8G8B8A8_SNORM",    "DXGI_FORMAT_R8G8B8A8_SNORM"),
  plain(r16_snorm,   "r16-snorm",   snorm, 1, 16, "GL_R16_SNORM",   "VK_FORMAT_R16_SNORM",         "DXGI_FORMAT_R16_SNORM"),
  plain(rg16_snorm,  "rg16-snorm",  snorm, 2, 16, "GL_RG16_SNORM",  "VK_FORMAT_R16G16_SNORM",      "DXGI_FORMAT_R16G16_SNORM"),
  plain(r16i,        "r16i",        sint,  1, 16, "GL_R16I",        "VK_FORMAT_R16_SINT",          "DXGI_FORMAT_R16_SINT"),
  plain(r32i,        "r32i",        sint,  1, 32, "GL_R32I",        "VK_FORMAT_R32_SINT",          "DXGI_FORMAT_R32_SINT"),
  plain(rgba32i,     "rgba32i",     sint,  4, 32, "GL_RGBA32I",     "VK_FORMAT_R32G32B32A32_SINT", "DXGI_FORMAT_R32G32B32A32_SINT"),
  FormatInfo{sbgra8, "sbgra8", srgb, 4, 4, {8, 8, 8, 8}, {16, 8, 0, 24},
             "", "VK_FORMAT_B8G8R8A8_SRGB", "DXGI_FORMAT_B8G8R8A8_UNORM_SRGB"},
  FormatInfo{d24s8, "d24s8", depth, 1, 4, {24, 0, 0, 0}, {},
             "GL_DEPTH24_STENCIL8", "VK_FORMAT_D24_UNORM_S8_UINT", "DXGI_FORMAT_D24_UNORM_S8_UINT"},
};
// clang-format on

constexpr bool in_enum_order() {
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (static_cast<std::size_t>(table.at(i).format) != i) return false;
  }
  return table.back().format == d24s8;
}
static_assert(in_enum_order(), "one row for each Format, in the enum's order");

}  // namespace

std::span<const FormatInfo> all_formats() noexcept { return table; }

const FormatInfo& info(Format format) noexcept { return table[static_cast<std::size_t>(format)]; }

}  // namespace interopbench
