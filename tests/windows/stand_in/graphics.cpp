// Registration, map and unmap.

#include <algorithm>
#include <set>
#include <span>

#include "d3d11/interop/cuda_interop.hpp"
#include "windows/stand_in/mirror.hpp"

using namespace interopbench::stand_in;

namespace {

struct Registration {
  Mirror mirror;
  unsigned array_flags = 0;
  unsigned map_flags = cudaGraphicsMapFlagsNone;
  unsigned maps = 0;
  bool mapped = false;
  std::vector<cudaArray_t> subresources = {};
  /// Kept, so that the new memory cannot have the old address.
  std::vector<std::shared_ptr<Array>> previous = {};
  /// What a read-only map began with.
  std::vector<std::vector<std::byte>> promised = {};
};

Table<cudaGraphicsResource_t, Registration> registrations;

void drop_subresources(Registration& registration) {
  registration.previous.clear();
  for (cudaArray_t handle : registration.subresources) {
    registration.previous.push_back(arrays().at(handle));
    arrays().remove(handle);
  }
  registration.subresources.clear();
}

void map(Registration& registration) {
  Mirror& mirror = registration.mirror;
  const unsigned count = mirror.levels() * mirror.layers();
  // The memory moves at every other map, so that a caller's cache meets both cases.
  if (registration.maps++ % 2 == 0) {
    drop_subresources(registration);
    for (unsigned i = 0; i < count; ++i) {
      registration.subresources.push_back(add_array(mirror.make_array(i, registration.array_flags)));
    }
  }
  registration.promised.clear();
  for (unsigned i = 0; i < count; ++i) {
    Array& array = *arrays().at(registration.subresources[i]);
    array.mapped = true;
    if (registration.map_flags != cudaGraphicsMapFlagsWriteDiscard) mirror.read(i, array);
    if (registration.map_flags == cudaGraphicsMapFlagsReadOnly) registration.promised.push_back(array.texels);
  }
  registration.mapped = true;
}

void unmap(Registration& registration) {
  registration.mapped = false;
  for (unsigned i = 0; i < registration.subresources.size(); ++i) {
    Array& array = *arrays().at(registration.subresources[i]);
    array.mapped = false;
    if (registration.map_flags == cudaGraphicsMapFlagsReadOnly) {
      require(array.texels == registration.promised[i],
              "a resource was written while it was mapped read-only");
    } else {
      registration.mirror.write(i, array);
    }
    std::fill(array.texels.begin(), array.texels.end(), poison);
  }
}

/// Checks them all before any is changed.
std::span<cudaGraphicsResource_t> require_all(int count, cudaGraphicsResource_t* resources,
                                              cudaStream_t stream, bool mapped) {
  require_stream(stream);
  require(count > 0, "the list of resources is empty");
  const std::span list(resources, static_cast<std::size_t>(count));
  require(std::set(list.begin(), list.end()).size() == list.size(), "a resource is listed twice",
          cudaErrorInvalidResourceHandle);
  for (cudaGraphicsResource_t resource : list) {
    require(registrations.at(resource).mapped == mapped, "a resource was mapped or unmapped twice",
            cudaErrorUnknown);
  }
  return list;
}

Registration& require_mapped(cudaGraphicsResource_t resource, bool as_buffer) {
  Registration& registration = registrations.at(resource);
  require(registration.mapped, "the resource is not mapped", cudaErrorUnknown);
  require(registration.mirror.is_buffer() == as_buffer, "buffers give pointers and textures give arrays",
          cudaErrorUnknown);
  return registration;
}

}  // namespace

STAND_IN cudaGraphicsD3D11RegisterResource(cudaGraphicsResource** registered, ID3D11Resource* resource,
                                           unsigned flags) {
  return call(__func__, [&] {
    require(resource != nullptr, "the resource is null");
    for (const auto& [handle, other] : registrations.all()) {
      require(other.mirror.resource() != resource, "a resource was registered twice",
              cudaErrorInvalidResourceHandle);
    }
    Mirror mirror(resource);
    const unsigned allowed = mirror.is_buffer() ? 0
                                                : cudaGraphicsRegisterFlagsSurfaceLoadStore |
                                                      cudaGraphicsRegisterFlagsTextureGather;
    require((flags & ~allowed) == 0, "Direct3D does not take these flags at registration");
    const bool writable = (flags & cudaGraphicsRegisterFlagsSurfaceLoadStore) != 0;
    *registered = registrations.add({std::move(mirror), writable ? cudaArraySurfaceLoadStore : 0U});
  });
}

STAND_IN cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  return destroy([&] {
    drop_subresources(registrations.at(resource));
    registrations.remove(resource);
  });
}

STAND_IN cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
  return call(__func__, [&] {
    Registration& registration = registrations.at(resource);
    require(!registration.mapped, "map flags were set while mapped", cudaErrorUnknown);
    require(flags <= cudaGraphicsMapFlagsWriteDiscard, "these are not map flags");
    registration.map_flags = flags;
  });
}

STAND_IN cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
  return call(__func__, [&] {
    for (cudaGraphicsResource_t resource : require_all(count, resources, stream, false))
      map(registrations.at(resource));
  });
}

STAND_IN cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
  return call(__func__, [&] {
    for (cudaGraphicsResource_t resource : require_all(count, resources, stream, true))
      unmap(registrations.at(resource));
  });
}

STAND_IN cudaGraphicsResourceGetMappedPointer(void** pointer, std::size_t* bytes,
                                              cudaGraphicsResource_t resource) {
  return call(__func__, [&] {
    Array& memory = usable_array(require_mapped(resource, true).subresources.front());
    *pointer = memory.texels.data();
    *bytes = memory.texels.size();
  });
}

STAND_IN cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource,
                                               unsigned layer, unsigned level) {
  return call(__func__, [&] {
    const Registration& registration = require_mapped(resource, false);
    const Mirror& mirror = registration.mirror;
    require(layer < mirror.layers() && level < mirror.levels(), "the resource has no such layer or level");
    *array = registration.subresources[D3D11CalcSubresource(level, layer, mirror.levels())];
  });
}
