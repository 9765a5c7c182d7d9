#include "sharing.hpp"

#include <algorithm>
#include <utility>

#include "interopbench/cuda_device.hpp"

namespace interopbench::python {

Sharing::Sharing(gl::GetProcAddress get_proc, const std::optional<std::string>& route)
    : device_(open(get_proc, route)) {}

std::shared_ptr<Device> Sharing::open(gl::GetProcAddress get_proc, const std::optional<std::string>& route) {
  const CudaSystem cuda = query_cuda();
  // The legacy stream is the default one of PyTorch and CuPy, so most programs need no event.
  compute_ = cuda.devices.empty() ? make_cpu_compute() : adopt_cuda_stream(nullptr);
  try {
    if (route != "gl/staged") {
      if (cuda.devices.empty()) throw Error(ErrorKind::unavailable, cuda.problem);
      auto device = gl::make_register_device(get_proc, compute_);
      static_cast<void>(device->why_not({}));  // Throws where not even the plainest texture registers.
      return device;
    }
  } catch (const Error& error) {
    if (route) throw;
    why_staged_ = error.what();
  }
  return gl::make_staged_device(get_proc, compute_);
}

void Sharing::require_current() {
  static_cast<void>(device_->use({}));
  if (const int own = compute_->ordinal(); own >= 0 && current_cuda_device() != own) {
    throw Error(ErrorKind::misuse, "this Device was made on CUDA device " + std::to_string(own) +
                                       ", and another is current: make that one current again");
  }
}

Sharing::Adopted& Sharing::at(Id id) {
  const auto found = adopted_.find(id);
  if (found == adopted_.end())
    throw Error(ErrorKind::misuse,
                "the surface is closed, or its object was adopted again: use the newest one");
  return found->second;
}

Sharing::Id Sharing::adopt(Resource resource, unsigned name) {
  const bool is_texture = resource != Resource::buffer && resource != Resource::renderbuffer;
  Id& newest = newest_[{is_texture ? Resource::texture2d : resource, name}];
  // Two surfaces of one object would undo each other's texels, and a new object may have an old one's name.
  if (adopted_.contains(newest)) {
    static_cast<void>(idle_surfaces({newest}));
    drop(newest);
  }
  Surface surface = gl::adopt(*device_, name, resource);
  adopted_[++last_id_].surface = std::move(surface);
  return newest = last_id_;
}

void Sharing::drop(Id id) {
  std::erase(ahead_, id);
  adopted_.erase(id);
  try {
    device_->throw_deferred_error();
  } catch (const Error& error) {
    // The program may have deleted or resized the object, as is its right now.
    if (error.kind() != ErrorKind::misuse) throw;
  }
}

std::vector<SharedSurface*> Sharing::idle_surfaces(const Ids& ids) {
  std::vector<SharedSurface*> surfaces;
  for (const Id id : ids) {
    if (at(id).lease)
      throw Error(ErrorKind::misuse, "the surface is already acquired: leave that `with` first");
    surfaces.push_back(at(id).surface.get());
  }
  return surfaces;
}

void Sharing::acquire(const Ids& ids) {
  const std::vector<SharedSurface*> surfaces = idle_surfaces(ids);
  for (std::size_t i = 0; is_staged() && i < ids.size(); ++i) {
    std::optional<Use> use = std::exchange(at(ids[i]).use, {});
    if (!use) use = device_->use({surfaces[i]});
    use->end();
  }
  const auto lease = std::make_shared<Lease>(device_->acquire(surfaces));
  for (const Id id : ids) at(id).lease = lease;
}

void Sharing::release(const Ids& ids, bool waits) {
  std::shared_ptr<Lease> lease;
  for (const Id id : ids) lease = std::exchange(at(id).lease, {});
  if (waits) compute_->wait();
  if (lease) lease->release();
  // Drawing may follow now, also with what this frame did not take over.
  std::erase_if(ahead_, [&](Id id) { return std::find(ids.begin(), ids.end(), id) != ids.end(); });
  cancel_ahead();
  if (is_staged()) give_to_graphics(ids);
}

void Sharing::give_to_graphics(const Ids& ids) {
  std::exception_ptr failure;
  for (const Id id : ids) {
    try {
      at(id).use = device_->use({at(id).surface.get()});
    } catch (const Error&) {
      failure = std::current_exception();  // The others must still get their texels.
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void Sharing::acquire_ahead(const Ids& ids) {
  const std::vector<SharedSurface*> surfaces = idle_surfaces(ids);
  if (is_staged()) return;
  device_->acquire_ahead(surfaces);
  for (const Id id : ids) {
    if (std::find(ahead_.begin(), ahead_.end(), id) == ahead_.end()) ahead_.push_back(id);
  }
}

void Sharing::cancel_ahead() {
  std::erase_if(ahead_, [this](Id id) { return at(id).lease != nullptr; });
  if (!ahead_.empty()) device_->use(idle_surfaces(std::exchange(ahead_, {}))).end();
}

std::vector<View> Sharing::views(const Ids& ids) {
  std::vector<View> views;
  for (const Id id : ids) {
    const Adopted& it = at(id);
    if (!it.lease)
      throw Error(ErrorKind::misuse, "the surface is not acquired: use `with device.acquire(...)`");
    for (std::uint32_t layer = 0; layer < it.surface->desc().layers(); ++layer)
      views.push_back(it.lease->view(*it.surface, {layer}));
  }
  return views;
}

Storage& Sharing::scratch(std::size_t bytes) {
  constexpr std::uint32_t row = 1U << 16;
  if (!scratch_ || scratch_->view().extent.texels() < bytes) {
    scratch_.reset();
    scratch_ = compute_->allocate_host(
        {Resource::buffer, Format::r8, {row, static_cast<std::uint32_t>(bytes / row + 1)}});
  }
  return *scratch_;
}

}  // namespace interopbench::python
