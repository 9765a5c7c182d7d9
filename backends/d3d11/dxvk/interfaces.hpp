#pragma once

// The beginnings of DXVK's own COM interfaces, for which it installs no header. Only the order and the
// parameters of their methods matter.

#include <vulkan/vulkan_core.h>

#include "d3d11/interop/errors.hpp"

namespace interopbench::d3d11::dxvk {

/// IDXGIVkInteropAdapter.
struct Adapter : IUnknown {
  static constexpr GUID id{0x3a6d8f2c, 0xb0e8, 0x4ab4, {0xb4, 0xdc, 0x4f, 0xd2, 0x48, 0x91, 0xbf, 0xa5}};
  virtual void handles(VkInstance*, VkPhysicalDevice*) = 0;
};

/// IDXGIVkInteropSurface.
struct Texture : IUnknown {
  static constexpr GUID id{0x5546cf8c, 0x77e7, 0x4341, {0xb0, 0x5d, 0x8d, 0x4d, 0x50, 0x00, 0xe7, 0x7d}};
  virtual HRESULT device(IUnknown**) = 0;
  /// Also stops DXVK from moving the image. The layout is the one that it rests in.
  virtual HRESULT image(VkImage*, VkImageLayout*, VkImageCreateInfo*) = 0;
};

/// IDXGIVkInteropDevice.
struct Queue : IUnknown {
  static constexpr GUID id{0xe2ef5fa5, 0xdc21, 0x4af7, {0x90, 0xc4, 0xf6, 0x7e, 0xf6, 0xa0, 0x93, 0x23}};
  virtual void handles(VkInstance*, VkPhysicalDevice*, VkDevice*) = 0;
  virtual void queue(VkQueue*, std::uint32_t* family) = 0;
  virtual void change_layout(Texture*, const VkImageSubresourceRange*, VkImageLayout from,
                             VkImageLayout to) = 0;
  virtual void flush() = 0;
  /// Waits until what was flushed has been submitted. Direct3D may not be called before `unlock`.
  virtual void lock() = 0;
  virtual void unlock() = 0;
};

/// ID3D11VkExtDevice1.
struct Addresses : IUnknown {
  static constexpr GUID id{0xcfcf64ef, 0x9586, 0x46d0, {0xbc, 0xa4, 0x97, 0xcf, 0x2c, 0xa6, 0x1b, 0x06}};
  virtual BOOL has_extension(std::uint32_t) = 0;
  /// Also stops DXVK from moving the buffer.
  virtual bool range_of(ID3D11Resource*, std::uint64_t* address, std::uint64_t* bytes) = 0;
};

template <class Interface>
[[nodiscard]] ComPtr<Interface> interface_of(IUnknown* object) {
  ComPtr<Interface> result;
  check(object->QueryInterface(Interface::id, reinterpret_cast<void**>(result.GetAddressOf())),
        "asking for an interface of DXVK's");
  return result;
}

}  // namespace interopbench::d3d11::dxvk
