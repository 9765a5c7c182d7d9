#include "interopbench/lease.hpp"

#include <utility>

#include "interopbench/device.hpp"

namespace interopbench {
namespace {

[[noreturn]] void throw_broken() {
  throw Error(ErrorKind::misuse,
              "a surface was destroyed under this lease or use, which ended it: end the scope first");
}

}  // namespace

namespace detail {

ScopeOwner::ScopeOwner(ScopeOwner&& other) noexcept
    : device_(std::move(other.device_)), scope_(std::exchange(other.scope_, nullptr)) {}

ScopeOwner& ScopeOwner::operator=(ScopeOwner&& other) noexcept {
  if (this != &other) {
    end_quietly();
    device_ = std::move(other.device_);
    scope_ = std::exchange(other.scope_, nullptr);
  }
  return *this;
}

ScopeOwner::~ScopeOwner() { end_quietly(); }

void ScopeOwner::end() {
  if (scope_ == nullptr) return;
  const std::shared_ptr<Device> device = device_;
  // While these fail the scope stays open, so that the call can be made again.
  const auto call = exclusive_call(*device);
  device->require_current();
  Scope& scope = *std::exchange(scope_, nullptr);
  device_.reset();
  scope.taken = false;
  if (scope.broken) throw_broken();
  device->end(scope);
}

void ScopeOwner::end_quietly() noexcept {
  if (scope_ == nullptr) return;
  const std::shared_ptr<Device> device = device_;
  // A destructor cannot refuse, so it waits for another thread's call.
  const std::lock_guard call(device->in_call_);
  try {
    end();
  } catch (...) {
    device->deferred_ = std::current_exception();
    if (scope_ != nullptr) std::exchange(scope_, nullptr)->abandoned = device->has_abandoned_scopes_ = true;
  }
}

}  // namespace detail

Storage& Lease::storage(SharedSurface& surface) const {
  const detail::Scope* scope = owner_.get();
  if (scope == nullptr)
    throw Error(ErrorKind::misuse, "the lease has been released: acquire the surface again");
  if (scope->broken) throw_broken();
  if (surface.scope_ != scope) {
    throw Error(ErrorKind::misuse, "the surface is not part of this lease: pass it to acquire");
  }
  return surface.storage();
}

View Lease::view(SharedSurface& surface, Part part) const {
  Storage& memory = storage(surface);
  const SurfaceDesc& desc = surface.desc();
  if (part.layer >= desc.layers() || part.level >= desc.levels) {
    throw Error(ErrorKind::misuse, "the surface has " + std::to_string(desc.layers()) + " layers and " +
                                       std::to_string(desc.levels) + " levels, so no layer " +
                                       std::to_string(part.layer) + " of level " +
                                       std::to_string(part.level));
  }
  return memory.view(part);
}

unsigned long long Lease::texture(SharedSurface& surface) const {
  Storage& memory = storage(surface);
  // The routes would give objects of different kinds, which no one kernel could read.
  if (surface.desc().is_layered())
    throw Error(ErrorKind::misuse, "an array or a cube has no texture object: use view() on each layer");
  return memory.texture();
}

ChannelLayout Lease::channel_layout(SharedSurface& surface) const {
  return storage(surface).channel_layout();
}

}  // namespace interopbench
