#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

/// What each of CUDA's functions means to the tracer.
namespace interopbench::tracer::cuda {

// clang-format off
enum class Role : std::uint8_t {
  none, only_failures, launch, wait, poll, unseen_sharing,
  copy, copy_linear, copy_2d, copy_3d,
  register_image, register_buffer, register_old, unregister, unregister_old, register_egl, set_flags,
  map, unmap, map_old, unmap_old, get_array, get_pointer,
  import_memory, import_semaphore, destroy_import, map_import_array, map_import_buffer,
  wait_semaphores, signal_semaphores,
};
// clang-format on

/// By name, since a function has a number for each of its versions. The first prefix that matches counts.
[[nodiscard]] inline Role role_named(std::string_view function) {
  static constexpr auto rules = std::to_array<std::pair<std::string_view, Role>>({
      {"cuGraphicsGLRegisterImage", Role::register_image},
      {"cuGraphicsGLRegisterBuffer", Role::register_buffer},
      {"cuGraphicsEGLRegisterImage", Role::register_egl},
      {"cuGraphicsUnregisterResource", Role::unregister},
      {"cuGraphicsResourceSetMapFlags", Role::set_flags},
      {"cuGraphicsMapResources", Role::map},
      {"cuGraphicsUnmapResources", Role::unmap},
      {"cuGraphicsSubResourceGetMappedArray", Role::get_array},
      {"cuGraphicsResourceGetMappedMipmappedArray", Role::get_array},
      {"cuGraphicsResourceGetMappedPointer", Role::get_pointer},
      {"cuMipmappedArrayGetLevel", Role::get_array},
      {"cuGLRegisterBufferObject", Role::register_old},
      {"cuGLUnregisterBufferObject", Role::unregister_old},
      {"cuGLMapBufferObject", Role::map_old},
      {"cuGLUnmapBufferObject", Role::unmap_old},
      {"cuImportExternalMemory", Role::import_memory},
      {"cuImportExternalSemaphore", Role::import_semaphore},
      {"cuExternalMemoryGetMappedMipmappedArray", Role::map_import_array},
      {"cuExternalMemoryGetMappedBuffer", Role::map_import_buffer},
      {"cuDestroyExternal", Role::destroy_import},
      {"cuWaitExternalSemaphores", Role::wait_semaphores},
      {"cuSignalExternalSemaphores", Role::signal_semaphores},
      {"cuEGLStream", Role::unseen_sharing},
      {"cuMemExportToShareableHandle", Role::unseen_sharing},
      {"cuMemImportFromShareableHandle", Role::unseen_sharing},
      {"cuGraphAddExternalSemaphores", Role::unseen_sharing},
      {"cuLaunchHostFunc", Role::none},
      {"cuLaunch", Role::launch},
      {"cuGraphLaunch", Role::launch},
      {"cuMemset", Role::launch},
      {"cuMemcpy2D_v2", Role::copy_2d},
      {"cuMemcpy2DAsync_v2", Role::copy_2d},
      {"cuMemcpy2DUnaligned_v2", Role::copy_2d},
      {"cuMemcpy3D_v2", Role::copy_3d},
      {"cuMemcpy3DAsync_v2", Role::copy_3d},
      {"cuMemcpyAsync", Role::copy_linear},
      {"cuMemcpyDtoD", Role::copy_linear},
      {"cuMemcpyDtoH", Role::copy_linear},
      {"cuMemcpyHtoD", Role::copy_linear},
      {"cuMemcpy", Role::copy},
      {"cuStreamSynchronize", Role::wait},
      {"cuCtxSynchronize", Role::wait},
      {"cuEventSynchronize", Role::wait},
      {"cuStreamQuery", Role::poll},
      {"cuEventQuery", Role::poll},
      {"cuGraphics", Role::only_failures},
      {"cuGL", Role::only_failures},
      {"cuSurfObjectCreate", Role::only_failures},
      {"cuTexObjectCreate", Role::only_failures},
      // The runtime refuses some calls before the driver sees them, and its names are those in the user's
      // code.
      {"cudaGraphics", Role::only_failures},
      {"cudaGL", Role::only_failures},
      {"cudaImportExternal", Role::only_failures},
      {"cudaExternalMemory", Role::only_failures},
      {"cudaWaitExternal", Role::only_failures},
      {"cudaSignalExternal", Role::only_failures},
      {"cudaCreateSurfaceObject", Role::only_failures},
      {"cudaCreateTextureObject", Role::only_failures},
      {"cudaMemcpy2DToArray", Role::only_failures},
      {"cudaMemcpy2DFromArray", Role::only_failures},
      {"cudaMemcpyToArray", Role::only_failures},
      {"cudaMemcpyFromArray", Role::only_failures},
      {"cudaMemcpy3D", Role::only_failures},
  });
  const auto* rule = std::find_if(rules.begin(), rules.end(),
                                  [function](const auto& row) { return function.starts_with(row.first); });
  return rule == rules.end() ? Role::none : rule->second;
}

}  // namespace interopbench::tracer::cuda
