#include "route/staged.hpp"

#include <utility>

namespace interopbench {
namespace {

/// No kernel can reach it.
class PageableMemory final : public Storage {
 public:
  explicit PageableMemory(const SurfaceDesc& desc) : bytes_(desc.bytes()) {}
  View view(Part /*part*/) override { return {}; }
  std::byte* host() override { return bytes_.data(); }

 private:
  std::vector<std::byte> bytes_;
};

/// Three copies of the texels: the graphics object, host memory, and CUDA's own.
class StagedSurface final : public SharedSurface {
 public:
  StagedSurface(std::unique_ptr<Stageable> object, const SurfaceDesc& desc, StreamCompute& compute)
      : SharedSurface(desc), compute_(compute), object_(std::move(object)), copied_(compute.make_fence()) {
    const SurfaceDesc bytes = staging_desc(desc);
    if (desc.pageable) {
      host_ = std::make_unique<PageableMemory>(bytes);
    } else if (std::byte* mapping = object_->mapping()) {
      host_ = compute.pin(mapping, bytes);
    }
    if (!host_) host_ = compute.allocate_host(bytes);
    memory_ = compute.allocate(desc);
  }

  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return object_->native_handle(); }

  void to_compute() {
    object_->require_unchanged();
    // Graphics' last texels have yet to arrive if their download failed.
    if (download_ == Download::due) from_graphics();
    if (download_ == Download::none) return;
    object_->wait();
    object_->collect(host_->host());
    download_ = Download::none;
    for_each_part([this](const View& device, const View& host) { compute_.copy(device, host); });
  }

  void from_compute() {
    if (desc().access == Access::read_only) return;
    // The last upload reads the same host memory. Waiting only now lets it overlap CUDA's kernels.
    object_->wait();
    for_each_part([this](const View& device, const View& host) { compute_.copy(host, device); });
    written_by_compute_ = true;
  }

  void to_graphics() {
    if (!written_by_compute_ && !object_->lost_upload()) return;
    object_->require_unchanged();
    copied_->wait();
    object_->start_upload(host_->host());
    written_by_compute_ = false;
  }

  void mark_changed_by_graphics() {
    if (desc().access != Access::write_discard) download_ = Download::due;
  }

  void from_graphics() {
    if (desc().access == Access::write_discard) return;
    object_->require_unchanged();
    copied_->wait();
    object_->start_download();
    download_ = Download::started;
  }

  void wait() { object_->wait(); }

 private:
  Storage& storage() override { return *memory_; }

  void reconnect() override {
    if (!object_->is_mutable()) return;
    object_->require_unchanged();
    written_by_compute_ = false;
    from_graphics();
  }

  template <class Copy>
  void for_each_part(Copy copy) {
    for (std::uint32_t i = 0; i < desc().part_count(); ++i) {
      const Part part = desc().part(i);
      copy(memory_->view(part), View::linear(host_->host() + desc().part_offset(part), desc().format,
                                             desc().part_extent(part.level)));
    }
    copied_->record();
    if (desc().pageable) copied_->wait();
  }

  StreamCompute& compute_;
  std::unique_ptr<Stageable> object_;
  std::unique_ptr<Storage> host_;
  std::unique_ptr<Storage> memory_;
  std::unique_ptr<Fence> copied_;
  enum class Download : std::uint8_t { none, due, started } download_ = Download::none;
  bool written_by_compute_ = false;
};

StagedSurface& staged(SharedSurface* surface) { return *static_cast<StagedSurface*>(surface); }

}  // namespace

StagedDevice::StagedDevice(std::string_view route, std::shared_ptr<StreamCompute> compute)
    : Device(route), compute_(std::move(compute)) {
  if (!compute_)
    throw Error(ErrorKind::misuse, "the Compute is null: pass make_cuda_compute() or make_cpu_compute()");
}

std::unique_ptr<SharedSurface> StagedDevice::make_surface(const SurfaceDesc& desc) {
  return std::make_unique<StagedSurface>(make_object(desc), desc, *compute_);
}

Surface StagedDevice::share(std::unique_ptr<Stageable> object, const SurfaceDesc& desc, bool keeps_contents) {
  auto surface = std::make_unique<StagedSurface>(std::move(object), desc, *compute_);
  if (keeps_contents) surface->from_graphics();
  return own(std::move(surface));
}

void StagedDevice::begin_compute(Surfaces surfaces, std::uint64_t /*after_use*/) {
  for (SharedSurface* surface : surfaces) staged(surface).to_compute();
}

void StagedDevice::end_compute(Surfaces surfaces, std::uint64_t /*release*/) {
  for (SharedSurface* surface : surfaces) staged(surface).from_compute();
}

void StagedDevice::begin_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t /*after_release*/) {
  for (SharedSurface* surface : surfaces) staged(surface).to_graphics();
}

void StagedDevice::end_graphics(Surfaces surfaces, Work /*work*/, std::uint64_t /*use*/) {
  // One surface's failure must not leave the others with stale texels.
  for (SharedSurface* surface : surfaces) staged(surface).mark_changed_by_graphics();
  for (SharedSurface* surface : surfaces) staged(surface).from_graphics();
}

void StagedDevice::drain(SharedSurface& surface) {
  compute_->wait();
  staged(&surface).wait();
}

}  // namespace interopbench
