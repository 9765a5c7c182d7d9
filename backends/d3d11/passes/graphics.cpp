#include "d3d11/passes/graphics.hpp"

#include <d3d11sdklayers.h>

#include <array>
#include <optional>

#include "d3d11/passes/checker.hpp"
#include "d3d11/passes/runtime.hpp"
#include "d3d11/passes/swapchain.hpp"
#include "d3d11/passes/timestamps.hpp"
#include "support/text.hpp"

namespace interopbench::d3d11 {
namespace {

using harness::GraphicsResource;
using harness::Pass;
using harness::PassConstants;

D3d11Resource& own(GraphicsResource& resource) { return static_cast<D3d11Resource&>(resource); }

class D3d11Graphics final : public harness::Graphics {
 public:
  D3d11Graphics(Gpu gpu, std::shared_ptr<Device> device, harness::Adapter adapter,
                IDXGIFactory2* window_factory)
      : gpu_(std::move(gpu)),
        device_(std::move(device)),
        adapter_(std::move(adapter)),
        debug_layer_(query<ID3D11InfoQueue>(gpu_.device.Get())),
        pipelines_(gpu_),
        checker_(gpu_, pipelines_),
        finished_(gpu_) {
    if (window_factory != nullptr) swapchain_.emplace(gpu_, *window_factory);
  }

  Device& device() override { return *device_; }
  Device& staged_device() override {
    if (!staged_) staged_ = make_staged_device(gpu_.device.Get(), harness::stream_of(device_));
    return *staged_;
  }
  [[nodiscard]] harness::Adapter adapter() const override { return adapter_; }
  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (std::string caveat = runtime_caveat(); !caveat.empty()) notes.push_back(std::move(caveat));
    if (swapchain_) notes.push_back(Window::caveat());
    return notes;
  }

  Refusal why_not(const SurfaceDesc& desc) override { return d3d11::why_not(gpu_, desc); }

  [[nodiscard]] harness::DepthWords downloaded_depth() const override {
    return harness::DepthWords::rounded_floats;
  }

  harness::PassSupport support(Pass pass, const SurfaceDesc& desc) override {
    if (is_packed_rgb(desc.format) && pass != Pass::check && pass != Pass::draw_points)
      return {"Direct3D 11 has no transfer between three channels and four: convert in a kernel"};
    switch (pass) {
      case Pass::upload:
        if (info(desc.format).kind == ChannelKind::depth)
          return {"Direct3D 11 cannot fill depth from a buffer"};
        return {why_not_run(Pass::draw_texel_buffer, desc),
                "Direct3D 11 cannot copy a buffer to a texture, so a pixel shader reads the buffer"};
      case Pass::download:
      case Pass::download_converting:
        return {why_not_run(pass, desc),
                "Direct3D 11 cannot copy a texture to a buffer, so a compute shader writes the buffer"};
      default: return {why_not_run(pass, desc)};
    }
  }

  std::unique_ptr<GraphicsResource> create(const SurfaceDesc& desc) override {
    return std::make_unique<D3d11Resource>(gpu_, make_object(gpu_, desc), desc);
  }

  std::unique_ptr<GraphicsResource> wrap(SharedSurface& surface) override {
    return std::make_unique<D3d11Resource>(gpu_, resource_of(surface), surface.desc());
  }

  void render(GraphicsResource& image, const PassConstants& constants) override {
    draw_into(Pass::render, own(image), nullptr, nullptr, constants);
  }

  void check(GraphicsResource& source, const PassConstants& constants) override {
    checker_.run(own(source), constants);
  }

  void upload(GraphicsResource& image, GraphicsResource& buffer) override {
    PassConstants constants = harness::pass_constants(image.desc(), {}, 0);
    for (; constants.layer < image.desc().extent.depth; ++constants.layer) {
      draw_into(Pass::draw_texel_buffer, own(image), &own(buffer), nullptr, constants,
                constants.layer * constants.slice_texels);
    }
  }

  void download(GraphicsResource& buffer, GraphicsResource& image) override {
    const SurfaceDesc& desc = image.desc();
    pipelines_.bind(program_for(Pass::download, {desc.resource, buffer.desc().format}));
    pipelines_.set_constants(harness::pass_constants(desc, {}, 0));
    pipelines_.dispatch(own(image).readable(), own(buffer).writable(), Grid{desc.extent}.blocks());
  }

  void draw(Pass pass, GraphicsResource& target, GraphicsResource& source, GraphicsResource* chroma,
            const PassConstants& constants) override {
    draw_into(pass, own(target), &own(source), chroma, constants);
  }

  void draw_load(GraphicsResource& target, const PassConstants& constants, std::uint32_t draws) override {
    pipelines_.bind(program_for(Pass::load, target.desc()));
    pipelines_.set_constants(constants);
    pipelines_.set_target(own(target).colour_target({}), nullptr, constants.size);
    for (std::uint32_t i = 0; i < draws; ++i) gpu_.context->Draw(3, 0);
    pipelines_.unbind_resources();
  }

