#include <algorithm>

#include "gl/interop/api.hpp"

namespace interopbench::gl {
namespace {

struct GlExtent {
  GLsizei width, height, depth;
};

/// The depth counts layers and faces too.
GlExtent sides_of(const SurfaceDesc& desc, std::uint32_t level) {
  const Extent extent = desc.part_extent(level);
  return {static_cast<GLsizei>(extent.width), static_cast<GLsizei>(extent.height),
          static_cast<GLsizei>(extent.depth * desc.layers())};
}

/// An unsized format has no immutable storage, so this is the one place that must bind.
void specify_unsized(const Api& api, GLuint texture, GlExtent sides) {
  const auto bound = static_cast<GLuint>(api.integer(GL_TEXTURE_BINDING_2D));
  const auto unpacking = static_cast<GLuint>(api.integer(GL_PIXEL_UNPACK_BUFFER_BINDING));
  api.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  api.glBindTexture(GL_TEXTURE_2D, texture);
  api.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, sides.width, sides.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   nullptr);
  api.glBindTexture(GL_TEXTURE_2D, bound);
  api.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpacking);
}

/// Drivers report an unsized texture as either.
GLint sized(GLint internal) {
  return internal == GL_RGBA ? GL_RGBA8 : (internal == GL_RGB ? GL_RGB8 : internal);
}

std::optional<Format> format_of(GLint internal) {
  for (const FormatInfo& row : all_formats()) {
    if (internal != 0 && static_cast<GLint>(enums_of(row.format).internal) == sized(internal))
      return row.format;
  }
  return {};
}

std::string format_name(GLint internal) {
  const std::optional<Format> format = format_of(internal);
  return format ? std::string(name(*format)) : "internal format " + std::to_string(internal);
}

bool contains_depth(GLint internal) {
  return internal == GL_DEPTH_COMPONENT ||
         (internal >= GL_DEPTH_COMPONENT16 && internal <= GL_DEPTH_COMPONENT32) ||
         internal == GL_DEPTH_STENCIL || internal == GL_DEPTH32F_STENCIL8;
}

struct Level {
  GlExtent sides;
  GLint internal;
};

Level level_of(const Api& api, GLuint name, Resource resource, std::uint32_t level) {
  const auto ask = [&](GLenum of_texture, GLenum of_renderbuffer) {
    GLint value = 0;
    resource == Resource::renderbuffer
        ? api.glGetNamedRenderbufferParameteriv(name, of_renderbuffer, &value)
        : api.glGetTextureLevelParameteriv(name, static_cast<GLint>(level), of_texture, &value);
    return value;
  };
  const bool is_deep = resource == Resource::texture3d || resource == Resource::array;
  return {{ask(GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH), ask(GL_TEXTURE_HEIGHT, GL_RENDERBUFFER_HEIGHT),
           is_deep ? ask(GL_TEXTURE_DEPTH, 0) : (resource == Resource::cube ? 6 : 1)},
          ask(GL_TEXTURE_INTERNAL_FORMAT, GL_RENDERBUFFER_INTERNAL_FORMAT)};
}

GLenum namespace_of(Resource resource) {
  return resource == Resource::buffer ? GL_BUFFER
                                      : (resource == Resource::renderbuffer ? GL_RENDERBUFFER : GL_TEXTURE);
}

bool exists(const Api& api, GLuint name, Resource resource) {
  return (resource == Resource::buffer         ? api.glIsBuffer
          : resource == Resource::renderbuffer ? api.glIsRenderbuffer
                                               : api.glIsTexture)(name) == GL_TRUE;
}

bool has_label(const Api& api, GLuint name, Resource resource) {
  std::array<GLchar, 2> start{};
  api.glGetObjectLabel(namespace_of(resource), name, start.size(), nullptr, start.data());
  return start[0] != 0;
}

/// Mesa refuses to tell a texture's target in a compatibility context, but binds it to no other.
bool has_target(const Api& api, GLuint texture, Resource resource) {
  const GLenum binding = resource == Resource::texture2d   ? GL_TEXTURE_BINDING_2D
                         : resource == Resource::texture3d ? GL_TEXTURE_BINDING_3D
                         : resource == Resource::array     ? GL_TEXTURE_BINDING_2D_ARRAY
                                                           : GL_TEXTURE_BINDING_CUBE_MAP;
  const ErrorScope errors(api);
  const auto bound = static_cast<GLuint>(api.integer(binding));
  api.glBindTexture(target_of(resource), texture);
  const bool binds = static_cast<GLuint>(api.integer(binding)) == texture;
  api.glBindTexture(target_of(resource), bound);
  return binds;
}

