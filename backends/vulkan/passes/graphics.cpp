#include "vulkan/passes/graphics.hpp"

#include <fmt/format.h>

#include <cstring>

#include "catalog/routes.hpp"
#include "support/text.hpp"
#include "vulkan/interop/command_buffers.hpp"
#include "vulkan/passes/graphics_resource.hpp"
#include "vulkan/passes/pipelines.hpp"
#include "vulkan/passes/session.hpp"
#include "vulkan/passes/swapchain.hpp"
#include "vulkan/passes/timestamps.hpp"

namespace interopbench::vulkan {
namespace {

using harness::GraphicsResource;
using harness::Pass;
using harness::PassConstants;

constexpr SurfaceDesc counters_desc{Resource::buffer, Format::rg32ui};

VulkanResource& own(GraphicsResource& resource) { return static_cast<VulkanResource&>(resource); }

/// The descriptors of one pass. They point into this object.
class Descriptors {
 public:
  void add(glsl::Binding binding, VkSampler sampler, VkImageView view) {
    next(binding).pImageInfo = &(images_.at(binding) = {sampler, view, VK_IMAGE_LAYOUT_GENERAL});
  }
  void add(glsl::Binding binding, VkBuffer buffer) {
    next(binding).pBufferInfo = &(buffers_.at(binding - glsl::counters_binding) = {buffer, 0, VK_WHOLE_SIZE});
  }
  void add(VkBufferView view) { next(glsl::texel_buffer_binding).pTexelBufferView = &(texels_ = view); }

  [[nodiscard]] std::span<const VkWriteDescriptorSet> writes() const { return {writes_.data(), count_}; }

 private:
  VkWriteDescriptorSet& next(glsl::Binding binding) {
    return writes_.at(count_++) = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   nullptr,
                                   VK_NULL_HANDLE,
                                   binding,
                                   0,
                                   1,
                                   type_of(binding)};
  }

  std::array<VkDescriptorImageInfo, 2> images_{};
  std::array<VkDescriptorBufferInfo, 2> buffers_{};
  VkBufferView texels_ = VK_NULL_HANDLE;
  std::array<VkWriteDescriptorSet, 2> writes_{};
  std::size_t count_ = 0;
};

class VulkanGraphics final : public harness::Graphics {
 public:
  VulkanGraphics(const harness::OpenRequest& request, Route route)
      : session_(request, route),
        gpu_(session_.gpu()),
        route_(route),
        device_(make_device(gpu_, route, runs_kernels(route) ? nullptr : harness::make_compute(request))),
        sampler_(make_sampler(gpu_)),
        counters_(gpu_, counters_desc, Purpose::graphics),
        host_counters_(gpu_, counters_desc, Purpose::transfer_on_host),
        pipelines_(gpu_),
        command_buffers_(gpu_, gpu_.queue, gpu_.queue_family) {
    record_into(*device_, commands());
    if (session_.window() != nullptr) swapchain_.emplace(gpu_, *session_.window());
    static_cast<void>(take_counters());
  }

  Device& device() override { return *device_; }
  Device& staged_device() override {
    if (!staged_) {
      staged_ = make_device(gpu_, Route::staged, harness::stream_of(device_));
      record_into(*staged_, commands());
    }
    return *staged_;
  }
  [[nodiscard]] harness::Adapter adapter() const override { return adapter_of(gpu_.physical); }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (runs_kernels(route_)) {
      notes.emplace_back(harness::route_named(device_->route()).drawback);
    }
    if (swapchain_) notes.push_back(Window::caveat());
    if (swapchain_ && swapchain_->waits_for_display())
      notes.emplace_back("vsync is on: this display offers Vulkan no other present mode");
    return notes;
  }

  [[nodiscard]] std::uint64_t max_objects() const override {
    return gpu_.physical.properties.limits.maxMemoryAllocationCount;
  }
  Refusal why_not(const SurfaceDesc& desc) override { return vulkan::why_not(gpu_, desc, Purpose::graphics); }

  [[nodiscard]] harness::DepthWords downloaded_depth() const override {
    return harness::DepthWords::low_24_bits;
  }

