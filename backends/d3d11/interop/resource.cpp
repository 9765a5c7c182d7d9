#include "d3d11/interop/resource.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "d3d11/interop/formats.hpp"

namespace interopbench::d3d11 {
namespace {

bool is_depth(const SurfaceDesc& desc) { return info(desc.format).kind == ChannelKind::depth; }

ComPtr<ID3D11Resource> make_resource(const Gpu& gpu, const SurfaceDesc& desc, D3D11_USAGE usage, UINT binds) {
  const UINT cpu_access = usage == D3D11_USAGE_STAGING ? D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE : 0;
  if (desc.resource == Resource::buffer) {
    const D3D11_BUFFER_DESC shape{static_cast<UINT>(padded_bytes(desc)), usage, binds, cpu_access};
    ComPtr<ID3D11Buffer> buffer;
    check(gpu.device->CreateBuffer(&shape, nullptr, &buffer), "CreateBuffer");
    return buffer;
  }

  // Shaders can read a depth target only if it is typeless, and CUDA registers nothing that is.
  const DxgiFormats formats = dxgi_formats(desc.format);
  const DXGI_FORMAT format = is_depth(desc) || is_typeless(desc.format) ? formats.typeless : formats.typed;
  const auto [width, height, depth] = desc.extent;
  if (desc.resource == Resource::texture3d) {
    const D3D11_TEXTURE3D_DESC shape{width, height, depth, desc.levels, format, usage, binds, cpu_access};
    ComPtr<ID3D11Texture3D> texture;
    check(gpu.device->CreateTexture3D(&shape, nullptr, &texture), "CreateTexture3D");
    return texture;
  }
  D3D11_TEXTURE2D_DESC shape{width, height, desc.levels, depth, format, {1, 0}, usage, binds, cpu_access};
  if (desc.resource == Resource::cube && binds != 0) shape.MiscFlags = D3D11_RESOURCE_MISC_TEXTURECUBE;
  ComPtr<ID3D11Texture2D> texture;
  check(gpu.device->CreateTexture2D(&shape, nullptr, &texture), "CreateTexture2D");
  return texture;
}

/// What a resource of any dimension says about itself. A buffer's width is its size in bytes.
struct Shape {
  D3D11_RESOURCE_DIMENSION dimension = D3D11_RESOURCE_DIMENSION_UNKNOWN;
  D3D11_USAGE usage = D3D11_USAGE_DEFAULT;
  Extent extent = {};
  UINT levels = 1;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
  UINT samples = 1;
  bool cube = false;
};

Shape shape_of(ID3D11Resource* resource) {
  D3D11_RESOURCE_DIMENSION dimension{};
  resource->GetType(&dimension);
  if (dimension == D3D11_RESOURCE_DIMENSION_BUFFER) {
    D3D11_BUFFER_DESC found{};
    static_cast<ID3D11Buffer*>(resource)->GetDesc(&found);
    return {dimension, found.Usage, {found.ByteWidth}};
  }
  if (dimension == D3D11_RESOURCE_DIMENSION_TEXTURE2D) {
    D3D11_TEXTURE2D_DESC found{};
    static_cast<ID3D11Texture2D*>(resource)->GetDesc(&found);
    return {dimension,
            found.Usage,
            {found.Width, found.Height, found.ArraySize},
            found.MipLevels,
            found.Format,
            found.SampleDesc.Count,
            (found.MiscFlags & D3D11_RESOURCE_MISC_TEXTURECUBE) != 0};
  }
  if (dimension == D3D11_RESOURCE_DIMENSION_TEXTURE3D) {
    D3D11_TEXTURE3D_DESC found{};
    static_cast<ID3D11Texture3D*>(resource)->GetDesc(&found);
    return {dimension, found.Usage, {found.Width, found.Height, found.Depth}, found.MipLevels, found.Format};
  }
  return {};
}

std::string format_name(DXGI_FORMAT format) {
  for (const FormatInfo& row : all_formats()) {
    if (dxgi_formats(row.format).typed == format) return std::string(row.name);
  }
  return "DXGI_FORMAT " + std::to_string(format);
}

Refusal mismatch(const Shape& found, const SurfaceDesc& desc) {
  const D3D11_RESOURCE_DIMENSION dimension =
      desc.resource == Resource::buffer      ? D3D11_RESOURCE_DIMENSION_BUFFER
      : desc.resource == Resource::texture3d ? D3D11_RESOURCE_DIMENSION_TEXTURE3D
                                             : D3D11_RESOURCE_DIMENSION_TEXTURE2D;
  if (found.dimension != dimension || (desc.resource == Resource::cube && !found.cube)) {
    return "it is not " + with_article(desc.resource);
  }
  if (found.usage != D3D11_USAGE_DEFAULT) return "its usage is not D3D11_USAGE_DEFAULT";
  const auto [width, height, depth] = found.extent;
  if (desc.resource == Resource::buffer) {
    if (width >= desc.bytes()) return {};
    return "it has " + std::to_string(width) + " bytes, not " + std::to_string(desc.bytes());
  }
  if (found.samples != 1) return "it is multisampled; resolve it into a texture, and share that";
  if (found.extent != desc.extent) {
    return "it is " + std::to_string(width) + "x" + std::to_string(height) + "x" + std::to_string(depth);
  }
  if (found.levels < desc.levels) return "it has only " + std::to_string(found.levels) + " of the levels";
  const DxgiFormats wanted = dxgi_formats(desc.format);
  if (found.format == wanted.typed || found.format == wanted.typeless) return {};
  return "its format is " + format_name(found.format) + ", not " + std::string(name(desc.format));
}

}  // namespace

Gpu::Gpu(ID3D11Device* borrowed) : device(borrowed) {
  if (borrowed == nullptr) {
    throw Error(ErrorKind::misuse, "the ID3D11Device is null: pass what D3D11CreateDevice gave");
  }
  device->GetImmediateContext(&context);
}

std::string adapter_name(IDXGIAdapter& adapter) {
  DXGI_ADAPTER_DESC desc{};
  check(adapter.GetDesc(&desc), "IDXGIAdapter::GetDesc");
  const std::u8string text = std::filesystem::path(desc.Description).u8string();
  return {text.begin(), text.end()};
}

bool supports(const Gpu& gpu, DXGI_FORMAT format, UINT bits) {
  UINT found = 0;
  return SUCCEEDED(gpu.device->CheckFormatSupport(format, &found)) && (found & bits) == bits;
}

Refusal why_not(const Gpu& gpu, const SurfaceDesc& desc) {
  const std::string kind = with_article(desc.resource);
  if (desc.resource == Resource::renderbuffer) return "only OpenGL has renderbuffers: use texture2d";
  if (desc.bytes() > 0x7fffff00) return "a Direct3D 11 resource holds at most 2 GB";
  if (desc.resource == Resource::buffer) return {};

  const DXGI_FORMAT format = dxgi_formats(desc.format).typed;
  if (format == DXGI_FORMAT_UNKNOWN) {
    return "Direct3D has no " + std::string(name(desc.format)) + " images: use rgba8";
  }
  const bool volume = desc.resource == Resource::texture3d;
  const UINT dimension = volume ? D3D11_FORMAT_SUPPORT_TEXTURE3D : D3D11_FORMAT_SUPPORT_TEXTURE2D;
  const UINT target =
      is_depth(desc) ? D3D11_FORMAT_SUPPORT_DEPTH_STENCIL : D3D11_FORMAT_SUPPORT_RENDER_TARGET;
  if (!supports(gpu, format, dimension | target)) {
    return "this adapter cannot render to " + std::string(name(desc.format)) + " as " + kind;
  }

  const bool modern = gpu.device->GetFeatureLevel() >= D3D_FEATURE_LEVEL_11_0;
  const UINT longest = volume   ? D3D11_REQ_TEXTURE3D_U_V_OR_W_DIMENSION
                       : modern ? D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION
                                : D3D10_REQ_TEXTURE2D_U_OR_V_DIMENSION;
  const UINT max_layers =
      modern ? D3D11_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION : D3D10_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION;
  const Extent extent = desc.part_extent(0);
  if (std::max({extent.width, extent.height, extent.depth}) > longest) {
    return "Direct3D's longest side for " + kind + " is " + std::to_string(longest);
  }
  if (desc.layers() > max_layers) {
    return "Direct3D's arrays have at most " + std::to_string(max_layers) + " layers";
  }
  return {};
}

ComPtr<ID3D11Resource> make_object(const Gpu& gpu, const SurfaceDesc& desc) {
  UINT binds = D3D11_BIND_SHADER_RESOURCE;
  if (desc.resource != Resource::buffer) {
    binds |= is_depth(desc) ? D3D11_BIND_DEPTH_STENCIL : D3D11_BIND_RENDER_TARGET;
  } else {
    binds |= D3D11_BIND_VERTEX_BUFFER;
    if (gpu.device->GetFeatureLevel() >= D3D_FEATURE_LEVEL_11_0) binds |= D3D11_BIND_UNORDERED_ACCESS;
  }
  return make_resource(gpu, desc, D3D11_USAGE_DEFAULT, binds);
}

ComPtr<ID3D11Resource> make_staging_object(const Gpu& gpu, const SurfaceDesc& desc) {
  return make_resource(gpu, desc, D3D11_USAGE_STAGING, 0);
}

void require_match(const Gpu& gpu, ID3D11Resource* resource, const SurfaceDesc& desc) {
  if (resource == nullptr) throw Error(ErrorKind::misuse, "the ID3D11Resource to adopt is null");
  ComPtr<ID3D11Device> owner;
  resource->GetDevice(&owner);
  if (query<IUnknown>(owner.Get()).Get() != query<IUnknown>(gpu.device.Get()).Get()) {
    throw Error(ErrorKind::misuse, "the resource belongs to another ID3D11Device: adopt it on that one");
  }
  if (const Refusal problem = mismatch(shape_of(resource), desc)) {
    throw Error(ErrorKind::misuse, "the Direct3D resource does not match its description: " + *problem);
  }
}

UINT level_count(ID3D11Resource* resource) { return shape_of(resource).levels; }

DXGI_FORMAT format_of(ID3D11Resource* resource) { return shape_of(resource).format; }

Event::Event(const Gpu& gpu) : gpu_(gpu) {
  const D3D11_QUERY_DESC desc{D3D11_QUERY_EVENT};
  check(gpu.device->CreateQuery(&desc, &query_), "CreateQuery");
}

void Event::record() {
  gpu_.context->End(query_.Get());
  pending_ = true;
}

void Event::wait() {
  if (!std::exchange(pending_, false)) return;
  // GetData would flush too, but only when the runtime sees fit.
  gpu_.context->Flush();
  HRESULT state = S_FALSE;
  while (state == S_FALSE) state = gpu_.context->GetData(query_.Get(), nullptr, 0, 0);
  check(state, "ID3D11DeviceContext::GetData");
}

Surface adopt(Device& device, ID3D11Resource* resource, const SurfaceDesc& desc) {
  auto* adopter = dynamic_cast<Adopter*>(&device);
  if (adopter == nullptr) {
    throw Error(ErrorKind::misuse,
                std::string(device.route()) + " cannot adopt a Direct3D resource: use a d3d11 route");
  }
  return adopter->adopt(resource, desc);
}

}  // namespace interopbench::d3d11
