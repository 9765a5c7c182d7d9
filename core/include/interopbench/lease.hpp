#pragma once

#include <memory>
#include <vector>

#include "interopbench/shared_surface.hpp"

namespace interopbench {

namespace detail {

/// Kept and reused by the device, so that a steady frame allocates nothing.
struct Scope {
  std::vector<SharedSurface*> surfaces;
  Work work = Work::none;
  bool for_compute = false;
  bool taken = false;
  bool broken = false;
  bool abandoned = false;  ///< Its owner went where it could not end, so the device's next call ends it.
};

class ScopeOwner {
 public:
  ScopeOwner() = default;
  ScopeOwner(std::shared_ptr<Device> device, Scope* scope) : device_(std::move(device)), scope_(scope) {}
  ScopeOwner(ScopeOwner&& other) noexcept;
  ScopeOwner& operator=(ScopeOwner&& other) noexcept;
  ~ScopeOwner();

  void end();
  [[nodiscard]] const Scope* get() const noexcept { return scope_; }

 private:
  void end_quietly() noexcept;

  std::shared_ptr<Device> device_;
  Scope* scope_ = nullptr;
};

}  // namespace detail

/// CUDA's turn on some surfaces. Work in the device's Compute between acquire and release is ordered after
/// graphics' last use of them and before its next; other streams are not covered. What a lease hands out may
/// differ from one lease to the next, so ask each time.
class Lease {
 public:
  Lease() = default;

  [[nodiscard]] View view(SharedSurface& surface, Part part = {}) const;
  /// See Storage::texture.
  [[nodiscard]] unsigned long long texture(SharedSurface& surface) const;
  [[nodiscard]] ChannelLayout channel_layout(SharedSurface& surface) const;

  /// The destructor releases too; an error there is thrown by the device's next call.
  void release() { owner_.end(); }

 private:
  friend class Device;
  explicit Lease(detail::ScopeOwner owner) : owner_(std::move(owner)) {}
  Storage& storage(SharedSurface& surface) const;

  detail::ScopeOwner owner_;
};

/// Graphics' turn on some surfaces.
class Use {
 public:
  Use() = default;

  /// The destructor ends it too; an error there is thrown by the device's next call.
  void end() { owner_.end(); }

 private:
  friend class Device;
  explicit Use(detail::ScopeOwner owner) : owner_(std::move(owner)) {}

  detail::ScopeOwner owner_;
};

using CudaScope = Lease;
using GraphicsScope = Use;

}  // namespace interopbench
