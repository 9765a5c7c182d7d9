#include "gl/passes/graphics_resource.hpp"

namespace interopbench::gl {

GLuint GlResource::framebuffer(Part part) {
  Framebuffer& framebuffer = framebuffers_[{part.layer, part.level}];
  if (framebuffer) return framebuffer.get();
  framebuffer = create_one<Framebuffer>(glCreateFramebuffers);
  const bool depth = info(desc().format).kind == ChannelKind::depth;
  const GLenum depth_attachment =
      desc().format == Format::d24s8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
  const GLenum attachment = depth ? depth_attachment : GL_COLOR_ATTACHMENT0;
  const auto level = static_cast<GLint>(part.level);
  if (desc().resource == Resource::renderbuffer) {
    glNamedFramebufferRenderbuffer(framebuffer.get(), attachment, GL_RENDERBUFFER, name_);
  } else if (desc().resource == Resource::texture2d) {
    glNamedFramebufferTexture(framebuffer.get(), attachment, name_, level);
  } else {
    glNamedFramebufferTextureLayer(framebuffer.get(), attachment, name_, level,
                                   static_cast<GLint>(part.layer));
  }
  if (glCheckNamedFramebufferStatus(framebuffer.get(), GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(ErrorKind::unsupported,
                "this GL driver cannot draw into " + std::string(interopbench::name(desc().format)));
  }
  return framebuffer.get();
}

GLuint GlResource::readable_texture() {
  const GLenum internal = enums_of(desc().format).internal;
  switch (desc().resource) {
    case Resource::buffer:
      if (!view_) {
        view_ = create_one<Texture>(glCreateTextures, GLenum{GL_TEXTURE_BUFFER});
        glTextureBuffer(view_.get(), internal, name_);
      }
      return view_.get();
    case Resource::cube:
      if (!view_) {
        view_ = create_one<Texture>(glGenTextures);
        glTextureView(view_.get(), GL_TEXTURE_2D_ARRAY, name_, internal, 0, desc().levels, 0, 6);
        glTextureParameteri(view_.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTextureParameteri(view_.get(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
      }
      return view_.get();
    case Resource::renderbuffer:
      if (!copy_) copy_ = make_object(api_, {Resource::texture2d, desc().format, desc().extent});
      glCopyImageSubData(name_, GL_RENDERBUFFER, 0, 0, 0, 0, copy_.get(), GL_TEXTURE_2D, 0, 0, 0, 0,
                         static_cast<GLsizei>(desc().extent.width),
                         static_cast<GLsizei>(desc().extent.height), 1);
      return copy_.get();
    default: return name_;
  }
}

GLuint GlResource::vertex_array() {
  if (vertex_array_) return vertex_array_.get();
  vertex_array_ = create_one<VertexArray>(glCreateVertexArrays);
  const GLuint array = vertex_array_.get();
  const FormatInfo& format = info(desc().format);
  const GLenum type = enums_of(desc().format).type;
  glVertexArrayVertexBuffer(array, 0, name_, 0, format.texel_bytes);
  glEnableVertexArrayAttrib(array, 0);
  if (is_integer(format.format)) {
    glVertexArrayAttribIFormat(array, 0, format.channels, type, 0);
  } else {
    glVertexArrayAttribFormat(array, 0, format.channels, type, format.kind != ChannelKind::sfloat, 0);
  }
  return array;
}

}  // namespace interopbench::gl
