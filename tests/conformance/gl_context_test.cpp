// The caller's EGL contexts: which one is current, and that they outlast a device.

#define EGL_NO_X11
#include <glad/gl.h>
// After glad, which has the types that both define.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "conformance/conformance.hpp"
#include "conformance/expect_error.hpp"
#include "gl/passes/external_route.hpp"

namespace interopbench::conformance {
namespace {

/// A second context, current while it lives.
class OtherContext {
 public:
  explicit OtherContext(bool shares_objects) {
    constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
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
