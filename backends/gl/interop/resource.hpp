#pragma once

// Includes no GL header, so that code on the library's own table and code on glad can both use it.

#include <memory>

#include "interopbench/gl.hpp"
#include "route/owner.hpp"

namespace interopbench::gl {

struct Api;

/// Throws unless a context of OpenGL 4.5 or later is current.
[[nodiscard]] std::shared_ptr<const Api> load_api(GetProcAddress get_proc);

struct FormatEnums {
  unsigned internal = 0;  ///< Zero where GL has no such format.
  unsigned layout = 0;    ///< With `type`, how to transfer its texels unchanged.
  unsigned type = 0;
};

[[nodiscard]] FormatEnums enums_of(Format format);
/// Zero for a buffer.
[[nodiscard]] unsigned target_of(Resource resource);

/// Why GL cannot make it.
[[nodiscard]] Refusal why_not(const Api& api, const SurfaceDesc& desc);

struct ObjectDeleter {
  const Api* api = nullptr;
  Resource resource = Resource::buffer;
  void operator()(unsigned name) const noexcept;
};
/// A texture, renderbuffer or buffer.
using Object = Owner<unsigned, ObjectDeleter>;

/// One with no storage yet.
[[nodiscard]] Object make_name(const Api& api, const SurfaceDesc& desc);
[[nodiscard]] Object make_object(const Api& api, const SurfaceDesc& desc);

/// Throws where it is not of that kind, or cannot be a surface.
[[nodiscard]] SurfaceDesc describe(const Api& api, unsigned name, Resource kind);

/// Both throw unless `name` is an object that `desc` describes; the first blames the driver, the second the
/// caller.
void require_allocated(const Api& api, unsigned name, const SurfaceDesc& desc);
void require_match(const Api& api, unsigned name, const SurfaceDesc& desc);
/// The same for an object that matched when it was adopted.
void require_unchanged(const Api& api, unsigned name, const SurfaceDesc& desc);

/// Between one level of a texture, with all its layers, and the bound pixel buffer at `offset`. With none
/// bound, that is an address.
void upload_level(const Api& api, unsigned texture, const SurfaceDesc& desc, std::uint32_t level,
                  std::uint64_t offset);
void download_level(const Api& api, unsigned texture, const SurfaceDesc& desc, std::uint32_t level,
                    std::uint64_t offset);

/// Polls until all earlier commands have finished.
void poll_until_idle(const Api& api);

/// The devices that can share the caller's objects.
class Adopter {
 public:
  virtual Surface adopt(unsigned name, const SurfaceDesc& desc) = 0;
  [[nodiscard]] virtual const Api& api() const = 0;

 protected:
  ~Adopter() = default;
};

}  // namespace interopbench::gl
