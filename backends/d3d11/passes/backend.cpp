#include "d3d11/passes/backend.hpp"

#include <fmt/format.h>

#include "d3d11/passes/graphics.hpp"
#include "d3d11/passes/runtime.hpp"
#include "support/text.hpp"

namespace interopbench::d3d11 {
namespace {

constexpr const char* no_adapter =
    "no adapter has Direct3D feature level 11_0: install or update the GPU's driver";

/// An adapter that has feature level 11_0.
struct Candidate {
  ComPtr<IDXGIAdapter1> adapter;
  harness::Adapter description;
};

/// Empty where DXGI does not start.
ComPtr<IDXGIFactory2> make_factory(bool for_sharing) {
  prepare_runtime(for_sharing);
  ComPtr<IDXGIFactory2> factory;
  // DXVK crashes when it is asked again after a failure.
  static bool failed = false;
  failed = failed || FAILED(CreateDXGIFactory1(IID_PPV_ARGS(factory.GetAddressOf())));
  return factory;
}

/// With a null `device`, this only asks.
HRESULT create_device(IDXGIAdapter* adapter, UINT flags, ID3D11Device** device) {
  constexpr D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
  return D3D11CreateDevice(adapter, D3D_DRIVER_TYPE_UNKNOWN, nullptr, flags, &level, 1, D3D11_SDK_VERSION,
                           device, nullptr, nullptr);
}

std::string vendor_name(UINT id) {
  switch (id) {
    case 0x10de: return "NVIDIA";
    case 0x1002: return "AMD";
    case 0x8086: return "Intel";
    case 0x1414: return "Microsoft";
    default: return fmt::format("vendor {:#06x}", id);
  }
}

std::string driver_version(IDXGIAdapter& adapter) {
  LARGE_INTEGER version{};
  if (FAILED(adapter.CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) return {};
  const auto field = [&version](int index) { return version.QuadPart >> (16 * index) & 0xffff; };
  return fmt::format("{}.{}.{}.{}", field(3), field(2), field(1), field(0));
}

harness::Adapter describe(IDXGIAdapter1& adapter) {
  DXGI_ADAPTER_DESC1 desc{};
  check(adapter.GetDesc1(&desc), "IDXGIAdapter1::GetDesc1");
  harness::Adapter result{.name = adapter_name(adapter),
                          .vendor = vendor_name(desc.VendorId),
                          .api_version = "11.0",
                          .driver = driver_version(adapter),
                          .software = (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0};
  identify(adapter, result);
  result.integrated = result.vendor == "Intel";
  return result;
}

/// The first one is the system's default.
std::vector<Candidate> list_candidates(IDXGIFactory2* factory) {
  std::vector<Candidate> candidates;
  ComPtr<IDXGIAdapter1> adapter;
  for (UINT i = 0;
       factory != nullptr && SUCCEEDED(factory->EnumAdapters1(i, adapter.ReleaseAndGetAddressOf())); ++i) {
    if (SUCCEEDED(create_device(adapter.Get(), 0, nullptr)))
      candidates.push_back({adapter, describe(*adapter.Get())});
  }
  return candidates;
}

Candidate choose(IDXGIFactory2* factory, const harness::OpenRequest& request) {
  const std::optional<CudaDevice>& cuda = request.cuda;
  const std::vector<Candidate> candidates = list_candidates(factory);
  std::vector<harness::Adapter> others;
  for (const Candidate& candidate : candidates) {
    if (!cuda || candidate.description.uuid == cuda->uuid || candidate.description.luid == cuda->luid)
      return candidate;
    others.push_back(candidate.description);
  }
  if (others.empty()) throw Error(ErrorKind::unavailable, no_adapter);
  return candidates.at(harness::choose_other_adapter("Direct3D 11", others, request));
}

}  // namespace

harness::AdapterList D3d11Backend::survey() {
  harness::AdapterList survey;
  for (const Candidate& candidate : list_candidates(make_factory(false).Get())) {
    survey.adapters.push_back(candidate.description);
  }
  if (survey.adapters.empty()) survey.problem = no_adapter;
  return survey;
}

std::unique_ptr<harness::Graphics> D3d11Backend::open(const harness::OpenRequest& request) {
  const std::array openers{sharing_route(), SharingRoute{"d3d11/staged", make_staged_device}};
  const SharingRoute& opener = harness::row_named(openers, request.route);
  if (const Refusal refusal = request.window ? why_no_window() : Refusal{})
    throw Error(ErrorKind::unsupported, *refusal);
  const ComPtr<IDXGIFactory2> factory = make_factory(request.route == sharing_route().name);
  Candidate chosen = choose(factory.Get(), request);
  ComPtr<ID3D11Device> native;
  // The debug layer is an optional part of Windows.
  if (!request.validate || FAILED(create_device(chosen.adapter.Get(), D3D11_CREATE_DEVICE_DEBUG, &native))) {
    check(create_device(chosen.adapter.Get(), 0, &native), "D3D11CreateDevice");
  }
  std::shared_ptr<Device> device = opener.open(native.Get(), harness::make_compute(request));
  return make_graphics(Gpu(native.Get()), std::move(device), std::move(chosen.description),
                       request.window ? factory.Get() : nullptr);
}

}  // namespace interopbench::d3d11
