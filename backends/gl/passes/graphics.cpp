#include "gl/passes/graphics.hpp"

#include <fmt/format.h>

#include "gl/passes/graphics_resource.hpp"
#include "gl/passes/pipelines.hpp"
#include "gl/passes/timestamps.hpp"
#include "gl/passes/window_context.hpp"
#include "support/text.hpp"

namespace interopbench::gl {
namespace {

using harness::GraphicsResource;
using harness::Pass;
using harness::PassConstants;

GlResource& own(GraphicsResource& resource) { return static_cast<GlResource&>(resource); }

std::uint64_t limit(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return static_cast<std::uint64_t>(value);
}

/// The image with the format that a transfer converts from or to. Depth moves as it is.
SurfaceDesc as_in_buffer(const GraphicsResource& image, const GraphicsResource& buffer) {
  SurfaceDesc desc = image.desc();
  if (info(desc.format).kind != ChannelKind::depth) desc.format = buffer.desc().format;
  return desc;
}

void blit(GLuint to, GLuint from, Extent size) {
  const auto width = static_cast<GLint>(size.width);
  const auto height = static_cast<GLint>(size.height);
  glBlitNamedFramebuffer(from, to, 0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

class GlGraphics final : public harness::Graphics {
 public:
  GlGraphics(std::unique_ptr<Context> context, std::shared_ptr<Device> device, harness::Adapter adapter)
      : context_(std::move(context)),
        window_(dynamic_cast<WindowContext*>(context_.get())),
        api_(load_api(context_->get_proc())),
        device_(std::move(device)),
        adapter_(std::move(adapter)),
        counters_(make_object(*api_, {Resource::buffer, Format::rg32ui})),
        no_vertices_(create_one<VertexArray>(glCreateVertexArrays)) {
    // Messages go to GL's own log, so that nothing of ours runs inside a timed frame.
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr, GL_FALSE);
    glDisable(GL_DITHER);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, glsl::counters_binding, counters_.get());
    clear_counters();
  }

  Device& device() override { return *device_; }
  Device& staged_device() override {
    if (!staged_) staged_ = make_staged_device(context_->get_proc(), harness::stream_of(device_));
    return *staged_;
  }
  [[nodiscard]] harness::Adapter adapter() const override { return adapter_; }
  [[nodiscard]] std::vector<std::string> notes() const override {
    return shown_ ? std::vector{Window::caveat()} : std::vector<std::string>{};
  }

  Refusal why_not(const SurfaceDesc& desc) override { return gl::why_not(*api_, desc); }

  [[nodiscard]] harness::DepthWords downloaded_depth() const override {
    return harness::DepthWords::high_24_bits;
  }

  harness::PassSupport support(Pass pass, const SurfaceDesc& desc) override {
    if (pass == Pass::draw_texel_buffer && info(desc.format).kind == ChannelKind::snorm)
      return {"OpenGL has no texel buffers of snorm formats: use a texture or a vertex buffer"};
    if (desc.resource == Resource::renderbuffer && (pass == Pass::upload || pass == Pass::download)) {
      return {"a pixel buffer's transfers are measured on textures, not renderbuffers"};
    }
    if (pass == Pass::check && desc.resource == Resource::renderbuffer) {
      return {.equivalent =
                  "shaders cannot read a renderbuffer, so the spot check copies it to a texture first"};
    }
    if (pass == Pass::check && desc.resource == Resource::buffer &&
        padded_bytes(desc) > limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE)) {
      return {fmt::format("this driver's shaders read at most {} bytes of a buffer",
                          limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE))};
    }
    if (pass == Pass::draw_texel_buffer && desc.extent.texels() > limit(GL_MAX_TEXTURE_BUFFER_SIZE)) {
      return {fmt::format("this driver's texture buffers have at most {} texels",
                          limit(GL_MAX_TEXTURE_BUFFER_SIZE))};
    }
    return {};
  }

  std::unique_ptr<GraphicsResource> create(const SurfaceDesc& desc) override {
    Object object = make_object(*api_, desc);
    const GLuint name = object.get();
    return std::make_unique<GlResource>(*api_, name, std::move(object), desc);
  }

  std::unique_ptr<GraphicsResource> wrap(SharedSurface& surface) override {
    return std::make_unique<GlResource>(*api_, name_of(surface), Object{}, surface.desc());
  }

  void render(GraphicsResource& image, const PassConstants& constants) override {
    draw_fullscreen(Pass::render, own(image), constants);
  }

