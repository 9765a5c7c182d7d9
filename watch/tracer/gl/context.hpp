#pragma once

#include <GL/glcorearb.h>

#include "watch/tracer/event.hpp"

/// The program's own GL, on EGL or GLX. No call here changes its state or raises an error in it.
namespace interopbench::tracer::gl {

/// Of GL_EXT_memory_object, which the core profile's header lacks.
using GetUnsignedBytes = void(APIENTRY*)(GLenum target, GLuint index, GLubyte* data);

// clang-format off
#define INTEROPBENCH_TRACER_GL(each) \
  each(PFNGLBINDBUFFERPROC, BindBuffer) \
  each(PFNGLGENQUERIESPROC, GenQueries) \
  each(PFNGLGETINTEGER64VPROC, GetInteger64v) \
  each(PFNGLGETINTEGERVPROC, GetIntegerv) \
  each(PFNGLGETNAMEDBUFFERPARAMETERI64VPROC, GetNamedBufferParameteri64v) \
  each(PFNGLGETNAMEDRENDERBUFFERPARAMETERIVPROC, GetNamedRenderbufferParameteriv) \
  each(PFNGLGETOBJECTLABELPROC, GetObjectLabel) \
  each(PFNGLGETQUERYOBJECTUI64VPROC, GetQueryObjectui64v) \
  each(PFNGLGETSTRINGIPROC, GetStringi) \
  each(PFNGLGETSTRINGPROC, GetString) \
  each(PFNGLGETTEXLEVELPARAMETERIVPROC, GetTexLevelParameteriv) \
  each(PFNGLGETTEXTURELEVELPARAMETERIVPROC, GetTextureLevelParameteriv) \
  each(GetUnsignedBytes, GetUnsignedBytei_vEXT) \
  each(PFNGLISBUFFERPROC, IsBuffer) \
  each(PFNGLISQUERYPROC, IsQuery) \
  each(PFNGLISRENDERBUFFERPROC, IsRenderbuffer) \
  each(PFNGLISTEXTUREPROC, IsTexture) \
  each(PFNGLOBJECTLABELPROC, ObjectLabel) \
  each(PFNGLQUERYCOUNTERPROC, QueryCounter)
// clang-format on

struct Functions {
#define INTEROPBENCH_TRACER_MEMBER(Type, name) Type name = nullptr;
  INTEROPBENCH_TRACER_GL(INTEROPBENCH_TRACER_MEMBER)
#undef INTEROPBENCH_TRACER_MEMBER
};

/// The context that is current on this thread, if any.
struct Context {
  std::uint64_t handle = 0;
  const Functions* gl = nullptr;

  explicit operator bool() const { return handle != 0; }
  /// False in OpenGL ES, and before OpenGL 3.
  [[nodiscard]] bool has_extension(std::string_view name) const;
  /// Of an object that exists. `target` is GL_ARRAY_BUFFER for any buffer.
  [[nodiscard]] Shape describe(GLuint name, GLenum target) const;
  /// Why CUDA would refuse it. The name may be anything.
  [[nodiscard]] Flaw flaw_of(GLuint name, GLenum target) const;
  [[nodiscard]] DeviceId device_id() const;
  /// The width, and the rows of all slices, of a level of the texture that is bound there.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> bound_texture_size(GLenum target, GLuint level) const;
  [[nodiscard]] std::string_view text(GLenum name) const;
};

/// Looking for a library that is not loaded is slow, so a frequent caller sees one up to a second late.
enum class Search : std::uint8_t { now, now_and_then };

[[nodiscard]] Context current_context(Search search);

}  // namespace interopbench::tracer::gl