  std::unique_ptr<harness::Timestamps> make_timestamps(std::uint32_t count) override {
    return d3d11::make_timestamps(gpu_, count);
  }

  void configure_window(Extent size, bool vsync) override { swapchain_.value().configure(size, vsync); }

  void present(GraphicsResource& image, GraphicsResource* capture) override {
    ID3D11Resource* back_buffer = swapchain_.value().back_buffer();
    gpu_.context->CopyResource(back_buffer, own(image).resource());
    if (capture != nullptr) gpu_.context->CopyResource(own(*capture).resource(), back_buffer);
    swap_due_ = true;
  }

  void flush() override {
    if (!swap_if_due()) gpu_.context->Flush();
  }

  void finish() override {
    swap_if_due();
    finished_.record();
    finished_.wait();
  }

  harness::CheckCounters take_counters() override { return checker_.take_counters(); }

  std::vector<std::string> take_messages() override {
    harness::MessageLog log;
    if (!debug_layer_) return {};
    for (UINT64 i = 0; i < debug_layer_->GetNumStoredMessages(); ++i) {
      SIZE_T bytes = 0;
      if (FAILED(debug_layer_->GetMessage(i, nullptr, &bytes))) continue;
      // The text follows the structure.
      std::vector<D3D11_MESSAGE> room(bytes / sizeof(D3D11_MESSAGE) + 1);
      if (FAILED(debug_layer_->GetMessage(i, room.data(), &bytes))) continue;
      if (room[0].Severity <= D3D11_MESSAGE_SEVERITY_WARNING) log.add(room[0].pDescription);
    }
    debug_layer_->ClearStoredMessages();
    return log.take();
  }

 private:
  Refusal why_not_run(Pass pass, const SurfaceDesc& desc) {
    const Program program = program_for(pass, desc);
    const bool writes_view = program.first.file == File::download;
    const bool reads_view = pass == Pass::draw_texel_buffer;
    constexpr std::uint64_t max_in_view = 1ULL << D3D11_REQ_BUFFER_RESOURCE_TEXEL_COUNT_2_TO_EXP;
    if (pass == Pass::check && desc.resource == Resource::buffer && padded_bytes(desc) > 4 * max_in_view)
      return "Direct3D 11 views at most " + std::to_string(4 * max_in_view) + " bytes of a buffer";
    if ((writes_view || reads_view) && desc.extent.texels() > max_in_view) {
      return "Direct3D 11 views at most " + std::to_string(max_in_view) + " texels of a buffer";
    }
    UINT needed = 0;
    if (writes_view) needed |= D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW;
    if (reads_view) needed |= D3D11_FORMAT_SUPPORT_BUFFER;
    if (program.vertex_format != DXGI_FORMAT_UNKNOWN) needed |= D3D11_FORMAT_SUPPORT_IA_VERTEX_BUFFER;
    if (needed == 0 || supports(gpu_, element_format(desc.format), needed)) return {};
    return "this adapter's shaders cannot use a buffer of " + std::string(name(desc.format)) + " that way";
  }

  /// `first_index` is where a buffer's texels for this target begin.
  void draw_into(Pass pass, D3d11Resource& target, D3d11Resource* source, GraphicsResource* chroma,
                 const PassConstants& constants, std::uint32_t first_index = 0) {
    const Part part{constants.layer, constants.level};
    pipelines_.bind(program_for(pass, (pass == Pass::draw_points ? *source : target).desc()));
    pipelines_.set_constants(constants, first_index);
    pipelines_.set_target(target.colour_target(part), target.depth_target(part), constants.size);

    if (pass == Pass::draw_points) {
      pipelines_.set_vertices(source->buffer(), source->desc().format);
    } else if (source != nullptr) {
      const std::array views{source->readable(), chroma != nullptr ? own(*chroma).readable() : nullptr};
      gpu_.context->PSSetShaderResources(0, 2, views.data());
    }
    gpu_.context->Draw(pass == Pass::draw_points ? constants.size.width * constants.size.height : 3, 0);
    pipelines_.unbind_resources();
  }

  bool swap_if_due() {
    if (!std::exchange(swap_due_, false)) return false;
    swapchain_->present();
    return true;
  }

  Gpu gpu_;
  std::shared_ptr<Device> device_;
  std::shared_ptr<Device> staged_;
  harness::Adapter adapter_;
  ComPtr<ID3D11InfoQueue> debug_layer_;
  Pipelines pipelines_;
  Checker checker_;
  Event finished_;
  std::optional<Swapchain> swapchain_;
  bool swap_due_ = false;
};

}  // namespace

std::unique_ptr<harness::Graphics> make_graphics(Gpu gpu, std::shared_ptr<Device> device,
                                                 harness::Adapter adapter, IDXGIFactory2* window_factory) {
  return std::make_unique<D3d11Graphics>(std::move(gpu), std::move(device), std::move(adapter),
                                         window_factory);
}

}  // namespace interopbench::d3d11
