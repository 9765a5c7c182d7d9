#include "gl/passes/backend.hpp"

#include <glad/gl.h>

#include "gl/passes/external_route.hpp"
#include "gl/passes/graphics.hpp"
#include "gl/passes/window_context.hpp"
#include "support/text.hpp"

namespace interopbench::gl {
namespace {

constexpr const char* missing_loader = "the EGL loader, libEGL.so.1, is missing: install libegl1";
constexpr const char* no_device =
    "no device has an OpenGL 4.5 driver: install the GPU's driver with its graphics parts, or Mesa "
    "(libegl-mesa0)";

struct Opener {
  std::string_view name;
  std::function<std::shared_ptr<Device>(GetProcAddress, std::shared_ptr<StreamCompute>)> open;
};
const std::array<Opener, 3> openers{{{"gl/register", make_register_device},
                                     {"gl/external", open_external_route},
                                     {"gl/staged", make_staged_device}}};

/// Also points glad at the context.
harness::Adapter describe(const Context& context) {
  if (gladLoadGL(context.get_proc()) == 0 || GLAD_GL_VERSION_4_5 == 0)
    throw Error(ErrorKind::unavailable, no_device);
  const auto text = [](GLenum name) { return std::string(reinterpret_cast<const char*>(glGetString(name))); };
  const std::string version = text(GL_VERSION);
  harness::Adapter adapter{.name = text(GL_RENDERER),
                           .vendor = text(GL_VENDOR),
                           .api_version = version.substr(0, version.find(' ')),
                           .driver = version.substr(version.find(' ') + 1)};
  adapter.software = harness::is_software_renderer(adapter.name);
  adapter.integrated = adapter.vendor.starts_with("Intel");
  if (GLAD_GL_EXT_memory_object != 0 && !adapter.software) {
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, adapter.uuid.emplace().data());
  }
  return adapter;
}

std::unique_ptr<Context> find_context(const harness::OpenRequest& request) {
  if (!request.window && !loader_found()) throw Error(ErrorKind::unavailable, missing_loader);
  std::vector<harness::Adapter> others;
  std::vector<int> other_devices;
  std::string problem = no_device;
  const auto open = [&request](int device) -> std::unique_ptr<Context> {
    return request.window ? std::make_unique<WindowContext>(Window::Kind::gl) : make_headless_context(device);
  };
  for (int device = 0, count = request.window ? 1 : headless_device_count(); device < count; ++device) {
    try {
      std::unique_ptr<Context> context = open(device);
      const harness::Adapter adapter = describe(*context);
      if (!request.cuda || adapter.uuid == request.cuda->uuid) return context;
      others.push_back(adapter);
      other_devices.push_back(device);
    } catch (const Error& error) {
      problem = error.what();
    }
  }
  if (others.empty()) throw Error(ErrorKind::unavailable, problem);
  return open(other_devices.at(harness::choose_other_adapter("OpenGL", others, request)));
}

}  // namespace

harness::AdapterList GlBackend::survey() {
  if (!loader_found()) return {.loader_found = false, .problem = missing_loader};
  harness::AdapterList survey{.problem = no_device};
  for (int device = 0, count = headless_device_count(); device < count; ++device) {
    try {
      survey.adapters.push_back(describe(*make_headless_context(device)));
    } catch (const Error& error) {
      survey.problem = error.what();
    }
  }
  survey.load_errors = driver_load_errors();
  if (!survey.load_errors.empty())
    survey.problem = "an OpenGL driver is installed, but does not load: " + survey.load_errors;
  if (!survey.adapters.empty()) survey.problem.clear();
  return survey;
}

std::unique_ptr<harness::Graphics> GlBackend::open(const harness::OpenRequest& request) {
  const Opener& opener = harness::row_named(openers, request.route);
  std::unique_ptr<Context> context = find_context(request);
  std::shared_ptr<Device> device = opener.open(context->get_proc(), harness::make_compute(request));
  harness::Adapter adapter = describe(*context);
  return make_graphics(std::move(context), std::move(device), std::move(adapter));
}

}  // namespace interopbench::gl
