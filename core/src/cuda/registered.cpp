#include "route/registered.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "src/cuda/arrays.hpp"

namespace interopbench {
namespace {

unsigned register_flags(const SurfaceDesc& desc) {
  unsigned flags = cudaGraphicsRegisterFlagsNone;
  if (desc.resource != Resource::buffer) flags |= cudaGraphicsRegisterFlagsSurfaceLoadStore;
  if (desc.access_at_registration && desc.access == Access::read_only)
    flags |= cudaGraphicsRegisterFlagsReadOnly;
  if (desc.access_at_registration && desc.access == Access::write_discard) {
    flags |= cudaGraphicsRegisterFlagsWriteDiscard;
  }
  return flags;
}

class RegisteredSurface final : public SharedSurface, private Storage {
 public:
  RegisteredSurface(std::unique_ptr<Registrable> object, const SurfaceDesc& desc, cudaStream_t stream)
      : SharedSurface(desc), stream_(stream), object_(std::move(object)) {
    reconnect();
  }

  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return object_->native_handle(); }

  void require_unchanged() { object_->require_unchanged(); }

  /// Sets the flags of its next map. Graphics may draw it again after a map that no kernel followed.
  void set_map_flags(bool keeps_texels) {
    unsigned flags =
        desc().access == Access::read_only ? cudaGraphicsMapFlagsReadOnly : cudaGraphicsMapFlagsNone;
    if (desc().access == Access::write_discard && !keeps_texels) flags = cudaGraphicsMapFlagsWriteDiscard;
    if (flags == map_flags_) return;
    INTEROPBENCH_CUDA(cudaGraphicsResourceSetMapFlags, resource(), flags);
    map_flags_ = flags;
  }

  bool is_mapped = false;
  [[nodiscard]] MappedBuffer mapping() { return {serial_, view({}).handle, desc().bytes()}; }

  [[nodiscard]] cudaGraphicsResource_t resource() const {
    if (!registration_)
      throw Error(ErrorKind::misuse, "the surface's last reconnect failed: reconnect it again");
    return registration_.get();
  }

 private:
  /// Objects of an array that a later map replaced, kept until the kernels that used them have run.
  struct Retired {
    cuda::ArrayObjects objects;
    cuda::Event done;
  };

  Storage& storage() override { return *this; }

  void reconnect() override {
    require_unchanged();
    retired_.clear();
    parts_.clear();
    registration_ = {};
    cudaGraphicsResource_t resource = nullptr;
    check_cuda(object_->register_with_cuda(&resource, register_flags(desc())), "registering with CUDA",
               __FILE__, __LINE__);
    registration_ = cuda::Registration(resource);
    parts_.resize(desc().part_count());
    map_flags_ = cudaGraphicsMapFlagsNone;
    set_map_flags(false);
  }

  // The pointer or array may differ after each map, so it is asked for each time.
  View view(Part part) override {
    if (desc().resource != Resource::buffer) return objects(part).view(part.layer);
    void* pointer = nullptr;
    std::size_t bytes = 0;
    INTEROPBENCH_CUDA(cudaGraphicsResourceGetMappedPointer, &pointer, &bytes, resource());
    if (bytes < desc().bytes()) {
      throw Error(ErrorKind::misuse, "the buffer has " + std::to_string(bytes) +
                                         " bytes but its description needs " +
                                         std::to_string(desc().bytes()));
    }
    return View::linear(pointer, desc().format, desc().extent);
  }

  unsigned long long texture() override {
    return desc().resource == Resource::buffer ? Storage::texture() : objects({}).texture();
  }

  ChannelLayout channel_layout() override {
    return desc().resource == Resource::buffer ? ChannelLayout{} : objects({}).channel_layout();
  }

  cuda::ArrayObjects& objects(Part part) {
    cudaArray_t array = nullptr;
    INTEROPBENCH_CUDA(cudaGraphicsSubResourceGetMappedArray, &array, resource(), part.layer, part.level);
    cuda::ArrayObjects& cached = parts_[desc().index_of(part)];
    if (cached.array() == array) return cached;
    if (cached.array() != nullptr) {
      std::erase_if(retired_,
                    [](const Retired& old) { return cudaEventQuery(old.done.get()) == cudaSuccess; });
      cuda::Event done = cuda::make_event(cudaEventDisableTiming);
      INTEROPBENCH_CUDA(cudaEventRecord, done.get(), stream_);
      retired_.push_back({std::exchange(cached, {}), std::move(done)});
    }
    return cached = cuda::ArrayObjects(array, desc(), part.level);
  }

  static inline std::atomic<std::uint64_t> serials;
  std::uint64_t serial_ = ++serials;
  cudaStream_t stream_;
  std::unique_ptr<Registrable> object_;
  cuda::Registration registration_;
  unsigned map_flags_ = cudaGraphicsMapFlagsNone;
  std::vector<cuda::ArrayObjects> parts_;
  std::vector<Retired> retired_;
};

RegisteredSurface& registered(SharedSurface* surface) { return *static_cast<RegisteredSurface*>(surface); }

}  // namespace

RegisteredDevice::RegisteredDevice(std::string_view route, std::shared_ptr<StreamCompute> compute)
    : Device(route), compute_(std::move(compute)) {
  if (!compute_ || compute_->kind() != ComputeKind::cuda_stream) {
    throw Error(ErrorKind::unavailable,
                std::string(route) + " needs a CUDA device; only the staged routes run on the CPU");
  }
}