  harness::PassSupport support(Pass pass, const SurfaceDesc& desc) override {
    if (is_packed_rgb(desc.format) && pass != Pass::check && pass != Pass::draw_points)
      return {"Vulkan has no transfer between three channels and four: convert in a kernel"};
    const VkPhysicalDeviceLimits& limits = gpu_.physical.properties.limits;
    VkFormatProperties format{};
    vkGetPhysicalDeviceFormatProperties(gpu_.physical_device, format_of(desc.format), &format);
    const auto require = [&](VkFormatFeatureFlags offered, VkFormatFeatureFlags needed,
                             std::string_view what) {
      return (offered & needed) != 0
                 ? Refusal{}
                 : fmt::format("this Vulkan driver cannot {} {}", what, name(desc.format));
    };
    switch (pass) {
      case Pass::render:
      case Pass::draw_texture:
        return {
            require(format.optimalTilingFeatures,
                    VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
                    "draw into")};
      case Pass::check:
        if (desc.resource != Resource::buffer || padded_bytes(desc) <= limits.maxStorageBufferRange)
          return {};
        return {fmt::format("this driver's shaders read at most {} bytes of a buffer",
                            limits.maxStorageBufferRange)};
      case Pass::download_converting:
        return {require(format.optimalTilingFeatures, VK_FORMAT_FEATURE_BLIT_DST_BIT, "blit to"),
                "Vulkan has no converting read: a blit converts, and a copy reads"};
      case Pass::draw_texel_buffer:
        if (desc.extent.texels() > limits.maxTexelBufferElements) {
          return {fmt::format("this driver's texel buffers have at most {} texels",
                              limits.maxTexelBufferElements)};
        }
        return {require(format.bufferFeatures, VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
                        "read a texel buffer of")};
      case Pass::draw_points:
        return {require(format.bufferFeatures, VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT, "read vertices of")};
      default: return {};
    }
  }

  std::unique_ptr<GraphicsResource> create(const SurfaceDesc& desc) override {
    return std::make_unique<VulkanResource>(gpu_, desc);
  }
  std::unique_ptr<GraphicsResource> wrap(SharedSurface& surface) override {
    return std::make_unique<VulkanResource>(gpu_, surface, barriers_);
  }

  void render(GraphicsResource& image, const PassConstants& constants) override {
    draw_into(own(image), Pass::render, constants, {});
  }

  void check(GraphicsResource& source, const PassConstants& constants) override {
    own(source).before_read(commands(), Work::compute);
    Descriptors descriptors;
    descriptors.add(glsl::counters_binding, counters_.buffer());
    if (source.desc().resource == Resource::buffer) {
      descriptors.add(glsl::buffer_binding, own(source).buffer());
    } else {
      descriptors.add(glsl::texture_binding, sampler_.get(), own(source).sampled_view());
    }
    pipelines_.bind(commands(), Pass::check, source.desc(), constants, descriptors.writes());
    const Extent groups = check_groups(constants);
    vkCmdDispatch(commands(), groups.width, groups.height, groups.depth);
  }

  void upload(GraphicsResource& image, GraphicsResource& buffer) override {
    before_transfer(own(image), own(buffer));
    copy_levels(gpu_, commands(), own(image).image(), image.desc(), 1, own(buffer).buffer(), false);
  }

  void download(GraphicsResource& buffer, GraphicsResource& image) override {
    VulkanResource* from = &own(image);
    if (buffer.desc().format != image.desc().format && info(image.desc().format).kind != ChannelKind::depth) {
      from = &own(buffer).conversion_image(gpu_);
      before_transfer(*from, own(image));
      blit(gpu_, commands(), from->image(), own(image).image(), image.desc().extent);
    }
    before_transfer(own(buffer), *from);
    copy_levels(gpu_, commands(), from->image(), from->desc(), 1, own(buffer).buffer(), true);
  }

  void draw(Pass pass, GraphicsResource& target, GraphicsResource& source, GraphicsResource* chroma,
            const PassConstants& constants) override {
    own(source).before_read(commands(), Work::draw);
    Descriptors descriptors;
    if (pass == Pass::draw_points) {
      VkBuffer vertices = own(source).buffer();
      const VkDeviceSize offset = 0;
      vkCmdBindVertexBuffers(commands(), 0, 1, &vertices, &offset);
      return draw_into(own(target), pass, constants, descriptors, 1, source.desc().format);
    }
    if (pass == Pass::draw_texel_buffer) {
      descriptors.add(own(source).texel_view());
    } else {
      descriptors.add(glsl::texture_binding, sampler_.get(), own(source).sampled_view());
    }
    if (chroma != nullptr) {
      own(*chroma).before_read(commands(), Work::draw);
      descriptors.add(glsl::chroma_binding, sampler_.get(), own(*chroma).sampled_view());
    }
    draw_into(own(target), pass, constants, descriptors);
  }

  void draw_load(GraphicsResource& target, const PassConstants& constants, std::uint32_t draws) override {
    draw_into(own(target), Pass::load, constants, {}, draws);
  }

