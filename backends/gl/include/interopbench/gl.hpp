#pragma once

// Sharing between CUDA and OpenGL 4.5, or an older context with its extensions. No GL header is included and
// no GL symbol is linked: functions come from your loader.
//
// The context that is current when a device is made, or one that shares its objects, must be current for
// every call on that device, its surfaces and its scopes, their destructors included. Your bindings and
// pixel-transfer state are left as they were, and a GL error of yours stays pending.

#include <memory>

#include "interopbench/device.hpp"

namespace interopbench::gl {

/// Such as eglGetProcAddress or glfwGetProcAddress. It must find core functions too.
using GetProcAddress = void (*(*)(const char* name))();

/// gl/register: cudaGraphicsGLRegisterImage and -Buffer, with map and unmap.
[[nodiscard]] std::shared_ptr<Device> make_register_device(GetProcAddress get_proc,
                                                           std::shared_ptr<StreamCompute> compute);

/// gl/staged: a copy through host memory, which works with any GL driver.
[[nodiscard]] std::shared_ptr<Device> make_staged_device(GetProcAddress get_proc,
                                                         std::shared_ptr<StreamCompute> compute);

/// Shares a texture, renderbuffer or buffer of yours on one of those two devices. It stays yours and must
/// outlive the surface. A `desc` that does not match the object is refused. An unsized GL_RGB texture is
/// Format::rgb8, and a buffer of three bytes a pixel is Format::rgb8_packed. An object with no debug label
/// gets one, by which a later object of the same name is told from it.
[[nodiscard]] Surface adopt(Device& device, unsigned name, const SurfaceDesc& desc);
/// The same, with the size and format that GL reports for level 0. Any kind of texture stands for all of
/// them, and a buffer is a row of r8.
[[nodiscard]] Surface adopt(Device& device, unsigned name, Resource kind);

[[nodiscard]] inline unsigned name_of(const SharedSurface& surface) noexcept {
  return static_cast<unsigned>(surface.native_handle());
}

}  // namespace interopbench::gl