  void check(GraphicsResource& source, const PassConstants& constants) override {
    if (source.desc().resource == Resource::buffer) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, glsl::buffer_binding, own(source).name());
    } else {
      glBindTextureUnit(glsl::texture_binding, own(source).readable_texture());
    }
    pipelines_.bind(Pass::check, source.desc(), constants);
    const Extent groups = check_groups(constants);
    glDispatchCompute(groups.width, groups.height, groups.depth);
  }

  void upload(GraphicsResource& image, GraphicsResource& buffer) override {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, own(buffer).name());
    upload_level(*api_, own(image).name(), as_in_buffer(image, buffer), 0, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }

  void download(GraphicsResource& buffer, GraphicsResource& image) override {
    const SurfaceDesc desc = as_in_buffer(image, buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, own(buffer).name());
    if (desc.resource == Resource::texture2d) {
      const FormatEnums enums = enums_of(desc.format);
      glBindFramebuffer(GL_READ_FRAMEBUFFER, own(image).framebuffer());
      glReadPixels(0, 0, static_cast<GLsizei>(desc.extent.width), static_cast<GLsizei>(desc.extent.height),
                   enums.layout, enums.type, nullptr);
    } else {
      download_level(*api_, own(image).name(), desc, 0, 0);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  }

  void draw(Pass pass, GraphicsResource& target, GraphicsResource& source, GraphicsResource* chroma,
            const PassConstants& constants) override {
    if (pass == Pass::draw_points) {
      begin_draw(pass, own(target), constants);
      glBindVertexArray(own(source).vertex_array());
      glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(constants.size.texels()));
      return;
    }
    glBindTextureUnit(pass == Pass::draw_texel_buffer ? glsl::texel_buffer_binding : glsl::texture_binding,
                      own(source).readable_texture());
    if (chroma != nullptr) glBindTextureUnit(glsl::chroma_binding, own(*chroma).readable_texture());
    draw_fullscreen(pass, own(target), constants);
  }

  void draw_load(GraphicsResource& target, const PassConstants& constants, std::uint32_t draws) override {
    begin_draw(Pass::load, own(target), constants);
    glBindVertexArray(no_vertices_.get());
    for (std::uint32_t i = 0; i < draws; ++i) glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  std::unique_ptr<harness::Timestamps> make_timestamps(std::uint32_t count) override {
    return TimestampQueries::work() ? std::make_unique<TimestampQueries>(count) : nullptr;
  }

  void configure_window(Extent size, bool vsync) override {
    window_->window().resize(size);
    window_->window().set_gl_vsync(vsync);
    // Some drivers size the back buffer only at a swap.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    window_->window().swap_gl_buffers();
    shown_ = true;
  }

  void present(GraphicsResource& image, GraphicsResource* capture) override {
    blit(0, own(image).framebuffer(), image.desc().extent);
    if (capture != nullptr) blit(own(*capture).framebuffer(), 0, image.desc().extent);
    swap_due_ = true;
  }

  void flush() override {
    if (!swap_if_due()) glFlush();
  }

  void finish() override {
    swap_if_due();
    poll_until_idle(*api_);
  }

  harness::CheckCounters take_counters() override {
    harness::CheckCounters counters;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(counters_.get(), 0, sizeof counters, &counters);
    clear_counters();
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
      throw Error(ErrorKind::failed,
                  fmt::format("OpenGL gave error {:#x}; the case's driver messages say more", error));
    }
    return counters;
  }

  std::vector<std::string> take_messages() override {
    harness::MessageLog log;
    std::vector<char> text(limit(GL_MAX_DEBUG_MESSAGE_LENGTH));
    GLenum source = 0;
    while (glGetDebugMessageLog(1, static_cast<GLsizei>(text.size()), &source, nullptr, nullptr, nullptr,
                                nullptr, text.data()) == 1) {
      // Reading the counters back is ours, and outside the timed frames.
      const std::string_view message(text.data());
      if (!message.starts_with(fmt::format("Buffer performance warning: Buffer object {} ", counters_.get())))
        log.add(message);
    }
    return log.take();
  }

 private:
  void clear_counters() {
    const harness::CheckCounters zero;
    glNamedBufferSubData(counters_.get(), 0, sizeof zero, &zero);
  }

  void begin_draw(Pass pass, GlResource& target, const PassConstants& constants) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer({constants.layer, constants.level}));
    glViewport(0, 0, static_cast<GLsizei>(constants.size.width), static_cast<GLsizei>(constants.size.height));
    pipelines_.bind(pass, target.desc(), constants);
  }

  void draw_fullscreen(Pass pass, GlResource& target, const PassConstants& constants) {
    begin_draw(pass, target, constants);
    glBindVertexArray(no_vertices_.get());
    // Only for the draw: it would also convert in blits and in glReadPixels.
    if (constants.is_srgb != 0) glEnable(GL_FRAMEBUFFER_SRGB);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (constants.is_srgb != 0) glDisable(GL_FRAMEBUFFER_SRGB);
  }

  bool swap_if_due() {
    if (!std::exchange(swap_due_, false)) return false;
    window_->window().swap_gl_buffers();
    window_->window().poll_events();
    return true;
  }

  std::unique_ptr<Context> context_;
  WindowContext* window_;
  std::shared_ptr<const Api> api_;
  std::shared_ptr<Device> device_;
  std::shared_ptr<Device> staged_;
  harness::Adapter adapter_;
  Object counters_;
  VertexArray no_vertices_;
  Pipelines pipelines_;
  bool shown_ = false;
  bool swap_due_ = false;
};

}  // namespace

std::unique_ptr<harness::Graphics> make_graphics(std::unique_ptr<Context> context,
                                                 std::shared_ptr<Device> device, harness::Adapter adapter) {
  return std::make_unique<GlGraphics>(std::move(context), std::move(device), std::move(adapter));
}

}  // namespace interopbench::gl
