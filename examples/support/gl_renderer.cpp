#include "support/gl_renderer.hpp"

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <stdexcept>

// In place of a loader such as glad. With libglvnd, it serves GLX contexts too.
#define CALL(function, ...) reinterpret_cast<decltype(&(function))>(eglGetProcAddress(#function))(__VA_ARGS__)

namespace example {
namespace {

void close_display(EGLDisplay display) {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}

bool make_context_current(EGLDisplay display) {
  constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                          EGL_NONE};
  if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
  return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

interopbench::Uuid current_gpu() {
  interopbench::Uuid uuid{};
  CALL(glGetUnsignedBytei_vEXT, GL_DEVICE_UUID_EXT, 0, uuid.data());
  return uuid;
}

}  // namespace

std::shared_ptr<void> open_headless_context(const std::optional<interopbench::Uuid>& gpu) {
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (eglGetProcAddress("eglQueryDevicesEXT") != nullptr) {
    CALL(eglQueryDevicesEXT, devices.size(), devices.data(), &count);
  }
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    std::shared_ptr<void> display(CALL(eglGetPlatformDisplayEXT, EGL_PLATFORM_DEVICE_EXT, device, nullptr),
                                  close_display);
    if (make_context_current(display.get()) && (!gpu || *gpu == current_gpu())) return display;
  }
  throw std::runtime_error("EGL has no OpenGL 4.5 on the GPU: `interopbench doctor` says why");
}

GlRenderer::GlRenderer() {
  CALL(glCreateTextures, GL_TEXTURE_2D, 1, &texture_);
  CALL(glTextureStorage2D, texture_, 1, GL_RGBA8, width, height);
  CALL(glCreateFramebuffers, 1, &framebuffer_);
}

interopbench::gl::GetProcAddress GlRenderer::get_proc() { return eglGetProcAddress; }

void GlRenderer::draw(unsigned texture, std::uint32_t frame) const {
  CALL(glNamedFramebufferTexture, framebuffer_, GL_COLOR_ATTACHMENT0, texture, 0);
  CALL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, framebuffer_);
  CALL(glEnable, GL_SCISSOR_TEST);
  for (const Rectangle& shape : picture(frame)) {
    CALL(glScissor, static_cast<GLint>(shape.x), static_cast<GLint>(shape.y),
         static_cast<GLsizei>(shape.width), static_cast<GLsizei>(shape.height));
    CALL(glClearBufferfv, GL_COLOR, 0, to_floats(shape.colour).data());
  }
  CALL(glDisable, GL_SCISSOR_TEST);
}

std::vector<Pixel> GlRenderer::read(unsigned texture) {
  std::vector<Pixel> pixels(image_desc.extent.texels());
  CALL(glGetTextureImage, texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(image_desc.bytes()),
       pixels.data());
  return pixels;
}

std::vector<Pixel> GlRenderer::show(unsigned texture) const {
  CALL(glNamedFramebufferTexture, framebuffer_, GL_COLOR_ATTACHMENT0, texture, 0);
  CALL(glBlitNamedFramebuffer, framebuffer_, 0, 0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
       GL_NEAREST);
  std::vector<Pixel> pixels(image_desc.extent.texels());
  CALL(glReadPixels, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

}  // namespace example
