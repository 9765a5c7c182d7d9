#include "gl/interop/api.hpp"

#include <algorithm>
#include <random>

#include "route/platform.hpp"

namespace interopbench::gl {
namespace {

[[noreturn]] void throw_no_context() {
  throw Error(ErrorKind::misuse,
              "no OpenGL context is current on this thread: make the device's context current");
}

Adopter& adopter_of(Device& device) {
  if (auto* adopter = dynamic_cast<Adopter*>(&device)) return *adopter;
  throw Error(ErrorKind::misuse,
              std::string(device.route()) + " cannot adopt a GL object: use gl/register or gl/staged");
}

}  // namespace

std::shared_ptr<const Api> load_api(GetProcAddress get_proc) {
  if (get_proc == nullptr) throw Error(ErrorKind::misuse, "get_proc is null: pass your GL loader's function");
  auto api = std::make_shared<Api>();
  bool complete = true;
#define INTEROPBENCH_LOAD(Name, NAME)                                        \
  api->gl##Name = reinterpret_cast<PFNGL##NAME##PROC>(get_proc("gl" #Name)); \
  complete = complete && api->gl##Name != nullptr;
  INTEROPBENCH_GL_FUNCTIONS(INTEROPBENCH_LOAD)
#undef INTEROPBENCH_LOAD
  // Some loaders find nothing at all without a context.
  if (api->glGetString == nullptr || api->glGetString(GL_VERSION) == nullptr) throw_no_context();
  // NVIDIA gives a program the version that it asked for, which is often 3.3, with every extension.
  constexpr std::array extensions{"GL_ARB_direct_state_access", "GL_ARB_buffer_storage", "GL_ARB_copy_image",
                                  "GL_ARB_shader_image_load_store", "GL_KHR_debug"};
  if (!complete || (api->integer(GL_MAJOR_VERSION) * 10 + api->integer(GL_MINOR_VERSION) < 45 &&
                    !std::all_of(extensions.begin(), extensions.end(),
                                 [&](const char* name) { return api->has_extension(name); }))) {
    throw Error(ErrorKind::unsupported, "sharing needs OpenGL 4.5 or its extensions, and the context on " +
                                            api->renderer() + " is older");
  }
  if ((api->integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0)
    api->glPixelTransferf = reinterpret_cast<decltype(api->glPixelTransferf)>(get_proc("glPixelTransferf"));
  api->wgl_context = current_wgl_context();
  std::random_device random;
  for (GLuint& channel : api->marker_colour) channel = random();
  api->glCreateSamplers(1, &api->marker);
  api->glSamplerParameterIuiv(api->marker, GL_TEXTURE_BORDER_COLOR, api->marker_colour.data());
  return api;
}

Api::~Api() {
  if (marker != 0 && is_current()) glDeleteSamplers(1, &marker);
}

bool Api::is_current() const noexcept {
  // Under Windows' threaded optimisation, each query of GL's waits for the driver's thread.
  if (wgl_context != nullptr && wgl_context == current_wgl_context()) return true;
  if (glGetString(GL_VERSION) == nullptr || glIsSampler(marker) == GL_FALSE) return false;
  std::array<GLuint, 4> colour{};
  glGetSamplerParameterIuiv(marker, GL_TEXTURE_BORDER_COLOR, colour.data());
  return colour == marker_colour;
}

void Api::require_current() const {
  if (is_current()) return;
  if (glGetString(GL_VERSION) == nullptr) throw_no_context();
  throw Error(
      ErrorKind::misuse,
      "another OpenGL context is current than the one that the device was made in: make that one current");
}

bool Api::has_extension(std::string_view name) const {
  for (auto i = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS)); i-- > 0;) {
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) return true;
  }
  return false;
}

GLenum ErrorScope::take() const noexcept {
  const GLenum first = api_.glGetError();
  // GL may keep a flag for each kind of error, and a lost context may never run out of them.
  for (int more = 0; first != GL_NO_ERROR && more < 8 && api_.glGetError() != GL_NO_ERROR;) ++more;
  return first;
}

ErrorScope::~ErrorScope() {
  static_cast<void>(take());
  if (callers_ == GL_NO_ERROR) return;
  // An error can only be put back by making it again, which the caller's debug output has reported already.
  const bool reports = api_.glIsEnabled(GL_DEBUG_OUTPUT) == GL_TRUE;
  api_.glDisable(GL_DEBUG_OUTPUT);
  if (callers_ == GL_INVALID_ENUM) {
    api_.glDisable(GL_NONE);
  } else if (callers_ == GL_INVALID_VALUE) {
    api_.glPixelStorei(GL_PACK_ROW_LENGTH, -1);
  } else {
    api_.glTextureParameteri(0, GL_TEXTURE_MAX_LEVEL, 0);
  }
  if (reports) api_.glEnable(GL_DEBUG_OUTPUT);
}

void ErrorScope::require_success(const char* action, const char* remedy) const {
  const GLenum error = take();
  if (error == GL_NO_ERROR) return;
  const std::string name = error == GL_INVALID_OPERATION ? "GL_INVALID_OPERATION"
                           : error == GL_INVALID_VALUE   ? "GL_INVALID_VALUE"
                           : error == GL_OUT_OF_MEMORY   ? "GL_OUT_OF_MEMORY"
                                                         : "error " + std::to_string(error);
  throw Error(ErrorKind::failed, std::string("OpenGL could not ") + action + " (" + name + "): " +
                                     (error == GL_OUT_OF_MEMORY ? "use smaller or fewer surfaces" : remedy));
}

Sync make_sync(const Api& api) { return Sync(api.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), {&api}); }

void poll(const Api& api, const Sync& sync) {
  GLenum state = api.glClientWaitSync(sync.get(), GL_SYNC_FLUSH_COMMANDS_BIT, 0);
  while (state == GL_TIMEOUT_EXPIRED) state = api.glClientWaitSync(sync.get(), 0, 0);
  if (state == GL_WAIT_FAILED)
    throw Error(ErrorKind::failed, "glClientWaitSync failed: the GL context may be lost");
}

void poll_until_idle(const Api& api) { poll(api, make_sync(api)); }

Surface adopt(Device& device, unsigned name, const SurfaceDesc& desc) {
  return adopter_of(device).adopt(name, desc);
}

Surface adopt(Device& device, unsigned name, Resource kind) {
  const auto call = detail::exclusive_call(device);
  const Api& api = adopter_of(device).api();
  api.require_current();
  return adopt(device, name, describe(api, name, kind));
}

}  // namespace interopbench::gl
