#include "interopbench/vulkan.hpp"

namespace interopbench::vulkan {

VkFormat format_of(Format format) noexcept {
  switch (format) {
    case Format::r8: return VK_FORMAT_R8_UNORM;
    case Format::rg8: return VK_FORMAT_R8G8_UNORM;
    case Format::rgba8: return VK_FORMAT_R8G8B8A8_UNORM;
    case Format::r16: return VK_FORMAT_R16_UNORM;
    case Format::rg16: return VK_FORMAT_R16G16_UNORM;
    case Format::rgba16: return VK_FORMAT_R16G16B16A16_UNORM;
    case Format::r16f: return VK_FORMAT_R16_SFLOAT;
    case Format::rg16f: return VK_FORMAT_R16G16_SFLOAT;
    case Format::rgba16f: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case Format::r32f: return VK_FORMAT_R32_SFLOAT;
    case Format::rg32f: return VK_FORMAT_R32G32_SFLOAT;
    case Format::rgba32f: return VK_FORMAT_R32G32B32A32_SFLOAT;
    case Format::r8ui: return VK_FORMAT_R8_UINT;
    case Format::rg8ui: return VK_FORMAT_R8G8_UINT;
    case Format::rgba8ui: return VK_FORMAT_R8G8B8A8_UINT;
    case Format::r32ui: return VK_FORMAT_R32_UINT;
    case Format::rg32ui: return VK_FORMAT_R32G32_UINT;
    case Format::rgba32ui: return VK_FORMAT_R32G32B32A32_UINT;
    case Format::bgra8: return VK_FORMAT_B8G8R8A8_UNORM;
    case Format::srgba8: return VK_FORMAT_R8G8B8A8_SRGB;
    case Format::rgb10a2: return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    case Format::r11g11b10f: return VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    case Format::d32f: return VK_FORMAT_D32_SFLOAT;
    case Format::d24s8: return VK_FORMAT_D24_UNORM_S8_UINT;
    case Format::rgb8_packed: return VK_FORMAT_R8G8B8_UNORM;
    case Format::rgb32f: return VK_FORMAT_R32G32B32_SFLOAT;
    case Format::rgba8_snorm: return VK_FORMAT_R8G8B8A8_SNORM;
    case Format::r16_snorm: return VK_FORMAT_R16_SNORM;
    case Format::rg16_snorm: return VK_FORMAT_R16G16_SNORM;
    case Format::r16i: return VK_FORMAT_R16_SINT;
    case Format::r32i: return VK_FORMAT_R32_SINT;
    case Format::rgba32i: return VK_FORMAT_R32G32B32A32_SINT;
    case Format::sbgra8: return VK_FORMAT_B8G8R8A8_SRGB;
    case Format::rgb8:
    case Format::rgba_unsized:
    case Format::rgba8_typeless:
    case Format::rgba16f_typeless:
    case Format::r32f_typeless:
    case Format::nv12:
    case Format::p010: break;
  }
  return VK_FORMAT_UNDEFINED;
}

}  // namespace interopbench::vulkan
