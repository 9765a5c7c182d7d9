#pragma once

// A copy through host memory: all of the staged routes but the graphics API's transfers.

#include <cstddef>
#include <memory>

#include "interopbench/device.hpp"

namespace interopbench {

/// A buffer of at least that many bytes, in rows of one page, since CUDA locks whole pages.
[[nodiscard]] inline SurfaceDesc staging_desc(std::uint64_t bytes) {
  constexpr std::uint32_t page = 4096;
  return {Resource::buffer, Format::r8, {page, static_cast<std::uint32_t>((bytes + page - 1) / page)}};
}
/// The host memory that a surface's transfers go through.
[[nodiscard]] inline SurfaceDesc staging_desc(const SurfaceDesc& desc) { return staging_desc(desc.bytes()); }

/// A graphics object and its way to and from host memory, where the parts lie as SurfaceDesc::part_offset
/// says.
class Stageable {
 public:
  virtual ~Stageable() = default;
  [[nodiscard]] virtual std::uint64_t native_handle() const noexcept = 0;

  /// The API's own persistently mapped transfer memory of `staging_desc`, if any. Where CUDA can page-lock
  /// it, it is the `texels` of the calls below, and the CPU copies nothing.
  [[nodiscard]] virtual std::byte* mapping() { return nullptr; }

  /// Whether it is the caller's, who may specify its storage anew.
  [[nodiscard]] virtual bool is_mutable() const { return false; }
  /// Throws where the caller has given it another size or format.
  virtual void require_unchanged() {}

  /// The last transfer has been waited for.
  virtual void start_upload(const std::byte* texels) = 0;
  /// Whether the last upload was recorded for a submit that the caller never made.
  [[nodiscard]] virtual bool lost_upload() const { return false; }
  virtual void start_download() = 0;
  /// Blocks until the transfers that were started have finished.
  virtual void wait() = 0;
  /// After `wait`, leaves the download in `texels`.
  virtual void collect(std::byte* texels) = 0;
};

class StagedDevice : public Device {
 public:
  Compute& compute() final { return *compute_; }

 protected:
  StagedDevice(std::string_view route, std::shared_ptr<StreamCompute> compute);

  virtual std::unique_ptr<Stageable> make_object(const SurfaceDesc& desc) = 0;
  /// Shares an object that exists already.
  [[nodiscard]] Surface share(std::unique_ptr<Stageable> object, const SurfaceDesc& desc,
                              bool keeps_contents = true);

  void begin_compute(Surfaces surfaces, std::uint64_t after_use) override;
  void prepare_compute(Surfaces surfaces, std::uint64_t after_use) final {
    begin_compute(surfaces, after_use);
  }
  void begin_graphics(Surfaces surfaces, Work work, std::uint64_t after_release) override;
  void end_graphics(Surfaces surfaces, Work work, std::uint64_t use) override;
  void drain(SharedSurface& surface) override;

 private:
  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) final;
  void end_compute(Surfaces surfaces, std::uint64_t release) final;

  std::shared_ptr<StreamCompute> compute_;
};

}  // namespace interopbench
