#include <algorithm>
#include <utility>
#include <vector>

#include "gl/interop/external_api.hpp"
#include "interopbench/gl_external.hpp"
#include "route/waker.hpp"
#include "vulkan/interop/binary_semaphores.hpp"
#include "vulkan/interop/exported_surface.hpp"

namespace interopbench::gl {
namespace {

class ExternalSurface final : public vulkan::ExportedSurface {
 public:
  ExternalSurface(vulkan::Gpu& gpu, const ExternalApi& api, const SurfaceDesc& desc)
      : ExportedSurface(gpu, desc, vulkan::Purpose::exported_to_gl),
        memory_(api.import_memory(export_memory())),
        object_(api.make_object(memory_, vulkan::as_stored(desc), desc.levels)) {}

  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return object_.get(); }

 private:
  Imported memory_;
  Object object_;
};

/// Surfaces that a wait or a signal has yet to name.
class Unnamed {
 public:
  void add(Surfaces surfaces) {
    waiting_.insert(waiting_.end(), surfaces.begin(), surfaces.end());
    std::sort(waiting_.begin(), waiting_.end(), std::less<>());
    waiting_.erase(std::unique(waiting_.begin(), waiting_.end()), waiting_.end());
  }
  void remove(SharedSurface& surface) { std::erase(waiting_, &surface); }

  /// Those that were last released no later than that; valid until the next call.
  [[nodiscard]] Surfaces take_up_to(std::uint64_t release) {
    const auto due =
        std::partition(waiting_.begin(), waiting_.end(),
                       [release](const SharedSurface* surface) { return surface->last_release() > release; });
    taken_.assign(due, waiting_.end());
    waiting_.erase(due, waiting_.end());
    return taken_;
  }

 private:
  std::vector<SharedSurface*> waiting_;
  std::vector<SharedSurface*> taken_;
};

class ExternalDevice final : public Device {
 public:
  ExternalDevice(GetProcAddress get_proc, PFN_vkGetInstanceProcAddr get_vulkan_proc,
                 std::shared_ptr<StreamCompute> compute)
      : Device("gl/external"),
        compute_(std::move(compute)),
        api_(load_api(get_proc)),
        external_(*api_, get_proc),
        instance_(get_vulkan_proc),
        vulkan_(instance_, instance_.find(matched_uuid()), vulkan::Route::binary),
        gpu_(vulkan_.context(), vulkan::Route::binary),
        semaphores_(gpu_, *compute_) {}

  ~ExternalDevice() override {
    // Waits and signals must have finished before their semaphores go.
    try {
      api_->require_current();
      drain_all();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): with the context or GPU gone, none is pending.
    }
  }

  Compute& compute() override { return *compute_; }

 private:
  [[nodiscard]] Uuid matched_uuid() const {
    const Uuid uuid = external_.device_uuid();
    require_same_gpu(compute_.get(), uuid, api_->renderer());
    return uuid;
  }

  void require_current() override { api_->require_current(); }

  Refusal why_not_here(const SurfaceDesc& desc) override {
    if (desc.resource == Resource::renderbuffer)
      return "GL cannot put a renderbuffer on imported memory: use texture2d";
    if (Refusal refusal = gl::why_not(*api_, desc)) return refusal;
    return vulkan::why_not(gpu_, desc, vulkan::Purpose::exported_to_gl);
  }

  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) override {
    return std::make_unique<ExternalSurface>(gpu_, external_, desc);
  }

  void begin_compute(Surfaces /*surfaces*/, std::uint64_t after_use) override {
    semaphores_.cuda_waits(after_use, releases() + 1, [this](std::size_t semaphore) { signal(semaphore); });
  }

  void prepare_compute(Surfaces surfaces, std::uint64_t after_use) override {
    begin_compute(surfaces, after_use);
    waker_.wake(*compute_);
  }

  void end_compute(Surfaces surfaces, std::uint64_t release) override {
    semaphores_.cuda_signals(release);
    released_.add(surfaces);
  }

  // GL wants each wait and signal to name the objects that it hands over, whichever use makes the call.
  void begin_graphics(Surfaces /*surfaces*/, Work /*work*/, std::uint64_t after_release) override {
    while (const auto semaphore = semaphores_.next_graphics_wait(after_release, uses() + 1)) {
      issue(external_.wait, *semaphore, released_.take_up_to(semaphores_.waited_release()));
    }
  }

  void end_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t use) override {
    used_.add(surfaces);
    if (const auto semaphore = semaphores_.graphics_signal(use)) signal(*semaphore);
  }

  void signal(std::size_t semaphore) {
    issue(external_.signal, semaphore, used_.take_up_to(releases()));
    // CUDA may wait only for a signal that has been flushed.
    api_->glFlush();
  }

  void drain(SharedSurface& surface) override {
    released_.remove(surface);
    used_.remove(surface);
    drain_all();
  }

  void drain_all() {
    poll_until_idle(*api_);
    compute_->wait();
  }

  void issue(ExternalApi::Sync call, std::size_t semaphore, Surfaces surfaces) {
    buffers_.clear();
    textures_.clear();
    for (const SharedSurface* surface : surfaces) {
      (surface->desc().resource == Resource::buffer ? buffers_ : textures_).push_back(name_of(*surface));
    }
    layouts_.resize(textures_.size(), ExternalApi::general_layout);
    while (imported_.size() <= semaphore) {
      imported_.push_back(external_.import_semaphore(semaphores_[imported_.size()].export_handle()));
    }
    call(imported_[semaphore].get(), static_cast<GLuint>(buffers_.size()), buffers_.data(),
         static_cast<GLuint>(textures_.size()), textures_.data(), layouts_.data());
  }

  std::shared_ptr<StreamCompute> compute_;
  Waker waker_;
  std::shared_ptr<const Api> api_;
  ExternalApi external_;
  vulkan::OwnedInstance instance_;
  vulkan::OwnedDevice vulkan_;
  vulkan::Gpu gpu_;
  vulkan::BinarySemaphores semaphores_;
  std::vector<Imported> imported_;
  Unnamed released_;
  Unnamed used_;
  std::vector<GLuint> buffers_;
  std::vector<GLuint> textures_;
  std::vector<GLenum> layouts_;
};

}  // namespace

std::shared_ptr<Device> make_external_device(GetProcAddress get_proc,
                                             PFN_vkGetInstanceProcAddr get_vulkan_proc,
                                             std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<ExternalDevice>(get_proc, get_vulkan_proc, std::move(compute));
}

}  // namespace interopbench::gl
