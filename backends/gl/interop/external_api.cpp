#include "gl/interop/external_api.hpp"

namespace interopbench::gl {
namespace {

constexpr const char* import_remedy = "both APIs must run on one driver; use gl/register";
constexpr GLenum texture_tiling = 0x9580;
constexpr GLenum dedicated_memory_object = 0x9581;
constexpr GLint optimal_tiling = 0x9584;
constexpr GLenum handle_type = OsHandle::is_descriptor ? 0x9586 : 0x9587;
constexpr GLenum device_uuid_name = 0x9597;

}  // namespace

ExternalApi::ExternalApi(const Api& api, GetProcAddress get_proc) : api_(api), get_proc_(get_proc) {
  std::string missing;
  for (const std::string_view base : {"GL_EXT_memory_object", "GL_EXT_semaphore"}) {
    const std::string name = std::string(base) + (OsHandle::is_descriptor ? "_fd" : "_win32");
    if (!api.has_extension(name)) missing += (missing.empty() ? "" : " and ") + name;
  }
  if (!missing.empty()) {
    throw Error(ErrorKind::unsupported, api.renderer() + " lacks " + missing + ": use gl/register");
  }
  wait = reinterpret_cast<Sync>(get_proc("glWaitSemaphoreEXT"));
  signal = reinterpret_cast<Sync>(get_proc("glSignalSemaphoreEXT"));
}

Uuid ExternalApi::device_uuid() const {
  Uuid uuid{};
  call("glGetUnsignedBytei_vEXT", device_uuid_name, GLuint{0}, uuid.data());
  return uuid;
}

Imported ExternalApi::import_memory(ExportedMemory memory) const {
  const ErrorScope errors(api_);
  GLuint name = 0;
  call("glCreateMemoryObjectsEXT", GLsizei{1}, &name);
  Imported imported(name, {&api_, find<GLsizei, const GLuint*>("glDeleteMemoryObjectsEXT")});
  const GLint dedicated = GL_TRUE;
  call("glMemoryObjectParameterivEXT", name, dedicated_memory_object, &dedicated);
  if (OsHandle::is_descriptor) {
    call("glImportMemoryFdEXT", name, GLuint64{memory.bytes}, handle_type, GLint{memory.handle.descriptor()});
  } else {
    call("glImportMemoryWin32HandleEXT", name, GLuint64{memory.bytes}, handle_type,
         memory.handle.nt_handle());
  }
  errors.require_success("import Vulkan's memory", import_remedy);
  memory.handle.imported();
  return imported;
}

Imported ExternalApi::import_semaphore(OsHandle handle) const {
  const ErrorScope errors(api_);
  GLuint name = 0;
  call("glGenSemaphoresEXT", GLsizei{1}, &name);
  Imported imported(name, {&api_, find<GLsizei, const GLuint*>("glDeleteSemaphoresEXT")});
  if (OsHandle::is_descriptor) {
    call("glImportSemaphoreFdEXT", name, handle_type, GLint{handle.descriptor()});
  } else {
    call("glImportSemaphoreWin32HandleEXT", name, handle_type, handle.nt_handle());
  }
  errors.require_success("import Vulkan's semaphore", import_remedy);
  handle.imported();
  return imported;
}

Object ExternalApi::make_object(const Imported& memory, const SurfaceDesc& desc,
                                std::uint32_t used_levels) const {
  Object object = make_name(api_, desc);
  const GLuint name = object.get();
  const GLuint64 offset = 0;
  if (desc.resource == Resource::buffer) {
    call("glNamedBufferStorageMemEXT", name, static_cast<GLsizeiptr>(padded_bytes(desc)), memory.get(),
         offset);
  } else {
    api_.glTextureParameteri(name, texture_tiling, optimal_tiling);
    api_.glTextureParameteri(name, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(used_levels - 1));
    const GLenum internal = enums_of(desc.format).internal;
    const auto levels = static_cast<GLsizei>(desc.levels);
    const auto width = static_cast<GLsizei>(desc.extent.width);
    const auto height = static_cast<GLsizei>(desc.extent.height);
    if (desc.resource == Resource::texture2d || desc.resource == Resource::cube) {
      call("glTextureStorageMem2DEXT", name, levels, internal, width, height, memory.get(), offset);
    } else {
      call("glTextureStorageMem3DEXT", name, levels, internal, width, height,
           static_cast<GLsizei>(desc.extent.depth), memory.get(), offset);
    }
  }
  require_allocated(api_, name, desc);
  return object;
}

}  // namespace interopbench::gl
