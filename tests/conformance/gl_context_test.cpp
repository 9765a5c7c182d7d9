// The caller's EGL contexts: which one is current, and that they outlast a device.

#define EGL_NO_X11
#include <glad/gl.h>
// After glad, which has the types that both define.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "conformance/conformance.hpp"
#include "conformance/expect_error.hpp"
#include "gl/passes/external_route.hpp"
#include "interopbench/kernel/texel_access.hpp"

namespace interopbench::conformance {
namespace {

/// A second context, current while it lives.
class OtherContext {
 public:
  explicit OtherContext(bool shares_objects, EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT) {
    const std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                        4,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        5,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        profile,
                                        EGL_NONE};
    own_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, shares_objects ? first_ : EGL_NO_CONTEXT,
                            version.data());
    EXPECT_NE(own_, EGL_NO_CONTEXT);
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, own_);
  }
  ~OtherContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, first_);
    eglDestroyContext(display_, own_);
  }

 private:
  EGLDisplay display_ = eglGetCurrentDisplay();
  EGLContext first_ = eglGetCurrentContext();
  EGLContext own_;
};

TEST_P(Route, AnotherContextGetsAPlainErrorAndKeepsItsObjects) {
  const auto graphics = open();
  Device& device = graphics->device();
  Surface surface = device.create({});
  {
    Use use = device.use({surface.get()});
    const OtherContext other(false);
    std::array<GLuint, 8> buffers{};
    glCreateBuffers(buffers.size(), buffers.data());
    constexpr std::uint32_t own_word = 0x11111111;
    for (const GLuint buffer : buffers) glNamedBufferStorage(buffer, sizeof own_word, &own_word, 0);
    std::array<GLuint, 8> textures{};
    glCreateTextures(GL_TEXTURE_2D, textures.size(), textures.data());
    expect_error("another OpenGL context", [&] { return device.acquire({surface.get()}); });
    expect_error("another OpenGL context", [&] { return device.use({surface.get()}); });
    expect_error("another OpenGL context", [&] { return device.create({}); });
    use = {};
    surface.reset();
    expect_error("another OpenGL context", [&] { device.throw_deferred_error(); });
    for (const GLuint texture : textures) EXPECT_EQ(glIsTexture(texture), GL_TRUE);
    for (const GLuint buffer : buffers) {
      std::uint32_t word = 0;
      glGetNamedBufferSubData(buffer, 0, sizeof word, &word);
      EXPECT_EQ(word, own_word);
    }
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  }
  surface = device.create({});
  device.use({surface.get()}).end();
  surface.reset();
  const OtherContext sharing(true);
  surface = device.create({});
  EXPECT_EQ(device.acquire({surface.get()}).view(*surface).extent, Extent{});
  surface.reset();
}

TEST(GlStaged, WorksInACompatibilityContextWhateverItsPixelTransferState) {
  const auto first = backend().open({"gl/staged", cuda_device()});
  const OtherContext compatible(false, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
  const auto device = gl::make_staged_device(eglGetProcAddress, make_cpu_compute());
  constexpr SurfaceDesc desc{Resource::texture2d, Format::rgba8, {16, 16}};
  const Surface created = device->create(desc);
  expect_error("not a texture3d", [&] {
    return gl::adopt(*device, gl::name_of(*created), {Resource::texture3d, desc.format, desc.extent});
  });
  constexpr std::uint32_t white = ~0U;
  glClearTexImage(gl::name_of(*created), 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
  constexpr GLenum red_scale = 0x0D14;
  reinterpret_cast<void (*)(GLenum, GLfloat)>(eglGetProcAddress("glPixelTransferf"))(red_scale, 0.5F);
  const Surface adopted = gl::adopt(*device, gl::name_of(*created), desc);
  for (int frame = 0; frame < 2; ++frame) {
    EXPECT_EQ(load_texel(device->acquire({adopted.get()}).view(*adopted), 15, 15, 0).low, white);
    device->use({adopted.get()}).end();
  }
  GLfloat scale = 0;
  glGetFloatv(red_scale, &scale);
  EXPECT_EQ(scale, 0.5F);
}

TEST(GlExternal, TheCallersContextOutlastsTheDevice) {
  if (!cuda_device()) GTEST_SKIP() << "it needs an NVIDIA GPU. " << query_cuda().problem;
  const auto context = backend().open({"gl/staged", cuda_device()});
  for (std::uint32_t round = 1; round <= 3; ++round) {
    static_cast<void>(gl::open_external_route(eglGetProcAddress, make_cuda_compute())->create({}));
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 1, 1);
    glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &round);
    std::uint32_t texel = 0;
    glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof texel, &texel);
    EXPECT_EQ(texel, round);
  }
}

}  // namespace
}  // namespace interopbench::conformance
