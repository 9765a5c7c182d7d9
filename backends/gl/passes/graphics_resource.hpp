#pragma once

#include <map>

#include "gl/interop/resource.hpp"
#include "gl/passes/handles.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::gl {

/// A GL object with the framebuffers and views that passes need of it, each made on first use.
class GlResource final : public harness::GraphicsResource {
 public:
  /// `owned` is empty for a shared surface.
  GlResource(const Api& api, GLuint name, Object owned, const SurfaceDesc& desc)
      : GraphicsResource(desc), api_(api), name_(name), owned_(std::move(owned)) {}

  [[nodiscard]] GLuint name() const noexcept { return name_; }
  /// The layer may be a slice of a 3D texture.
  [[nodiscard]] GLuint framebuffer(Part part = {});
  /// A texture that texelFetch can read it through. For a renderbuffer, this copies.
  [[nodiscard]] GLuint readable_texture();
  [[nodiscard]] GLuint vertex_array();

 private:
  const Api& api_;
  GLuint name_;
  Object owned_;
  Object copy_;
  Texture view_;
  VertexArray vertex_array_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Framebuffer> framebuffers_;
};

}  // namespace interopbench::gl
