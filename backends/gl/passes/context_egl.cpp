#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <vector>

#include "gl/passes/context.hpp"
#include "route/owner.hpp"
#include "support/platform.hpp"
#include "support/text.hpp"

namespace interopbench::gl {
namespace {

/// Loaded at run time, so that a missing loader is a diagnosis and not a program that will not start. It is
/// never unloaded, since drivers keep threads.
GetProcAddress egl_get_proc() {
  static const auto* library =
      new harness::platform::Library(harness::platform::load_system_library("libEGL.so.1"));
  return *library
             ? reinterpret_cast<GetProcAddress>(harness::platform::find_symbol(*library, "eglGetProcAddress"))
             : nullptr;
}

#define EGL(function) reinterpret_cast<decltype(&(function))>(egl_get_proc()(#function))

std::vector<EGLDeviceEXT> list_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(egl_get_proc()("eglQueryDevicesEXT"));
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (query == nullptr || query(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE)
    count = 0;
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

void require(bool succeeded, std::string_view call) {
  if (succeeded) return;
  throw Error(ErrorKind::unavailable,
              fmt::format("{} gave EGL error {:#x}: the device has no OpenGL 4.5 core context", call,
                          EGL(eglGetError)()));
}

struct DisplayCloser {
  void operator()(EGLDisplay display) const noexcept {
    EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(eglTerminate)(display);
  }
};

struct ContextCloser {
  EGLDisplay display = EGL_NO_DISPLAY;
  void operator()(EGLContext context) const noexcept { EGL(eglDestroyContext)(display, context); }
};

class EglContext final : public Context {
 public:
  explicit EglContext(EGLDeviceEXT device) {
    const auto get_display =
        reinterpret_cast<PFNEGLGETPLATFORMDISPLAYEXTPROC>(egl_get_proc()("eglGetPlatformDisplayEXT"));
    EGLDisplay display = get_display(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    require(display != EGL_NO_DISPLAY && EGL(eglInitialize)(display, nullptr, nullptr) == EGL_TRUE,
            "eglInitialize");
    display_ = Owner<EGLDisplay, DisplayCloser>(display);
    require(EGL(eglBindAPI)(EGL_OPENGL_API) == EGL_TRUE, "eglBindAPI");
    constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               4,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               5,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_NONE};
    context_ = Owner<EGLContext, ContextCloser>(
        EGL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data()), {display});
    require(static_cast<bool>(context_), "eglCreateContext");
    require(EGL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get()) == EGL_TRUE,
            "eglMakeCurrent");
  }

  [[nodiscard]] GetProcAddress get_proc() const override { return egl_get_proc(); }

 private:
  Owner<EGLDisplay, DisplayCloser> display_;
  Owner<EGLContext, ContextCloser> context_;
};

}  // namespace

bool loader_found() { return egl_get_proc() != nullptr; }

std::string driver_load_errors() {
  namespace platform = harness::platform;
  const std::string named = platform::variable("__EGL_VENDOR_LIBRARY_FILENAMES").value_or("");
  const std::string folders = platform::variable("__EGL_VENDOR_LIBRARY_DIRS")
                                  .value_or("/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d");
  std::vector<std::filesystem::path> files;
  for (const std::string_view path : harness::split(named.empty() ? folders : named, ':')) {
    std::error_code missing;
    if (!named.empty()) files.emplace_back(path);
    if (named.empty()) files.insert(files.end(), std::filesystem::directory_iterator(path, missing), {});
  }
  std::vector<std::string> errors;
  for (const std::filesystem::path& file : files) {
    if (!std::filesystem::is_regular_file(file)) continue;
    const auto json = nlohmann::json::parse(std::ifstream(file), nullptr, false);
    const nlohmann::json::json_pointer key("/ICD/library_path");
    // It stays loaded, as the loader has it too.
    if (json.contains(key) && json[key].is_string() &&
        ::dlopen(json[key].get<std::string>().c_str(), RTLD_LAZY) == nullptr)
      errors.emplace_back(::dlerror());
  }
  return harness::join(errors, "; ");
}

int headless_device_count() { return static_cast<int>(list_devices().size()); }

std::unique_ptr<Context> make_headless_context(int device) {
  return std::make_unique<EglContext>(list_devices().at(static_cast<std::size_t>(device)));
}

}  // namespace interopbench::gl
