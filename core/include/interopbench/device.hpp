#pragma once

#include <deque>
#include <exception>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "interopbench/compute.hpp"
#include "interopbench/error.hpp"
#include "interopbench/lease.hpp"
#include "interopbench/shared_surface.hpp"

namespace interopbench {

namespace detail {
/// Held during each call on a device. Throws where another thread is in one.
[[nodiscard]] std::unique_lock<std::recursive_mutex> exclusive_call(Device& device);
}  // namespace detail

/// Makes surfaces for one route and passes them between graphics and CUDA. Each backend's header has the
/// functions that make one.
///
/// Threads: a device and all that came from it belong to one thread at a time, on which its CUDA device (and,
/// for OpenGL, its context) is current. A call that meets another thread's throws. Ownership: surfaces and
/// scopes keep their device alive; the graphics objects that a device was given must outlive it.
///
/// Only the staged routes copy, and only they and vulkan/host-sync block in `acquire`, `acquire_ahead` and
/// `use`. The other Vulkan routes with semaphores block once, in the first `acquire` after a use.
class Device : public std::enable_shared_from_this<Device> {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Such as "gl/register".
  [[nodiscard]] std::string_view route() const noexcept { return route_; }
  [[nodiscard]] virtual Compute& compute() = 0;

  /// Why `create` would refuse. It may try a surface of a few texels, but never one of the size asked for.
  [[nodiscard]] Refusal why_not(const SurfaceDesc& desc);
  /// The contents are undefined. This is set-up work: it allocates, and may block.
  [[nodiscard]] Surface create(const SurfaceDesc& desc);
  /// Registers or imports the same graphics object again, as is needed after its storage was specified anew
  /// with the same description; another size or format is refused. Blocks until the surface is idle.
  void reconnect(SharedSurface& surface);

  /// One sync point for all of them, which waits only for their own last uses.
  [[nodiscard]] Lease acquire(Surfaces surfaces);
  [[nodiscard]] Lease acquire(std::initializer_list<SharedSurface*> surfaces) {
    return acquire(Surfaces(surfaces.begin(), surfaces.size()));
  }

  /// Does the next `acquire`'s waiting now, so that the GPU switches to CUDA while it is idle. Call it when a
  /// frame has been drawn, submitted and shown, if the next one starts with CUDA. It promises nothing: a
  /// `use`, a `reconnect` or the surface's end may follow instead, and the texels stay as they are.
  void acquire_ahead(Surfaces surfaces);
  void acquire_ahead(std::initializer_list<SharedSurface*> surfaces) {
    acquire_ahead(Surfaces(surfaces.begin(), surfaces.size()));
  }

  [[nodiscard]] Use use(Surfaces surfaces, Work work = Work::any);
  [[nodiscard]] Use use(std::initializer_list<SharedSurface*> surfaces, Work work = Work::any) {
    return use(Surfaces(surfaces.begin(), surfaces.size()), work);
  }

  /// Throws the error, if any, that a destructor could not. Every other call begins with this.
  void throw_deferred_error();

 protected:
  explicit Device(std::string_view route) : route_(route) {}

  // Routes get valid arguments: descriptions that passed `why_not`, and distinct, idle surfaces of their own.
  // Uses and releases are each numbered from 1; `after` is the newest of the other side's that matters.
  virtual Refusal why_not_here(const SurfaceDesc& desc) = 0;
  virtual std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) = 0;
  virtual void begin_compute(Surfaces surfaces, std::uint64_t after_use) = 0;
  /// What it can of `begin_compute`, early. Any other hook may come next, and so may this one again.
  virtual void prepare_compute(Surfaces /*surfaces*/, std::uint64_t /*after_use*/) {}
  virtual void end_compute(Surfaces surfaces, std::uint64_t release) = 0;
  virtual void begin_graphics(Surfaces /*surfaces*/, Work /*work*/, std::uint64_t /*after_release*/) {}
  virtual void end_graphics(Surfaces /*surfaces*/, Work /*work*/, std::uint64_t /*use*/) {}
  /// Blocks until neither side works on it.
  virtual void drain(SharedSurface& surface) = 0;
  /// For a route whose `drain` hands the surface back to graphics for good.
  virtual void after_reconnect(SharedSurface& /*surface*/) {}
  /// Throws where this thread may not make calls now.
  virtual void require_current() {}
  [[nodiscard]] virtual bool has_registration_flags() const { return false; }

  /// Throws what `why_not` says, free memory aside.
  void require_supported(const SurfaceDesc& desc);
  /// For routes that adopt the caller's objects.
  [[nodiscard]] Surface own(std::unique_ptr<SharedSurface> surface);

  [[nodiscard]] std::uint64_t uses() const noexcept { return uses_; }
  [[nodiscard]] std::uint64_t releases() const noexcept { return releases_; }

 private:
  friend struct SurfaceDeleter;
  friend class detail::ScopeOwner;
  friend std::unique_lock<std::recursive_mutex> detail::exclusive_call(Device& device);

  [[nodiscard]] std::unique_lock<std::recursive_mutex> enter();
  Refusal why_not_apart_from_memory(const SurfaceDesc& desc);
  void require_idle(const SharedSurface* surface) const;
  /// Puts idle, distinct surfaces into the scope, and gives the newest of the other side's turns on them.
  std::uint64_t enlist(Surfaces surfaces, detail::Scope& scope, bool for_compute);
  detail::ScopeOwner begin(Surfaces surfaces, bool for_compute, Work work);
  void end(detail::Scope& scope);
  void retire(SharedSurface* surface) noexcept;
  void destroy_retired();

  std::string_view route_;
  std::deque<detail::Scope> scopes_;
  /// Surfaces that were dropped where no call could be made, as in another GL context. They go in the next
  /// call that can; with none they leak, since freeing them would touch that other context's objects.
  std::vector<SharedSurface*> retired_;
  std::uint64_t uses_ = 0;
  std::uint64_t releases_ = 0;
  std::exception_ptr deferred_;
  bool has_abandoned_scopes_ = false;
  std::recursive_mutex in_call_;
};

}  // namespace interopbench
