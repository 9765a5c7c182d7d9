// Direct3D 11 joins the conformance suite, and adds what only it has.

#include "conformance/conformance.hpp"

#include <cstring>
#include <numeric>

#include "conformance/d3d11_native.hpp"
#include "conformance/expect_error.hpp"
#include "d3d11/passes/backend.hpp"
#include "d3d11/passes/runtime.hpp"
#include "d3d11/passes/shaders.hpp"
#include "d3d11/passes/swapchain.hpp"
#include "interopbench/copy_kernels.hpp"

namespace interopbench::conformance {

harness::Backend& backend() {
  static d3d11::D3d11Backend instance;
  return instance;
}

bool is_known_limit(const harness::Case& spec) {
  if (spec.resource == Resource::renderbuffer || spec.method == "renderbuffer") return true;
  // CUDA's list of the Direct3D formats that it registers has BGRA only as UNORM.
  if (spec.route == "d3d11/register" && spec.format == Format::sbgra8 && spec.resource != Resource::buffer)
    return true;
  return info(spec.format).dxgi_name.empty() || (spec.window && d3d11::why_no_window());
}

namespace {

using d3d11::ComPtr;
using d3d11::users_desc;
using Texels = std::array<std::uint32_t, 15>;

/// The route's own Direct3D device, which is on the right adapter.
d3d11::Gpu gpu_of(Device& device) {
  ComPtr<ID3D11Device> native;
  d3d11::resource_of(*device.create({}))->GetDevice(&native);
  return d3d11::Gpu(native.Get());
}

void expect_cuda_reads(Device& device, SharedSurface& surface, const Texels& texels) {
  CopyKernels kernels(device.compute());
  const auto host = device.compute().allocate_host({Resource::buffer, users_desc.format, users_desc.extent});
  const Lease lease = device.acquire({&surface});
  device.compute().run_now([&] { kernels.copy(host->view(), lease.view(surface)); });
  EXPECT_EQ(std::memcmp(host->host(), texels.data(), sizeof texels), 0);
}

Texels numbered_texels() {
  Texels texels{};
  std::iota(texels.begin(), texels.end(), 0x01020304U);
  return texels;
}

TEST_P(Route, AnAdoptedTextureKeepsItsTexelsAndGetsItsReferencesBack) {
  const auto graphics = open();
  Device& device = graphics->device();
  const d3d11::Gpu gpu = gpu_of(device);
  D3D11_TEXTURE2D_DESC with_unshared_level = d3d11::users_texture_desc();
  with_unshared_level.MipLevels = 2;
  const auto texture = d3d11::make_texture(gpu.device, with_unshared_level);
  const Texels texels = numbered_texels();
  gpu.context->UpdateSubresource(texture.Get(), 0, nullptr, texels.data(), 5 * 4, 0);

  const ULONG before = d3d11::references(texture.Get());
  Surface surface = d3d11::adopt(device, texture.Get(), users_desc);
  EXPECT_EQ(d3d11::resource_of(*surface), texture.Get());
  EXPECT_GT(d3d11::references(texture.Get()), before);
  expect_cuda_reads(device, *surface, texels);
  surface.reset();
  EXPECT_EQ(d3d11::references(texture.Get()), before);
}

TEST_P(Route, AnAdoptedBufferMayBeLargerAndReleasedByItsMaker) {
  const auto graphics = open();
  Device& device = graphics->device();
  const Texels texels = numbered_texels();
  std::array<std::uint32_t, 64> contents{};
  std::copy(texels.begin(), texels.end(), contents.begin());
  const D3D11_BUFFER_DESC desc{sizeof contents, D3D11_USAGE_DEFAULT, D3D11_BIND_VERTEX_BUFFER};
  const D3D11_SUBRESOURCE_DATA data{contents.data()};
  ComPtr<ID3D11Buffer> buffer;
  d3d11::check(gpu_of(device).device->CreateBuffer(&desc, &data, &buffer), "CreateBuffer");

  expect_error("it has 256 bytes, not 260",
               [&] { return d3d11::adopt(device, buffer.Get(), {Resource::buffer, Format::rgba8, {65}}); });
  const Surface surface =
      d3d11::adopt(device, buffer.Get(), {Resource::buffer, Format::rgba8, users_desc.extent});
  buffer.Reset();
  expect_cuda_reads(device, *surface, texels);
}

TEST_P(Route, AResourceThatIsNotAsDescribedIsRefused) {
  const auto graphics = open();
  Device& device = graphics->device();
  const d3d11::Gpu gpu = gpu_of(device);
  const auto expect_refused = [&](std::string_view words, const ComPtr<ID3D11Texture2D>& texture,
                                  const SurfaceDesc& desc) {
    expect_error(words, [&] { return d3d11::adopt(device, texture.Get(), desc); });
  };
  const auto [resource, format, extent] =
      std::tuple(users_desc.resource, users_desc.format, users_desc.extent);
  const auto plain = d3d11::make_texture(gpu.device);
  expect_refused("its format is rgba8, not rgba32f", plain, {resource, Format::rgba32f, extent});
  expect_refused("it is 5x3x1", plain, {resource, format, {4, 3}});
  expect_refused("not a texture3d", plain, {Resource::texture3d, format, extent});
  expect_refused("only 1 of the levels", plain, {resource, format, extent, 2});
  expect_refused("null", nullptr, users_desc);
  expect_refused("another ID3D11Device", d3d11::make_texture(d3d11::make_default_device()), users_desc);

  D3D11_TEXTURE2D_DESC other = d3d11::users_texture_desc();
  other.SampleDesc.Count = 4;
  expect_refused("multisampled", d3d11::make_texture(gpu.device, other), users_desc);
  other = d3d11::users_texture_desc();
  other.Usage = D3D11_USAGE_DYNAMIC;
  other.BindFlags = D3D11_BIND_SHADER_RESOURCE;
  other.CPUAccessFlags = D3D11_CPU_ACCESS_WRITE;
  expect_refused("D3D11_USAGE_DEFAULT", d3d11::make_texture(gpu.device, other), users_desc);
  expect_error("null", [] { return d3d11::make_staged_device(nullptr, make_cpu_compute()); });
}

TEST_P(Route, OnlyTheStagedRouteTakesABackBuffer) {
  if (const Refusal refusal = d3d11::why_no_window()) GTEST_SKIP() << *refusal;
  const auto graphics = open();
  Device& device = graphics->device();
  const d3d11::Gpu gpu = gpu_of(device);
  ComPtr<IDXGIAdapter> adapter;
  ComPtr<IDXGIFactory2> factory;
  d3d11::check(d3d11::query<IDXGIDevice>(gpu.device.Get())->GetAdapter(&adapter), "GetAdapter");
  d3d11::check(adapter->GetParent(IID_PPV_ARGS(factory.GetAddressOf())), "GetParent");
  d3d11::Swapchain chain(gpu, *factory.Get());
  constexpr SurfaceDesc desc{Resource::texture2d, Format::rgba8, {203, 157}};
  chain.configure(desc.extent, false);
  const auto adopt = [&] { return d3d11::adopt(device, chain.back_buffer(), desc); };
  if (GetParam() == "d3d11/staged") {
    EXPECT_EQ(d3d11::resource_of(*adopt()), chain.back_buffer());
  } else {
    expect_error("back buffer", adopt);
  }
}

TEST_P(Route, ATypelessTextureIsSharedOrItsRefusalIsExplained) {
  const auto graphics = open();
  Device& device = graphics->device();
  const d3d11::Gpu gpu = gpu_of(device);
  D3D11_TEXTURE2D_DESC typeless = d3d11::users_texture_desc();
  typeless.Format = DXGI_FORMAT_R8G8B8A8_TYPELESS;
  const auto texture = d3d11::make_texture(gpu.device, typeless);
  gpu.context->UpdateSubresource(texture.Get(), 0, nullptr, numbered_texels().data(), 5 * 4, 0);
  for (const Format format : {Format::rgba8, Format::rgba8_typeless}) {
    const auto adopt = [&] {
      return d3d11::adopt(device, texture.Get(), {users_desc.resource, format, users_desc.extent});
    };
    constexpr std::string_view explanation = "typeless, as a game engine's usually are. Share a typed one";
    if (GetParam() == "d3d11/register" && query_cuda().stand_in) {
      expect_error(explanation, adopt);
      continue;
    }
    try {
      expect_cuda_reads(device, *adopt(), numbered_texels());
    } catch (const Error& error) {
      EXPECT_TRUE(GetParam() == "d3d11/register" && harness::mentions(error.what(), explanation))
          << error.what();
    }
  }
}

TEST_P(Route, AClearThatIsTheWholeUseReachesCuda) {
  const auto graphics = open();
  Device& device = graphics->device();
  const d3d11::Gpu gpu = gpu_of(device);
  const Surface surface = device.create(users_desc);
  ComPtr<ID3D11RenderTargetView> target;
  d3d11::check(gpu.device->CreateRenderTargetView(d3d11::resource_of(*surface), nullptr, &target),
               "CreateRenderTargetView");
  Use use = device.use({surface.get()});
  gpu.context->ClearRenderTargetView(target.Get(), std::array{1.0F, 0.0F, 1.0F, 1.0F}.data());
  use.end();
  Texels magenta{};
  magenta.fill(0xffff00ff);
  expect_cuda_reads(device, *surface, magenta);
}

TEST_P(Route, EveryShaderVariantRunsAndIsRight) {
  const bool takes_load = harness::route_named(GetParam()).takes_drawing_load();
  const auto run = [&](const char* workload, const char* method, Resource resource, Format format) {
    harness::Case spec = make_case(workload, method);
    spec.resource = resource;
    spec.format = format;
    spec.size.depth = resource == Resource::array || resource == Resource::texture3d ? 3 : 1;
    if (takes_load) spec.graphics_ms = 0.05;
    expect_conforms(spec, {{harness::Side::graphics, 0.05, 2, 3, 5}});
  };
  for (const Format format : {Format::rgba8, Format::srgba8, Format::bgra8, Format::rgba16f, Format::rgba8ui,
                              Format::rgba8_snorm, Format::r32i}) {
    for (const Resource resource : {Resource::texture2d, Resource::array, Resource::texture3d}) {
      run("produce", "upload", resource, format);
      run("consume", "download", resource, format);
    }
    run("produce", "surface", Resource::buffer, format);
  }
  for (const Format format : {Format::rgba8, Format::rgba8ui, Format::r32i}) {
    for (const char* method : {"surface", "vertex-buffer"})
      run("display", method, Resource::texture2d, format);
  }
  expect_conforms(make_case("video", "surface"));
  expect_conforms(make_case("depth", "shader-copy"));

  for (const FormatInfo& format : all_formats()) {
    for (const Resource resource :
         {Resource::buffer, Resource::texture2d, Resource::array, Resource::texture3d}) {
      using enum harness::Pass;
      for (const harness::Pass pass :
           {render, check, download, draw_texture, draw_planes, draw_texel_buffer, draw_points, load}) {
        if ((pass == load && !takes_load) || (pass == download && resource == Resource::buffer)) continue;
        const d3d11::Program program = d3d11::program_for(pass, {resource, format.format});
        for (const d3d11::Shader shader : {program.first, program.pixel}) {
          ASSERT_TRUE(shader.file == d3d11::File::none || d3d11::compiled_shaders().contains(shader))
              << "pass " << static_cast<int>(pass) << " never ran on " << format.name << " "
              << name(resource);
        }
      }
    }
  }
}

TEST_P(Route, ACheckOfMoreTexelsThanThreadsIsRight) {
  for (const Resource resource : {Resource::texture2d, Resource::buffer}) {
    harness::Case spec = make_case("produce", "surface");
    spec.resource = resource;
    spec.size = {641, 411};
    expect_conforms(spec);
  }
}

}  // namespace
}  // namespace interopbench::conformance