Refusal buffer_mismatch(const Api& api, GLuint name, const SurfaceDesc& desc) {
  const auto parameter = [&](GLenum which) {
    GLint64 value = 0;
    api.glGetNamedBufferParameteri64v(name, which, &value);
    return value;
  };
  if (const GLint64 bytes = parameter(GL_BUFFER_SIZE); static_cast<std::uint64_t>(bytes) < desc.bytes())
    return "it has " + std::to_string(bytes) + " bytes, not " + std::to_string(desc.bytes());
  if (parameter(GL_BUFFER_MAPPED) == GL_TRUE &&
      (parameter(GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT) == 0)
    return "it is mapped, so that nothing can copy it; call glUnmapBuffer first";
  return {};
}

/// What differs between the object and the description, if anything. A texture's target cannot change, so it
/// needs checking only once.
Refusal mismatch(const Api& api, GLuint name, const SurfaceDesc& desc, bool checks_target = false) {
  const auto not_that_kind = [&] { return "it is not " + with_article(desc.resource); };
  if (!exists(api, name, desc.resource)) return not_that_kind();
  if (desc.resource == Resource::buffer) return buffer_mismatch(api, name, desc);

  const bool is_texture = desc.resource != Resource::renderbuffer;
  GLint samples = 0;
  is_texture ? api.glGetTextureLevelParameteriv(name, 0, GL_TEXTURE_SAMPLES, &samples)
             : api.glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_SAMPLES, &samples);
  if (samples > 0) {
    return "it has " + std::to_string(samples) +
           " samples a texel; resolve it into a plain texture with glBlitFramebuffer, and share that";
  }
  if (is_texture && checks_target && !has_target(api, name, desc.resource)) return not_that_kind();

  for (std::uint32_t level = 0; level < desc.levels; ++level) {
    const GlExtent wanted = sides_of(desc, level);
    const auto [found, internal] = level_of(api, name, desc.resource, level);
    if (found.width != wanted.width || found.height != wanted.height || found.depth != wanted.depth) {
      return "its level " + std::to_string(level) + " is " + std::to_string(found.width) + "x" +
             std::to_string(found.height) + "x" + std::to_string(found.depth);
    }
    if (sized(internal) != sized(static_cast<GLint>(enums_of(desc.format).internal))) {
      return "its format is " + format_name(internal) + ", not " +
             std::string(interopbench::name(desc.format));
    }
  }
  return {};
}

}  // namespace

Refusal why_not(const Api& api, const SurfaceDesc& desc) {
  if (desc.bytes() > 0x7fffff00) return "OpenGL transfers at most 2 GB at once";
  if (desc.resource == Resource::buffer) return {};
  if (is_typeless(desc.format)) return "only Direct3D has typeless formats: name the format of its view";
  if (enums_of(desc.format).internal == 0) {
    return "OpenGL has no " + std::string(name(desc.format)) + " images: use " +
           (desc.format == Format::sbgra8 ? "srgba8" : "rgba8") + " and a swizzle";
  }
  if (desc.format == Format::rgba_unsized && (desc.resource != Resource::texture2d || desc.levels > 1)) {
    return "unsized GL_RGBA is offered as a texture2d of one level: use rgba8";
  }
  const GLint longest = api.integer(desc.resource == Resource::texture3d      ? GL_MAX_3D_TEXTURE_SIZE
                                    : desc.resource == Resource::cube         ? GL_MAX_CUBE_MAP_TEXTURE_SIZE
                                    : desc.resource == Resource::renderbuffer ? GL_MAX_RENDERBUFFER_SIZE
                                                                              : GL_MAX_TEXTURE_SIZE);
  const Extent extent = desc.part_extent(0);
  if (std::max({extent.width, extent.height, extent.depth}) > static_cast<std::uint32_t>(longest)) {
    return "this driver's longest side for " + with_article(desc.resource) + " is " + std::to_string(longest);
  }
  const auto max_layers = static_cast<std::uint32_t>(api.integer(GL_MAX_ARRAY_TEXTURE_LAYERS));
  if (desc.layers() > max_layers)
    return "this driver's arrays have at most " + std::to_string(max_layers) + " layers";
  return {};
}

void ObjectDeleter::operator()(unsigned name) const noexcept {
  if (!api->is_current()) return;
  (resource == Resource::buffer         ? api->glDeleteBuffers
   : resource == Resource::renderbuffer ? api->glDeleteRenderbuffers
                                        : api->glDeleteTextures)(1, &name);
}

