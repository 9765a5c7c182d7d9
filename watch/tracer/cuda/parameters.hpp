#pragma once

#include <GL/glcorearb.h>
#include <cupti.h>

#include <cstdint>

namespace interopbench::tracer::cuda {

/// A call's parameters are a struct of them in order, which is the same in all its versions.
template <class Parameters>
const Parameters& parameters(const CUpti_CallbackData& data) {
  return *static_cast<const Parameters*>(data.functionParams);
}

// CUPTI's header for these includes GL/gl.h, which cannot stand beside the core profile's.
struct RegisterParameters {
  CUgraphicsResource* resource;
  GLuint name;
  GLenum target_or_flags;  ///< A buffer has no target.
  unsigned image_flags;
};
struct OldMapParameters {
  void* address;
  void* bytes;
  GLuint buffer;
};

inline std::uint64_t key_of(const void* handle) { return reinterpret_cast<std::uint64_t>(handle); }

}  // namespace interopbench::tracer::cuda
