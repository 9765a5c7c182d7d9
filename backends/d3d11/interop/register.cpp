#include <utility>

#include "d3d11/interop/cuda_interop.hpp"
#include "d3d11/interop/resource.hpp"
#include "route/registered.hpp"

namespace interopbench::d3d11 {
namespace {

class RegistrableObject final : public Registrable {
 public:
  explicit RegistrableObject(ComPtr<ID3D11Resource> resource) : resource_(std::move(resource)) {}

  [[nodiscard]] std::uint64_t native_handle() const noexcept override {
    return reinterpret_cast<std::uint64_t>(resource_.Get());
  }

  int register_with_cuda(cudaGraphicsResource** registered, unsigned flags) override {
    return cudaGraphicsD3D11RegisterResource(registered, resource_.Get(), flags);
  }

 private:
  ComPtr<ID3D11Resource> resource_;
};

void require_adapter_of(int ordinal, const Gpu& gpu) {
  ComPtr<IDXGIDevice> dxgi;
  check(gpu.device.As(&dxgi), "asking for IDXGIDevice");
  ComPtr<IDXGIAdapter> adapter;
  check(dxgi->GetAdapter(&adapter), "IDXGIDevice::GetAdapter");
  int found = -1;
  const cudaError_t code = cudaD3D11GetDevice(&found, adapter.Get());
  if (code == cudaSuccess && found == ordinal) return;
  static_cast<void>(cudaGetLastError());
  const std::string answer =
      code == cudaSuccess ? "device " + std::to_string(found) : "error " + std::to_string(code);
  throw Error(ErrorKind::unavailable,
              "the Direct3D device runs on " + adapter_name(*adapter.Get()) + ", which is not CUDA device " +
                  std::to_string(ordinal) + " (cudaD3D11GetDevice gave " + answer +
                  "): create it on the adapter that has that GPU's LUID; a GPU in TCC mode has none");
}

/// CUDA's own answer is an error that names no cause.
void refuse_back_buffer(ID3D11Resource* resource) {
  DXGI_USAGE usage = 0;
  const auto dxgi = query<IDXGIResource>(resource);
  if (dxgi && SUCCEEDED(dxgi->GetUsage(&usage)) && (usage & DXGI_USAGE_BACK_BUFFER) != 0) {
    throw Error(ErrorKind::unsupported,
                "CUDA cannot register a swap chain's back buffer: share a texture, and copy or draw that");
  }
}

/// CUDA's documents list no typeless format, but its lists are not binding, so it is asked.
void require_typeless_registers(ID3D11Resource* resource) {
  cudaGraphicsResource* registered = nullptr;
  const cudaError_t code =
      cudaGraphicsD3D11RegisterResource(&registered, resource, cudaGraphicsRegisterFlagsNone);
  static_cast<void>(code == cudaSuccess ? cudaGraphicsUnregisterResource(registered) : cudaGetLastError());
  if (!is_refusal(code)) return;
  throw Error(ErrorKind::unsupported, "CUDA does not register this texture (error " + std::to_string(code) +
                                          "), which is typeless, as a game engine's usually are. Share a "
                                          "typed one from Device::create and move "
                                          "the texels with CopyResource, or use d3d11/staged");
}

class RegisterDevice final : public RegisteredDevice, public Adopter {
 public:
  RegisterDevice(ID3D11Device* device, const std::shared_ptr<StreamCompute>& compute)
      : RegisteredDevice("d3d11/register", compute), gpu_(device) {
    require_adapter_of(compute->ordinal(), gpu_);
  }

  Surface adopt(ID3D11Resource* resource, const SurfaceDesc& desc) override {
    const auto call = detail::exclusive_call(*this);
    require_match(gpu_, resource, desc);
    refuse_back_buffer(resource);
    const DxgiFormats formats = dxgi_formats(desc.format);
    if (formats.typeless != formats.typed && format_of(resource) == formats.typeless)
      require_typeless_registers(resource);
    require_supported(desc);
    return share(std::make_unique<RegistrableObject>(resource), desc);
  }

 private:
  Refusal why_not_in_api(const SurfaceDesc& desc) override { return d3d11::why_not(gpu_, desc); }

  std::unique_ptr<Registrable> make_object(const SurfaceDesc& desc) override {
    return std::make_unique<RegistrableObject>(d3d11::make_object(gpu_, desc));
  }

  Gpu gpu_;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): like the other routes' functions.
std::shared_ptr<Device> make_register_device(ID3D11Device* device, std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<RegisterDevice>(device, compute);
}

}  // namespace interopbench::d3d11
