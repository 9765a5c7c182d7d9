#include "watch/tracer/gl/context.hpp"

#include <mutex>

#include "watch/tracer/recorder.hpp"
#include "watch/tracer/symbols.hpp"

namespace interopbench::tracer::gl {
namespace {

struct WindowSystem {
  const char* library;
  const char* current_name;
  const char* loader_name;
  std::atomic<void* (*)()> current = nullptr;  ///< Set last.
  Functions functions = {};

  void look() {
    const auto load = reinterpret_cast<void* (*)(const char*)>(find_in_loaded(library, loader_name));
    if (load == nullptr) return;
#define INTEROPBENCH_TRACER_LOAD(Type, name) functions.name = reinterpret_cast<Type>(load("gl" #name));
    INTEROPBENCH_TRACER_GL(INTEROPBENCH_TRACER_LOAD)
#undef INTEROPBENCH_TRACER_LOAD
    current = reinterpret_cast<void* (*)()>(find_in_loaded(library, current_name));
  }
};

constinit std::array<WindowSystem, 2> systems{
    {{"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
     {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"}}};

Context ask_known_systems() {
  for (const WindowSystem& system : systems) {
    const auto current = system.current.load();
    if (void* handle = current == nullptr ? nullptr : current())
      return {reinterpret_cast<std::uint64_t>(handle), &system.functions};
  }
  return {};
}

std::string_view text_of(const GLubyte* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

Object object_of(GLenum target) {
  switch (target) {
    case GL_ARRAY_BUFFER: return Object::buffer;
    case GL_TEXTURE_2D:
    case GL_TEXTURE_RECTANGLE: return Object::texture2d;
    case GL_TEXTURE_3D: return Object::texture3d;
    case GL_TEXTURE_2D_ARRAY: return Object::array;
    case GL_TEXTURE_CUBE_MAP: return Object::cube;
    case GL_RENDERBUFFER: return Object::renderbuffer;
    default: return Object::unknown;
  }
}

Number number_of_type(std::uint32_t type) {
  if (type == GL_FLOAT) return Number::floating;
  if (type == GL_INT || type == GL_UNSIGNED_INT) return Number::integer;
  return type == GL_NONE ? Number::other : Number::normalized;
}

/// A renderbuffer tells its type only through its format.
Number number_of_format(std::uint32_t format) {
  for (const GLenum known :
       {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F, GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}) {
    if (format == known) return Number::floating;
  }
  const bool is_integer =
      (format >= GL_R8I && format <= GL_RG32UI) || (format >= GL_RGBA32UI && format <= GL_RGB8I);
  return is_integer ? Number::integer : Number::normalized;
}

}  // namespace

Context current_context(Search search) {
  static std::atomic<std::int64_t> next_look = 0;
  static std::mutex looking;
  if (const Context context = ask_known_systems()) return context;
  if (search == Search::now_and_then && now() < next_look) return {};
  next_look = now() + 1'000'000'000;
  const std::scoped_lock lock(looking);
  for (WindowSystem& system : systems) {
    if (system.current == nullptr) system.look();
  }
  return ask_known_systems();
}

bool Context::has_extension(std::string_view name) const {
  const std::string_view version = text_of(gl->GetString(GL_VERSION));
  if (version.empty() || version.front() < '3' || version.front() > '9') return false;
  GLint count = 0;
  gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) {
    if (text_of(gl->GetStringi(GL_EXTENSIONS, static_cast<GLuint>(i))) == name) return true;
  }
  return false;
}

Shape Context::describe(GLuint name, GLenum target) const {
  Shape shape{object_of(target)};
  // Without this extension, asking would mean binding.
  if (shape.object == Object::unknown || !has_extension("GL_ARB_direct_state_access")) return shape;
  if (shape.object == Object::buffer) {
    GLint64 bytes = 0;
    gl->GetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &bytes);
    shape.bytes = static_cast<std::uint64_t>(bytes);
    return shape;
  }
  const bool is_texture = shape.object != Object::renderbuffer;
  const auto ask = [&](GLenum of_texture, GLenum of_renderbuffer) {
    GLint value = 0;
    is_texture ? gl->GetTextureLevelParameteriv(name, 0, of_texture, &value)
               : gl->GetNamedRenderbufferParameteriv(name, of_renderbuffer, &value);
    return static_cast<std::uint32_t>(value);
  };
  shape.width = ask(GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH);
  shape.height = ask(GL_TEXTURE_HEIGHT, GL_RENDERBUFFER_HEIGHT);
  shape.depth = is_texture ? ask(GL_TEXTURE_DEPTH, 0) : 1;
  shape.bits = static_cast<std::uint8_t>(ask(GL_TEXTURE_RED_SIZE, GL_RENDERBUFFER_RED_SIZE));
  for (GLenum channel = 0; channel < 4; ++channel) {
    if (ask(GL_TEXTURE_RED_SIZE + channel, GL_RENDERBUFFER_RED_SIZE + channel) > 0) ++shape.channels;
  }
  const std::uint32_t type = ask(GL_TEXTURE_RED_TYPE, GL_RENDERBUFFER_INTERNAL_FORMAT);
  shape.number = is_texture ? number_of_type(type) : number_of_format(type);
  return shape;
}

Flaw Context::flaw_of(GLuint name, GLenum target) const {
  if (!has_extension("GL_ARB_direct_state_access")) return Flaw::none;
  const bool is_texture = target != GL_ARRAY_BUFFER && target != GL_RENDERBUFFER;
  if ((is_texture ? gl->IsTexture : (target == GL_RENDERBUFFER ? gl->IsRenderbuffer : gl->IsBuffer))(name) ==
      GL_FALSE)
    return Flaw::no_object;
  if (target == GL_ARRAY_BUFFER) return describe(name, target).bytes == 0 ? Flaw::no_storage : Flaw::none;
  const auto ask = [&](GLenum of_texture, GLenum of_renderbuffer) {
    GLint value = 0;
    is_texture ? gl->GetTextureLevelParameteriv(name, 0, of_texture, &value)
               : gl->GetNamedRenderbufferParameteriv(name, of_renderbuffer, &value);
    return value;
  };
  if (ask(GL_TEXTURE_SAMPLES, GL_RENDERBUFFER_SAMPLES) > 0) return Flaw::multisampled;
  if (ask(GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH) == 0) return Flaw::no_storage;
  const Shape shape = describe(name, is_texture ? GL_TEXTURE_2D : target);
  const bool is_odd_texture = is_texture && (ask(GL_TEXTURE_COMPRESSED, 0) != 0 ||
                                             ask(GL_TEXTURE_RED_TYPE, 0) == GL_SIGNED_NORMALIZED);
  const bool is_plain =
      (shape.bits == 8 || shape.bits == 16 || shape.bits == 32) && !(shape.channels == 3 && shape.bits == 16);
  return is_plain && !is_odd_texture ? Flaw::none : Flaw::format;
}

DeviceId Context::device_id() const {
  constexpr GLenum device_uuid = 0x9597;
  DeviceId id{};
  // Other drivers' contexts cannot share at all, which a failed call's finding says.
  if (text(GL_VENDOR).starts_with("NVIDIA") && has_extension("GL_EXT_memory_object"))
    gl->GetUnsignedBytei_vEXT(device_uuid, 0, id.data());
  return id;
}

std::pair<std::uint32_t, std::uint32_t> Context::bound_texture_size(GLenum target, GLuint level) const {
  const auto ask = [&](GLenum side) {
    GLint value = 0;
    gl->GetTexLevelParameteriv(target, static_cast<GLint>(level), side, &value);
    return static_cast<std::uint32_t>(value);
  };
  return {ask(GL_TEXTURE_WIDTH), ask(GL_TEXTURE_HEIGHT) * ask(GL_TEXTURE_DEPTH)};
}

std::string_view Context::text(GLenum name) const { return text_of(gl->GetString(name)); }

}  // namespace interopbench::tracer::gl