Object make_name(const Api& api, const SurfaceDesc& desc) {
  GLuint name = 0;
  if (desc.resource == Resource::buffer) {
    api.glCreateBuffers(1, &name);
  } else if (desc.resource == Resource::renderbuffer) {
    api.glCreateRenderbuffers(1, &name);
  } else {
    api.glCreateTextures(target_of(desc.resource), 1, &name);
    // The default filters leave integer and one-level textures incomplete.
    api.glTextureParameteri(name, GL_TEXTURE_MIN_FILTER,
                            desc.levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    api.glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  return Object(name, {&api, desc.resource});
}

Object make_object(const Api& api, const SurfaceDesc& desc) {
  const ErrorScope errors(api);
  Object object = make_name(api, desc);
  const GLenum internal = enums_of(desc.format).internal;
  const auto levels = static_cast<GLsizei>(desc.levels);
  const GlExtent sides = sides_of(desc, 0);
  if (desc.resource == Resource::buffer) {
    api.glNamedBufferStorage(object.get(), static_cast<GLsizeiptr>(padded_bytes(desc)), nullptr,
                             GL_DYNAMIC_STORAGE_BIT);
  } else if (desc.resource == Resource::renderbuffer) {
    api.glNamedRenderbufferStorage(object.get(), internal, sides.width, sides.height);
  } else if (desc.format == Format::rgba_unsized) {
    specify_unsized(api, object.get(), sides);
  } else if (desc.resource == Resource::texture2d || desc.resource == Resource::cube) {
    api.glTextureStorage2D(object.get(), levels, internal, sides.width, sides.height);
  } else {
    api.glTextureStorage3D(object.get(), levels, internal, sides.width, sides.height, sides.depth);
  }
  errors.require_success("make the surface", "this driver may lack that format");
  require_allocated(api, object.get(), desc);
  return object;
}

SurfaceDesc describe(const Api& api, unsigned name, Resource kind) {
  const auto refuse = [name](const std::string& why) {
    return Error(ErrorKind::misuse, "GL object " + std::to_string(name) + " cannot be shared: " + why);
  };
  const bool is_texture = namespace_of(kind) == GL_TEXTURE;
  if (!exists(api, name, kind))
    throw refuse("this context has no such " +
                 std::string(is_texture ? "texture" : interopbench::name(kind)));
  SurfaceDesc desc{kind, Format::r8};
  if (kind == Resource::buffer) {
    GLint64 bytes = 0;
    api.glGetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &bytes);
    desc.extent.width = static_cast<std::uint32_t>(std::min<GLint64>(bytes, ~0U));
  } else {
    // Adopting refuses any other target, and names a multisampled texture.
    if (is_texture) desc.resource = Resource::texture2d;
    for (const Resource other : {Resource::texture3d, Resource::array, Resource::cube}) {
      if (is_texture && has_target(api, name, other)) desc.resource = other;
    }
    const auto [sides, internal] = level_of(api, name, desc.resource, 0);
    desc.extent = {static_cast<std::uint32_t>(sides.width), static_cast<std::uint32_t>(sides.height),
                   static_cast<std::uint32_t>(sides.depth)};
    const std::optional<Format> format = format_of(internal);
    if (contains_depth(internal) && !format)
      throw refuse("it holds depth; copy that to an R32F texture in a shader, and share that");
    if (!format && sides.width > 0)
      throw refuse("no route takes its " + format_name(internal) +
                   "; use 1, 2 or 4 channels, as in GL_RGBA8 or GL_RGBA16F");
    desc.format = format.value_or(desc.format);
  }
  if (desc.extent.width == 0) throw refuse("it has no storage yet; give it its size first");
  return desc;
}

void require_allocated(const Api& api, unsigned name, const SurfaceDesc& desc) {
  if (const Refusal problem = mismatch(api, name, desc)) {
    throw Error(ErrorKind::failed,
                "OpenGL could not allocate the surface (" + *problem + "): memory may have run out");
  }
}

void require_match(const Api& api, unsigned name, const SurfaceDesc& desc) {
  if (const Refusal problem = mismatch(api, name, desc, true)) {
    throw Error(ErrorKind::misuse,
                "GL object " + std::to_string(name) + " does not match its description: " + *problem);
  }
  if (!has_label(api, name, desc.resource))
    api.glObjectLabel(namespace_of(desc.resource), name, -1, "shared with CUDA");
}

void require_unchanged(const Api& api, unsigned name, const SurfaceDesc& desc) {
  Refusal problem = mismatch(api, name, desc);
  if (!problem && !has_label(api, name, desc.resource))
    problem = "it was deleted, and a new object has its name";
  if (problem) {
    throw Error(ErrorKind::misuse, "GL object " + std::to_string(name) +
                                       " has changed since it was adopted (" + *problem +
                                       "): destroy the surface and adopt the object again");
  }
}

void upload_level(const Api& api, unsigned texture, const SurfaceDesc& desc, std::uint32_t level,
                  std::uint64_t offset) {
  const FormatEnums enums = enums_of(desc.format);
  const auto [width, height, depth] = sides_of(desc, level);
  const auto mip = static_cast<GLint>(level);
  const auto* texels = reinterpret_cast<const void*>(offset);
  if (desc.resource == Resource::texture2d) {
    api.glTextureSubImage2D(texture, mip, 0, 0, width, height, enums.layout, enums.type, texels);
  } else {
    api.glTextureSubImage3D(texture, mip, 0, 0, 0, width, height, depth, enums.layout, enums.type, texels);
  }
}

void download_level(const Api& api, unsigned texture, const SurfaceDesc& desc, std::uint32_t level,
                    std::uint64_t offset) {
  const FormatEnums enums = enums_of(desc.format);
  api.glGetTextureImage(texture, static_cast<GLint>(level), enums.layout, enums.type,
                        static_cast<GLsizei>(desc.part_bytes(level) * desc.layers()),
                        reinterpret_cast<void*>(offset));
}

}  // namespace interopbench::gl
