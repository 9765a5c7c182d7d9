#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "graphics/backend.hpp"
#include "graphics/pass_constants.hpp"
#include "interopbench/device.hpp"
#include "kernels/check.hpp"

namespace interopbench::harness {

/// A buffer or image that passes work on, shared or private. Destroy it only when graphics is idle.
class GraphicsResource {
 public:
  explicit GraphicsResource(const SurfaceDesc& desc) : desc_(desc) {}
  GraphicsResource(const GraphicsResource&) = delete;
  GraphicsResource& operator=(const GraphicsResource&) = delete;
  virtual ~GraphicsResource() = default;
  [[nodiscard]] const SurfaceDesc& desc() const noexcept { return desc_; }

 private:
  SurfaceDesc desc_;
};

enum class Pass : std::uint8_t {
  render,
  check,
  upload,
  download,
  download_converting,
  draw_texture,  ///< Also copies depth into a colour target.
  draw_planes,
  draw_texel_buffer,
  draw_points,
  load,
};

/// The macro VARIANT of the shader that does a pass, in every backend. Each shader says what its variants
/// are.
[[nodiscard]] inline int variant_of(Pass pass, const SurfaceDesc& desc) {
  const ChannelKind kind = info(desc.format).kind;
  switch (pass) {
    case Pass::render: return kind == ChannelKind::depth ? 2 : (kind == ChannelKind::srgb ? 1 : 0);
    case Pass::draw_texture: return 0;
    case Pass::draw_planes: return 1;
    case Pass::draw_texel_buffer: return 2;
    case Pass::draw_points: return 3;
    default: break;
  }
  if (desc.resource == Resource::buffer) return 3;
  return desc.resource == Resource::texture3d ? 2 : (desc.is_layered() ? 1 : 0);
}

struct PassSupport {
  Refusal refusal = {};
  std::string equivalent = {};  ///< What is done instead, where the API has no such pass.
};

/// Queries of the GPU's clock, each for one use. Destroy them only when graphics is idle.
class Timestamps {
 public:
  virtual ~Timestamps() = default;
  /// Taken when all earlier passes have finished.
  virtual void write(std::uint32_t index) = 0;
  /// The first `count`, in nanoseconds, once graphics is idle. Empty if the clock was disturbed.
  [[nodiscard]] virtual std::vector<std::uint64_t> read(std::uint32_t count) = 0;
};

/// The passes that workloads are made of, on one open route. Passes are ordered as if each finished before
/// the next. They allocate and compile only the first time that they meet a resource or a format.
class Graphics {
 public:
  virtual ~Graphics() = default;

  [[nodiscard]] virtual Device& device() = 0;
  /// This API's staged route, beside `device()` and on its stream. It lives as long as this object does.
  [[nodiscard]] virtual Device& staged_device() = 0;
  [[nodiscard]] virtual Adapter adapter() const = 0;
  /// The route's catches, for the result file.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

  /// How many buffers and images the API lets exist at once.
  [[nodiscard]] virtual std::uint64_t max_objects() const { return UINT64_MAX; }
  /// Why `create` would fail.
  [[nodiscard]] virtual Refusal why_not(const SurfaceDesc& desc) = 0;
  /// How `download` leaves a d24s8 image in a buffer.
  [[nodiscard]] virtual DepthWords downloaded_depth() const = 0;
  /// `desc` is the image of a transfer, with the buffer's format where that is packed RGB; the result of
  /// `download_converting`, and otherwise what the pass works on or draws from.
  [[nodiscard]] virtual PassSupport support(Pass pass, const SurfaceDesc& desc) = 0;

  [[nodiscard]] virtual std::unique_ptr<GraphicsResource> create(const SurfaceDesc& desc) = 0;
  /// The surface must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<GraphicsResource> wrap(SharedSurface& surface) = 0;

  /// Draws the pattern into one layer or slice of one level.
  virtual void render(GraphicsResource& image, const PassConstants& constants) = 0;
  /// Compares one part with the pattern, as CheckArguments describes, and adds to the counters.
  virtual void check(GraphicsResource& source, const PassConstants& constants) = 0;
  /// Both move all layers or slices of level 0. `download` converts a 2D RGBA16F image if the formats differ,
  /// and puts depth into a buffer of r32f.
  virtual void upload(GraphicsResource& image, GraphicsResource& buffer) = 0;
  virtual void download(GraphicsResource& buffer, GraphicsResource& image) = 0;
  /// One of the draw passes, over all of a 2D target of the source's size. `chroma` is for `draw_planes`.
  virtual void draw(Pass pass, GraphicsResource& target, GraphicsResource& source, GraphicsResource* chroma,
                    const PassConstants& constants) = 0;

  /// Stands for a user's drawing: that many draws over the first `constants.size` of a 2D RGBA8 target.
  virtual void draw_load(GraphicsResource& target, const PassConstants& constants, std::uint32_t draws) = 0;
  /// Null where the queue has no clock.
  [[nodiscard]] virtual std::unique_ptr<Timestamps> make_timestamps(std::uint32_t count) = 0;

  /// Throws Error (unsupported) if the window cannot be that size. Graphics is idle.
  virtual void configure_window(Extent size, bool vsync) = 0;
  /// Copies an RGBA8 image to the window, and the window back into `capture` if that is given. The next
  /// `flush` or `finish` swaps.
  virtual void present(GraphicsResource& image, GraphicsResource* capture) = 0;

  /// One flush or submit.
  virtual void flush() = 0;
  /// The same, and then polls until all work has finished.
  virtual void finish() = 0;

  /// What the checks found since the last call. Graphics is idle.
  [[nodiscard]] virtual CheckCounters take_counters() = 0;
  /// What the driver or the validation layers said since the last call, each text once.
  [[nodiscard]] virtual std::vector<std::string> take_messages() = 0;
};

/// The device's stream, which keeps the device alive. Its kernels do not run in a Vulkan queue.
[[nodiscard]] inline std::shared_ptr<StreamCompute> stream_of(const std::shared_ptr<Device>& device) {
  return {device, &dynamic_cast<StreamCompute&>(device->compute())};
}

/// Collects a backend's driver messages. Repeats allocate nothing, since they may come in timed frames.
class MessageLog {
 public:
  void add(std::string_view text) {
    for (const std::string& known : messages_) {
      if (known == text) return;
    }
    if (messages_.size() < 8) messages_.emplace_back(text);
  }
  [[nodiscard]] std::vector<std::string> take() { return std::exchange(messages_, {}); }

 private:
  std::vector<std::string> messages_;
};

}  // namespace interopbench::harness
