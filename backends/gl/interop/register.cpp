#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <utility>

#include "gl/interop/api.hpp"
#include "route/error_causes.hpp"
#include "route/registered.hpp"

// From cuda_gl_interop.h, which brings in GL/gl.h; that header cannot stand beside the core profile's.
extern "C" {
cudaError_t CUDARTAPI cudaGLGetDevices(unsigned* count, int* devices, unsigned room, int list);
cudaError_t CUDARTAPI cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** resource, GLuint buffer,
                                                   unsigned flags);
cudaError_t CUDARTAPI cudaGraphicsGLRegisterImage(cudaGraphicsResource** resource, GLuint image,
                                                  GLenum target, unsigned flags);
}

namespace interopbench::gl {
namespace {

class RegistrableObject final : public Registrable {
 public:
  /// `owned` is empty for an adopted object.
  RegistrableObject(const Api& api, GLuint name, Object owned, const SurfaceDesc& desc)
      : api_(api), name_(name), owned_(std::move(owned)), desc_(desc) {}

  void require_unchanged() override {
    if (!owned_) gl::require_unchanged(api_, name_, desc_);
  }

  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return name_; }

  int register_with_cuda(cudaGraphicsResource** resource, unsigned flags) override {
    return desc_.resource == Resource::buffer
               ? cudaGraphicsGLRegisterBuffer(resource, name_, flags)
               : cudaGraphicsGLRegisterImage(resource, name_, target_of(desc_.resource), flags);
  }

 private:
  const Api& api_;
  GLuint name_;
  Object owned_;
  SurfaceDesc desc_;
};

void require_context_on(int ordinal, const Api& api) {
  constexpr int all_of_the_contexts_devices = 1;
  std::array<int, 16> devices{};
  unsigned count = 0;
  const cudaError_t code =
      cudaGLGetDevices(&count, devices.data(), devices.size(), all_of_the_contexts_devices);
  static_cast<void>(cudaGetLastError());
  if (code == cudaSuccess && std::count(devices.begin(), devices.begin() + count, ordinal) > 0) return;
  const bool is_unseen = code == cudaErrorDeviceUninitialized;
  const Cause& cause =
      cause_named(is_unseen ? "egl-and-glx" : (code == cudaSuccess && count > 0 ? "wrong-device" : "set-up"));
  throw Error(
      ErrorKind::unavailable,
      "the GL context runs on " + api.renderer() +
          (is_unseen ? ", which CUDA cannot see" : ", which is not CUDA device " + std::to_string(ordinal)) +
          " (cudaGLGetDevices gave error " + std::to_string(code) + "). " + std::string(cause.text) + " " +
          std::string(cause.remedy));
}

class RegisterDevice final : public RegisteredDevice, public Adopter {
 public:
  RegisterDevice(GetProcAddress get_proc, const std::shared_ptr<StreamCompute>& compute)
      : RegisteredDevice("gl/register", compute), api_(load_api(get_proc)) {
    require_context_on(compute->ordinal(), *api_);
  }

  Surface adopt(unsigned name, const SurfaceDesc& desc) override {
    const auto call = detail::exclusive_call(*this);
    require_supported(desc);
    require_match(*api_, name, desc);
    return share(std::make_unique<RegistrableObject>(*api_, name, Object{}, desc), desc);
  }

  [[nodiscard]] const Api& api() const override { return *api_; }

 private:
  void require_current() override { api_->require_current(); }
  [[nodiscard]] bool has_registration_flags() const override { return true; }
  Refusal why_not_in_api(const SurfaceDesc& desc) override { return gl::why_not(*api_, desc); }

  std::unique_ptr<Registrable> make_object(const SurfaceDesc& desc) override {
    Object object = gl::make_object(*api_, desc);
    const GLuint name = object.get();
    return std::make_unique<RegistrableObject>(*api_, name, std::move(object), desc);
  }

  std::shared_ptr<const Api> api_;
};

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): like the other routes' functions.
std::shared_ptr<Device> make_register_device(GetProcAddress get_proc,
                                             std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<RegisterDevice>(get_proc, compute);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace interopbench::gl