  std::unique_ptr<harness::Timestamps> make_timestamps(std::uint32_t count) override {
    return vulkan::make_timestamps(gpu_, command_buffers_, count);
  }

  void configure_window(Extent size, bool vsync) override { swapchain_->configure(size, vsync); }

  void present(GraphicsResource& image, GraphicsResource* capture) override {
    own(image).before_read(commands(), Work::transfer);
    if (capture != nullptr) own(*capture).before_write(commands(), Work::transfer);
    frame_ = swapchain_->copy_in(commands(), own(image).image(),
                                 capture != nullptr ? own(*capture).image() : VK_NULL_HANDLE);
  }

  void flush() override { submit(false); }
  void finish() override { submit(true); }

  harness::CheckCounters take_counters() override {
    gpu_.run_now([this](VkCommandBuffer setup) {
      const VkBufferCopy all{0, 0, sizeof(harness::CheckCounters)};
      gpu_.barrier(setup, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
      vkCmdCopyBuffer(setup, counters_.buffer(), host_counters_.buffer(), 1, &all);
      gpu_.barrier(setup, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
      vkCmdFillBuffer(setup, counters_.buffer(), 0, VK_WHOLE_SIZE, 0);
    });
    harness::CheckCounters counters;
    std::memcpy(&counters, host_counters_.mapping(), sizeof counters);
    return counters;
  }

  std::vector<std::string> take_messages() override { return session_.messages().take(); }

 private:
  [[nodiscard]] VkCommandBuffer commands() const { return command_buffers_.commands(); }

  void before_transfer(VulkanResource& to, VulkanResource& from) {
    from.before_read(commands(), Work::transfer);
    to.before_write(commands(), Work::transfer);
  }

  void draw_into(VulkanResource& target, Pass pass, const PassConstants& constants,
                 const Descriptors& descriptors, std::uint32_t draws = 1, Format vertices = {}) {
    target.before_write(commands(), Work::draw, std::uint64_t{constants.level} << 32 | constants.layer);
    const bool depth = info(target.desc().format).kind == ChannelKind::depth;
    const VkRenderingAttachmentInfo attachment{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = target.target_view({constants.layer, constants.level}),
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRect2D area{{}, {constants.size.width, constants.size.height}};
    const VkRenderingInfo rendering{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, depth ? 0U : 1U, &attachment,
        depth ? &attachment : nullptr};
    const VkViewport viewport{
        0, 0, static_cast<float>(area.extent.width), static_cast<float>(area.extent.height), 0, 1};
    vkCmdBeginRendering(commands(), &rendering);
    pipelines_.bind(commands(), pass, target.desc(), constants, descriptors.writes(), vertices);
    vkCmdSetViewport(commands(), 0, 1, &viewport);
    vkCmdSetScissor(commands(), 0, 1, &area);
    for (std::uint32_t i = 0; i < draws; ++i)
      vkCmdDraw(commands(), pass == Pass::draw_points ? area.extent.width * area.extent.height : 3, 1, 0, 0);
    vkCmdEndRendering(commands());
  }

  void submit(bool finish) {
    const Swapchain::Frame frame = std::exchange(frame_, {});
    Semaphores& semaphores = take_semaphores(*device_);
    if (frame.acquired != VK_NULL_HANDLE) semaphores.add_wait(frame.acquired);
    if (frame.drawn != VK_NULL_HANDLE) semaphores.add_signal(frame.drawn);
    if (staged_) {
      const Semaphores& more = take_semaphores(*staged_);
      for (const auto& wait : more.waits()) semaphores.add_wait(wait.semaphore, wait.value);
      for (const auto& signal : more.signals()) semaphores.add_signal(signal.semaphore, signal.value);
    }
    command_buffers_.submit(semaphores, finish);
    record_into(*device_, commands());
    if (staged_) record_into(*staged_, commands());
    if (finish) command_buffers_.wait();
    if (frame.drawn != VK_NULL_HANDLE) swapchain_->present();
  }

  Session session_;
  Gpu& gpu_;
  Route route_;
  std::shared_ptr<Device> device_;
  std::shared_ptr<Device> staged_;
  Owned<VkSampler> sampler_;
  Object counters_;
  Object host_counters_;
  Pipelines pipelines_;
  BarrierLog barriers_;
  std::optional<Swapchain> swapchain_;
  Swapchain::Frame frame_;
  CommandBuffers command_buffers_;
};

}  // namespace

std::unique_ptr<harness::Graphics> make_graphics(const harness::OpenRequest& request, Route route) {
  return std::make_unique<VulkanGraphics>(request, route);
}

}  // namespace interopbench::vulkan
