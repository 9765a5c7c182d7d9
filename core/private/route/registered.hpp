#pragma once

// Map and unmap: all of gl/register and d3d11/register but the call that registers.

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "interopbench/device.hpp"

struct cudaGraphicsResource;

namespace interopbench {

/// A graphics object that can be registered with CUDA.
class Registrable {
 public:
  virtual ~Registrable() = default;
  [[nodiscard]] virtual std::uint64_t native_handle() const noexcept = 0;
  /// Throws where the caller has given its own object another size or format.
  virtual void require_unchanged() {}
  /// `flags` are cudaGraphicsRegisterFlags. Returns the cudaError_t.
  virtual int register_with_cuda(cudaGraphicsResource** resource, unsigned flags) = 0;
};

/// Whether a registration's cudaError_t is one of those by which CUDA turns a resource down.
[[nodiscard]] bool is_refusal(int code);

/// A buffer under a lease. Its address can differ under the next.
struct MappedBuffer {
  std::uint64_t serial;  ///< No other surface has it.
  std::uint64_t address;
  std::uint64_t bytes;
};

class RegisteredDevice : public Device {
 public:
  Compute& compute() final { return *compute_; }
  /// Valid until the next call.
  [[nodiscard]] std::span<const MappedBuffer> mapped_buffers();

 protected:
  RegisteredDevice(std::string_view route, std::shared_ptr<StreamCompute> compute);

  /// Why the API cannot make it, CUDA aside.
  virtual Refusal why_not_in_api(const SurfaceDesc& desc) = 0;
  virtual std::unique_ptr<Registrable> make_object(const SurfaceDesc& desc) = 0;

  /// Shares an object that exists already.
  [[nodiscard]] Surface share(std::unique_ptr<Registrable> object, const SurfaceDesc& desc);

 private:
  Refusal why_not_here(const SurfaceDesc& desc) final;
  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) final;
  void begin_compute(Surfaces surfaces, std::uint64_t after_use) final;
  void prepare_compute(Surfaces surfaces, std::uint64_t after_use) final;
  void end_compute(Surfaces surfaces, std::uint64_t release) final;
  void begin_graphics(Surfaces surfaces, Work work, std::uint64_t after_release) final;
  void drain(SharedSurface& surface) final;

  Refusal try_registering(SurfaceDesc desc);
  /// Each leaves out the surfaces that are so already.
  void map(Surfaces surfaces, bool keeps_texels);
  void unmap(Surfaces surfaces);

  std::shared_ptr<StreamCompute> compute_;
  std::map<std::tuple<Resource, Format, unsigned>, Refusal> tried_;
  std::vector<cudaGraphicsResource*> resources_;
  std::vector<SharedSurface*> mapped_;
  std::vector<MappedBuffer> listed_buffers_;
};

}  // namespace interopbench
