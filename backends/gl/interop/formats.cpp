#include "gl/interop/api.hpp"

namespace interopbench::gl {

FormatEnums enums_of(Format format) {
  switch (format) {
    case Format::r8: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
    case Format::rg8: return {GL_RG8, GL_RG, GL_UNSIGNED_BYTE};
    case Format::rgba8: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::r16: return {GL_R16, GL_RED, GL_UNSIGNED_SHORT};
    case Format::rg16: return {GL_RG16, GL_RG, GL_UNSIGNED_SHORT};
    case Format::rgba16: return {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
    case Format::r16f: return {GL_R16F, GL_RED, GL_HALF_FLOAT};
    case Format::rg16f: return {GL_RG16F, GL_RG, GL_HALF_FLOAT};
    case Format::rgba16f: return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    case Format::r32f: return {GL_R32F, GL_RED, GL_FLOAT};
    case Format::rg32f: return {GL_RG32F, GL_RG, GL_FLOAT};
    case Format::rgba32f: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    case Format::r8ui: return {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE};
    case Format::rg8ui: return {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE};
    case Format::rgba8ui: return {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE};
    case Format::r32ui: return {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT};
    case Format::rg32ui: return {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT};
    case Format::rgba32ui: return {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT};
    case Format::srgba8: return {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::rgb10a2: return {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    case Format::r11g11b10f: return {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV};
    case Format::rgb8: return {GL_RGB8, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::rgba_unsized: return {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::d32f: return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    case Format::d24s8: return {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8};
    case Format::rgb8_packed: return {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE};
    case Format::rgb32f: return {GL_RGB32F, GL_RGB, GL_FLOAT};
    case Format::rgba8_snorm: return {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE};
    case Format::r16_snorm: return {GL_R16_SNORM, GL_RED, GL_SHORT};
    case Format::rg16_snorm: return {GL_RG16_SNORM, GL_RG, GL_SHORT};
    case Format::r16i: return {GL_R16I, GL_RED_INTEGER, GL_SHORT};
    case Format::r32i: return {GL_R32I, GL_RED_INTEGER, GL_INT};
    case Format::rgba32i: return {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT};
    case Format::bgra8:
    case Format::sbgra8:
    case Format::rgba8_typeless:
    case Format::rgba16f_typeless:
    case Format::r32f_typeless:
    case Format::nv12:
    case Format::p010: break;
  }
  return {};
}

unsigned target_of(Resource resource) {
  switch (resource) {
    case Resource::texture2d: return GL_TEXTURE_2D;
    case Resource::texture3d: return GL_TEXTURE_3D;
    case Resource::array: return GL_TEXTURE_2D_ARRAY;
    case Resource::cube: return GL_TEXTURE_CUBE_MAP;
    case Resource::renderbuffer: return GL_RENDERBUFFER;
    case Resource::buffer: break;
  }
  return 0;
}

}  // namespace interopbench::gl
