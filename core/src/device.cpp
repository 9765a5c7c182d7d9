#include "interopbench/device.hpp"

#include <algorithm>
#include <utility>

namespace interopbench {

void SurfaceDeleter::operator()(SharedSurface* surface) const noexcept {
  // The device outlives the surface, even if this was its last owner.
  const std::shared_ptr<Device> device = std::move(surface->device_);
  device->retire(surface);
}

std::unique_lock<std::recursive_mutex> detail::exclusive_call(Device& device) {
  std::unique_lock call(device.in_call_, std::try_to_lock);
  if (call) return call;
  throw Error(
      ErrorKind::misuse,
      "another thread is in a call on this device: guard it with a mutex, or give each thread its own");
}

void Device::throw_deferred_error() {
  const auto call = detail::exclusive_call(*this);
  if (deferred_) std::rethrow_exception(std::exchange(deferred_, nullptr));
}

std::unique_lock<std::recursive_mutex> Device::enter() {
  auto call = detail::exclusive_call(*this);
  throw_deferred_error();
  require_current();
  destroy_retired();
  if (!has_abandoned_scopes_) return call;
  for (detail::Scope& scope : scopes_) {
    if (!std::exchange(scope.abandoned, false)) continue;
    scope.taken = false;
    if (!scope.broken) end(scope);
  }
  has_abandoned_scopes_ = false;
  return call;
}

Refusal Device::why_not_apart_from_memory(const SurfaceDesc& desc) {
  const auto call = enter();
  if (Refusal refusal = why_invalid(desc)) return refusal;
  if (desc.format == Format::d24s8) {
    return "no route shares d24s8, which each API lays out in its own way: copy its depth to r32f with a "
           "shader, or read it into a buffer";
  }
  if (desc.access_at_registration && !has_registration_flags()) {
    return "only gl/register has access flags at registration";
  }
  return why_not_here(desc);
}

Refusal Device::why_not(const SurfaceDesc& desc) {
  const auto call = detail::exclusive_call(*this);
  if (Refusal refusal = why_not_apart_from_memory(desc)) return refusal;
  // Asking the driver takes time, which a small surface is not worth.
  constexpr std::uint64_t megabyte = 1U << 20;
  if (desc.bytes() < 256 * megabyte) return {};
  const std::uint64_t free = compute().free_bytes();
  if (desc.bytes() <= free) return {};
  return "the surface needs " + std::to_string(desc.bytes() / megabyte) + " MB and " +
         std::to_string(free / megabyte) + " MB are free";
}

void Device::require_supported(const SurfaceDesc& desc) {
  if (const Refusal refusal = why_not_apart_from_memory(desc)) throw Error(ErrorKind::unsupported, *refusal);
}

Surface Device::create(const SurfaceDesc& desc) {
  const auto call = detail::exclusive_call(*this);
  if (const Refusal refusal = why_not(desc)) throw Error(ErrorKind::unsupported, *refusal);
  return own(make_surface(desc));
}

Surface Device::own(std::unique_ptr<SharedSurface> surface) {
  surface->device_ = shared_from_this();
  return Surface(surface.release());
}

void Device::reconnect(SharedSurface& surface) {
  const auto call = enter();
  require_idle(&surface);
  drain(surface);
  surface.reconnect();
  after_reconnect(surface);
}

void Device::require_idle(const SharedSurface* surface) const {
  if (surface == nullptr) throw Error(ErrorKind::misuse, "a surface pointer is null");
  if (surface->device_.get() != this) {
    throw Error(ErrorKind::misuse, "the surface was made by another device: pass it to that one");
  }
  if (surface->scope_ == nullptr) return;
  throw Error(ErrorKind::misuse, surface->scope_->for_compute
                                     ? "the surface is already acquired: release that lease first"
                                     : "the surface is still in use by graphics: end that use first");
}

std::uint64_t Device::enlist(Surfaces surfaces, detail::Scope& scope, bool for_compute) {
  for (const SharedSurface* surface : surfaces) require_idle(surface);
  std::uint64_t after = 0;
  for (SharedSurface* surface : surfaces) {
    after = std::max(after, for_compute ? surface->last_use_ : surface->last_release_);
    if (std::exchange(surface->scope_, &scope) == nullptr) continue;
    for (SharedSurface* listed : surfaces) listed->scope_ = nullptr;
    throw Error(ErrorKind::misuse, "the same surface is listed twice: list each once");
  }
  return after;
}

Lease Device::acquire(Surfaces surfaces) { return Lease(begin(surfaces, true, Work::none)); }

void Device::acquire_ahead(Surfaces surfaces) {
  const auto call = enter();
  if (surfaces.empty()) return;
  detail::Scope listed;
  const std::uint64_t after_use = enlist(surfaces, listed, true);
  for (SharedSurface* surface : surfaces) surface->scope_ = nullptr;
  prepare_compute(surfaces, after_use);
  compute().flush();
}

Use Device::use(Surfaces surfaces, Work work) {
  return Use(begin(surfaces, false, work == Work::none ? Work::any : work));
}

detail::ScopeOwner Device::begin(Surfaces surfaces, bool for_compute, Work work) {
  const auto call = enter();
  if (surfaces.empty()) return {};
  const auto spare =
      std::find_if(scopes_.begin(), scopes_.end(), [](const auto& scope) { return !scope.taken; });
  detail::Scope& scope = spare != scopes_.end() ? *spare : scopes_.emplace_back();
  scope.surfaces.assign(surfaces.begin(), surfaces.end());
  scope.work = work;
  scope.for_compute = for_compute;
  scope.broken = false;
  const std::uint64_t after = enlist(surfaces, scope, for_compute);
  try {
    for_compute ? begin_compute(surfaces, after) : begin_graphics(surfaces, work, after);
  } catch (...) {
    for (SharedSurface* surface : surfaces) surface->scope_ = nullptr;
    throw;
  }
  scope.taken = true;
  return {shared_from_this(), &scope};
}

void Device::end(detail::Scope& scope) {
  for (SharedSurface* surface : scope.surfaces) surface->scope_ = nullptr;
  // A number counts only once its signal was issued, or the other side would wait for it for ever.
  if (scope.for_compute) {
    end_compute(scope.surfaces, releases_ + 1);
    ++releases_;
    for (SharedSurface* surface : scope.surfaces) surface->last_release_ = releases_;
    compute().flush();
  } else {
    end_graphics(scope.surfaces, scope.work, uses_ + 1);
    ++uses_;
    for (SharedSurface* surface : scope.surfaces) {
      surface->last_use_ = uses_;
      surface->last_work_ = scope.work;
    }
  }
}

void Device::retire(SharedSurface* surface) noexcept {
  // A destructor cannot refuse, so it waits for another thread's call.
  const std::lock_guard call(in_call_);
  if (surface->scope_ != nullptr) surface->scope_->broken = true;
  try {
    retired_.push_back(surface);
    require_current();
    destroy_retired();
  } catch (...) {
    deferred_ = std::current_exception();
  }
}

void Device::destroy_retired() {
  while (!retired_.empty()) {
    const std::unique_ptr<SharedSurface> surface(retired_.back());
    retired_.pop_back();
    try {
      if (surface->scope_ != nullptr) end(*surface->scope_);
    } catch (const Error&) {
      drain(*surface);
      throw;
    }
    drain(*surface);
  }
}

}  // namespace interopbench
