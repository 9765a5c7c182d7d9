#pragma once

#include <GL/glcorearb.h>

#include <array>
#include <string>
#include <string_view>

#include "gl/interop/resource.hpp"

namespace interopbench::gl {

// clang-format off
#define INTEROPBENCH_GL_FUNCTIONS(X) \
  X(BindBuffer, BINDBUFFER) X(BindTexture, BINDTEXTURE) X(ClientWaitSync, CLIENTWAITSYNC) \
  X(CopyImageSubData, COPYIMAGESUBDATA) X(CopyNamedBufferSubData, COPYNAMEDBUFFERSUBDATA) \
  X(CreateBuffers, CREATEBUFFERS) X(CreateRenderbuffers, CREATERENDERBUFFERS) X(CreateTextures, CREATETEXTURES) \
  X(DeleteBuffers, DELETEBUFFERS) X(DeleteRenderbuffers, DELETERENDERBUFFERS) X(DeleteSync, DELETESYNC) \
  X(DeleteTextures, DELETETEXTURES) X(FenceSync, FENCESYNC) X(Flush, FLUSH) X(GetIntegerv, GETINTEGERV) \
  X(GetNamedBufferParameteri64v, GETNAMEDBUFFERPARAMETERI64V) \
  X(GetNamedRenderbufferParameteriv, GETNAMEDRENDERBUFFERPARAMETERIV) X(GetString, GETSTRING) \
  X(GetStringi, GETSTRINGI) X(GetTextureImage, GETTEXTUREIMAGE) \
  X(GetTextureLevelParameteriv, GETTEXTURELEVELPARAMETERIV) X(GetTextureParameteriv, GETTEXTUREPARAMETERIV) \
  X(IsBuffer, ISBUFFER) X(IsRenderbuffer, ISRENDERBUFFER) X(IsTexture, ISTEXTURE) \
  X(MapNamedBufferRange, MAPNAMEDBUFFERRANGE) X(MemoryBarrier, MEMORYBARRIER) \
  X(NamedBufferStorage, NAMEDBUFFERSTORAGE) X(NamedRenderbufferStorage, NAMEDRENDERBUFFERSTORAGE) \
  X(PixelStorei, PIXELSTOREI) X(TexImage2D, TEXIMAGE2D) X(TextureParameteri, TEXTUREPARAMETERI) \
  X(TextureStorage2D, TEXTURESTORAGE2D) X(TextureStorage3D, TEXTURESTORAGE3D) \
  X(TextureSubImage2D, TEXTURESUBIMAGE2D) X(TextureSubImage3D, TEXTURESUBIMAGE3D) \
  X(CreateSamplers, CREATESAMPLERS) X(DeleteSamplers, DELETESAMPLERS) X(IsSampler, ISSAMPLER) \
  X(SamplerParameterIuiv, SAMPLERPARAMETERIUIV) X(GetSamplerParameterIuiv, GETSAMPLERPARAMETERIUIV) \
  X(Disable, DISABLE) X(Enable, ENABLE) X(GetError, GETERROR) X(GetFloatv, GETFLOATV) X(IsEnabled, ISENABLED) \
  X(GetObjectLabel, GETOBJECTLABEL) X(ObjectLabel, OBJECTLABEL)
// clang-format on

/// The library's private function table, for one context and those that share its objects.
struct Api {
  Api() = default;
  Api(const Api&) = delete;
  Api& operator=(const Api&) = delete;
  ~Api();

#define INTEROPBENCH_MEMBER(Name, NAME) PFNGL##NAME##PROC gl##Name = nullptr;
  INTEROPBENCH_GL_FUNCTIONS(INTEROPBENCH_MEMBER)
#undef INTEROPBENCH_MEMBER

  void(APIENTRY* glPixelTransferf)(GLenum name, GLfloat value) = nullptr;  ///< Null in a core context.

  [[nodiscard]] GLint integer(GLenum name) const {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
  }
  [[nodiscard]] std::string renderer() const {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  }
  [[nodiscard]] bool has_extension(std::string_view name) const;
  /// Deleters ask this first: in another context the same names are other objects.
  [[nodiscard]] bool is_current() const noexcept;
  void require_current() const;

  /// GL cannot say which context is current, so a sampler with a border colour of its own marks ours.
  GLuint marker = 0;
  std::array<GLuint, 4> marker_colour{};
  const void* wgl_context = nullptr;
};

/// Tells the library's own GL errors from one that the caller has yet to ask for, which stays pending.
class ErrorScope {
 public:
  explicit ErrorScope(const Api& api) : api_(api), callers_(take()) {}
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;
  ~ErrorScope();

  /// Throws if a call has failed in this scope. `action` completes "OpenGL could not".
  void require_success(const char* action, const char* remedy) const;

 private:
  [[nodiscard]] GLenum take() const noexcept;

  const Api& api_;
  GLenum callers_;
};

struct SyncDeleter {
  const Api* api = nullptr;
  void operator()(GLsync sync) const noexcept {
    if (api->is_current()) api->glDeleteSync(sync);
  }
};
using Sync = Owner<GLsync, SyncDeleter>;

[[nodiscard]] Sync make_sync(const Api& api);
/// Flushes, then polls: blocking waits wake up at different speeds in different APIs.
void poll(const Api& api, const Sync& sync);

}  // namespace interopbench::gl
