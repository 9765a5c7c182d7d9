#pragma once

// GL_EXT_memory_object and GL_EXT_semaphore, which the core profile's header lacks.

#include "gl/interop/api.hpp"
#include "interopbench/cuda_device.hpp"
#include "route/external.hpp"

namespace interopbench::gl {

struct NamesDeleter {
  const Api* api = nullptr;
  void(APIENTRY* destroy)(GLsizei, const GLuint*) = nullptr;
  void operator()(GLuint name) const noexcept {
    if (api->is_current()) destroy(1, &name);
  }
};
using Imported = Owner<GLuint, NamesDeleter>;

class ExternalApi {
 public:
  static constexpr GLenum general_layout = 0x958D;

  /// Throws Error (unsupported), naming the extensions that are missing.
  ExternalApi(const Api& api, GetProcAddress get_proc);

  [[nodiscard]] Uuid device_uuid() const;
  [[nodiscard]] Imported import_memory(ExportedMemory memory) const;
  [[nodiscard]] Imported import_semaphore(OsHandle handle) const;
  /// A texture or buffer on all of that memory.
  [[nodiscard]] Object make_object(const Imported& memory, const SurfaceDesc& desc,
                                   std::uint32_t used_levels) const;

  using Sync = void(APIENTRY*)(GLuint semaphore, GLuint buffer_count, const GLuint* buffers,
                               GLuint texture_count, const GLuint* textures, const GLenum* layouts);
  Sync wait = nullptr;
  Sync signal = nullptr;

 private:
  template <class... Arguments>
  [[nodiscard]] auto find(const char* name) const {
    return reinterpret_cast<void(APIENTRY*)(Arguments...)>(get_proc_(name));
  }
  /// For calls that are made only in set-up. The arguments' types must be exactly the function's.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    find<Arguments...>(name)(arguments...);
  }

  const Api& api_;
  GetProcAddress get_proc_;
};

}  // namespace interopbench::gl