Refusal RegisteredDevice::why_not_here(const SurfaceDesc& desc) {
  if (Refusal refusal = why_not_in_api(desc)) return refusal;
  if (desc.resource == Resource::buffer) return {};
  // The documented lists are neither complete nor binding, so the driver is asked, once.
  const auto key = std::tuple(desc.resource, desc.format, register_flags(desc));
  auto known = tried_.find(key);
  if (known == tried_.end()) known = tried_.emplace(key, try_registering(desc)).first;
  return known->second;
}

bool is_refusal(int code) {
  return code == cudaErrorInvalidValue || code == cudaErrorNotSupported || code == cudaErrorUnknown;
}

Refusal RegisteredDevice::try_registering(SurfaceDesc desc) {
  desc.extent = {4, 4, std::min(desc.extent.depth, 6U)};
  desc.levels = 1;
  const std::unique_ptr<Registrable> object = make_object(desc);
  cudaGraphicsResource_t resource = nullptr;
  const int code = object->register_with_cuda(&resource, register_flags(desc));
  if (code == cudaSuccess) {
    const cuda::Registration registration(resource);
    return {};
  }
  // The same codes come from a broken set-up, where not even the plainest texture registers.
  const bool plainest =
      desc.resource == Resource::texture2d && desc.format == Format::rgba8 && !desc.access_at_registration;
  if (plainest || !is_refusal(code)) {
    throw_cuda_error(code, "registering with CUDA", __FILE__, __LINE__);
  }
  static_cast<void>(cudaGetLastError());
  static_cast<void>(why_not_here({}));
  return "CUDA refuses to register " + std::string(name(desc.format)) + " as " + with_article(desc.resource) +
         (desc.access_at_registration ? " with these flags" : "") + " (error " + std::to_string(code) +
         "): use a buffer, or a plainer format such as rgba8: typed, not snorm, with 1, 2 or 4 colour "
         "channels of 8, 16 or 32 bits";
}

std::unique_ptr<SharedSurface> RegisteredDevice::make_surface(const SurfaceDesc& desc) {
  return std::make_unique<RegisteredSurface>(make_object(desc), desc, compute_->stream());
}

Surface RegisteredDevice::share(std::unique_ptr<Registrable> object, const SurfaceDesc& desc) {
  return own(std::make_unique<RegisteredSurface>(std::move(object), desc, compute_->stream()));
}

void RegisteredDevice::map(Surfaces surfaces, bool keeps_texels) {
  resources_.clear();
  for (SharedSurface* surface : surfaces) {
    registered(surface).require_unchanged();
    if (registered(surface).is_mapped) continue;
    registered(surface).set_map_flags(keeps_texels);
    resources_.push_back(registered(surface).resource());
  }
  if (resources_.empty()) return;
  INTEROPBENCH_CUDA(cudaGraphicsMapResources, static_cast<int>(resources_.size()), resources_.data(),
                    compute_->stream());
  for (SharedSurface* surface : surfaces) registered(surface).is_mapped = true;
}

void RegisteredDevice::unmap(Surfaces surfaces) {
  resources_.clear();
  for (SharedSurface* surface : surfaces) {
    if (std::exchange(registered(surface).is_mapped, false))
      resources_.push_back(registered(surface).resource());
  }
  if (resources_.empty()) return;
  INTEROPBENCH_CUDA(cudaGraphicsUnmapResources, static_cast<int>(resources_.size()), resources_.data(),
                    compute_->stream());
}

void RegisteredDevice::prepare_compute(Surfaces surfaces, std::uint64_t /*after_use*/) {
  for (const SharedSurface* surface : surfaces) {
    if (surface->desc().access_at_registration && surface->desc().access == Access::write_discard)
      throw Error(
          ErrorKind::unsupported,
          "any map may drop the texels of a surface that was registered as write-discard, so it cannot "
          "be acquired ahead: leave that flag out of its registration");
  }
  map(surfaces, true);
}

void RegisteredDevice::begin_compute(Surfaces surfaces, std::uint64_t /*after_use*/) {
  map(surfaces, false);
  std::copy_if(surfaces.begin(), surfaces.end(), std::back_inserter(mapped_),
               [](const SharedSurface* surface) { return surface->desc().resource == Resource::buffer; });
}

std::span<const MappedBuffer> RegisteredDevice::mapped_buffers() {
  listed_buffers_.clear();
  for (SharedSurface* surface : mapped_) listed_buffers_.push_back(registered(surface).mapping());
  return listed_buffers_;
}

void RegisteredDevice::end_compute(Surfaces surfaces, std::uint64_t /*release*/) {
  std::erase_if(mapped_, [surfaces](const SharedSurface* surface) {
    return std::find(surfaces.begin(), surfaces.end(), surface) != surfaces.end();
  });
  unmap(surfaces);
}

void RegisteredDevice::begin_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t /*after_release*/) {
  unmap(surfaces);
}

// The graphics API keeps a deleted object alive for its own pending work.
void RegisteredDevice::drain(SharedSurface& surface) {
  unmap(std::array{&surface});
  compute_->wait();
}

}  // namespace interopbench
