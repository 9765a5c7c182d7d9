// Each of GL's waits for CUDA moves behind the work that needed it. Each signal still meets its wait, so
// nothing can hang.

#define EGL_NO_X11
#include <glad/gl.h>
// After glad, which has the types that both define.
#include <EGL/egl.h>

#include "gl/passes/external_route.hpp"
#include "gl/passes/graphics.hpp"
#include "gpu/sabotage.hpp"

namespace interopbench::conformance {
namespace {

using SemaphoreCall = void (*)(GLuint, GLuint, const GLuint*, GLuint, const GLuint*, const GLenum*);

std::vector<GLuint> late_waits;

SemaphoreCall real_call(const char* name) { return reinterpret_cast<SemaphoreCall>(eglGetProcAddress(name)); }

template <class... Objects>
void wait_later(GLuint semaphore, Objects... objects) {
  sabotaging ? late_waits.push_back(semaphore) : real_call("glWaitSemaphoreEXT")(semaphore, objects...);
}

template <class... Objects>
void wait_and_signal(GLuint semaphore, Objects... objects) {
  for (const GLuint late : std::exchange(late_waits, {})) real_call("glWaitSemaphoreEXT")(late, objects...);
  real_call("glSignalSemaphoreEXT")(semaphore, objects...);
}

void (*sabotaged_proc(const char* name))() {
  const std::string_view asked = name;
  if (asked == "glWaitSemaphoreEXT") return reinterpret_cast<void (*)()>(SemaphoreCall{wait_later});
  if (asked == "glSignalSemaphoreEXT") return reinterpret_cast<void (*)()>(SemaphoreCall{wait_and_signal});
  return eglGetProcAddress(name);
}

class SabotagedBackend final : public harness::Backend {
  /// The context of another route, which it keeps open.
  struct Borrowed final : gl::Context {
    [[nodiscard]] gl::GetProcAddress get_proc() const override { return eglGetProcAddress; }
    std::unique_ptr<harness::Graphics> owner = backend().open({"gl/staged", cuda_device()});
  };

  [[nodiscard]] std::string_view name() const override { return "gl"; }
  harness::AdapterList survey() override { return {}; }

  std::unique_ptr<harness::Graphics> open(const harness::OpenRequest& request) override {
    auto context = std::make_unique<Borrowed>();
    const harness::Adapter adapter = context->owner->adapter();
    auto device = gl::open_external_route(sabotaged_proc, harness::make_compute(request));
    return gl::make_graphics(std::move(context), std::move(device), adapter);
  }
};

TEST(Sabotage, ARouteWithoutItsSynchronisationEndsAsWrongData) {
  if (!cuda_device()) GTEST_SKIP() << "it needs an NVIDIA GPU. " << query_cuda().problem;
  SabotagedBackend sabotaged;
  expect_sabotage_to_show(sabotaged, "gl/external");
}

}  // namespace
}  // namespace interopbench::conformance
