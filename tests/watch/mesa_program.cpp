// An OpenGL program on Mesa that plays CUDA's part itself, through the stand-in for CUPTI. It fails if its GL
// state, its errors or its pixels are not as it left them. Its arguments are words that choose what it does.

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_NONE
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <set>
#include <string>

#include "stand_in_cupti.hpp"

namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::_Exit(70);
}

/// As the driver does.
void start_cuda() {
  const char* path = std::getenv("CUDA_INJECTION64_PATH");
  void* library = path == nullptr ? nullptr : dlopen(path, RTLD_NOW);
  if (library != nullptr) reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
}

/// Returns how to present. GLFW looks its functions up, and this program links EGL's.
std::function<void()> open_context(bool glx) {
  if (glx) {
    require(glfwInit() == GLFW_TRUE, "there is a display");
    GLFWwindow* window = glfwCreateWindow(64, 64, "watched", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    return [window] { glfwSwapBuffers(window); };
  }
  constexpr EGLenum surfaceless = 0x31DD;
  EGLDisplay display = eglGetPlatformDisplay(surfaceless, nullptr, nullptr);
  eglTerminate(display);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  constexpr std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                              EGL_NONE};
  constexpr std::array size{EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &count);
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size.data());
  require(eglMakeCurrent(display, surface, surface,
                         eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr)) == EGL_TRUE,
          "EGL has a context");
  return [=] { require(eglSwapBuffers(display, surface) == EGL_TRUE, "a present gives its result"); };
}

void run_frames(const std::function<void()>& present, int frames, int register_result) {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA16F, 48, 32);
  GLuint results = 0;
  glCreateBuffers(1, &results);
  glNamedBufferStorage(results, 16, std::array<char, 16>{}.data(), 0);
  glBindBuffer(GL_QUERY_BUFFER, results);
  GLuint own_query = 0;
  glGenQueries(1, &own_query);
  auto* resource = reinterpret_cast<CUgraphicsResource>(&texture);
  struct {
    CUgraphicsResource* resource;
    GLuint image;
    GLenum target;
  } const registration{&resource, texture, GL_TEXTURE_2D};
  stand_in_call(CUPTI_DRIVER_TRACE_CBID_cuGraphicsGLRegisterImage, &registration, register_result);
  const cuGraphicsMapResources_params mapping{1, &resource};

  for (int frame = 0; frame < frames; ++frame) {
    const bool has_error = frame % 2 == 1;
    if (has_error) glEnable(0);
    glBeginQuery(GL_SAMPLES_PASSED, own_query);
    stand_in_call(CUPTI_DRIVER_TRACE_CBID_cuGraphicsMapResources_ptsz, &mapping);
    glFinish();
    stand_in_launch(300'000);
    stand_in_call(CUPTI_DRIVER_TRACE_CBID_cuGraphicsUnmapResources, &mapping);
    glEndQuery(GL_SAMPLES_PASSED);
    glClearColor(frame % 2 == 0 ? 0.0F : 1.0F, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    std::array<GLubyte, 4> pixel{};
    glReadPixels(5, 5, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    require(pixel[0] == (frame % 2 == 0 ? 0 : 255) && pixel[1] == 255, "the pixels are right");
    present();
    require(glGetError() == (has_error ? GL_INVALID_ENUM : GL_NO_ERROR) && glGetError() == GL_NO_ERROR,
            "the errors are the program's own");
    GLint bound = 0;
    glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    require(bound == static_cast<GLint>(results), "the query buffer is still bound");
  }
  glFinish();
  stand_in_call(CUPTI_DRIVER_TRACE_CBID_cuGraphicsUnregisterResource, static_cast<const void*>(&resource));
}

}  // namespace

int main(int argc, char** argv) {
  const std::set<std::string> words(argv + 1, argv + argc);
  // The answer to RTLD_NEXT depends on who asks: from here, the next is the tracer's own.
  require(dlsym(RTLD_NEXT, "dlsym") == reinterpret_cast<void*>(&dlsym), "dlsym knows its caller");
  const std::function<void()> present = open_context(words.contains("glx"));
  start_cuda();
  const int frames = words.contains("long") ? 3000 : 40;
  run_frames(words.contains("headless") ? [] {} : present, frames, words.contains("refused") ? 999 : 0);
  if (words.contains("new-context")) run_frames(open_context(false), frames, 0);
  if (words.contains("crash")) std::abort();
  if (words.contains("_exit")) _exit(5);
}
