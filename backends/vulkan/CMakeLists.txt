find_path(INTEROPBENCH_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

interopbench_add_library(vulkan
  interop/async_compute.cpp
  interop/command_buffers.cpp
  interop/errors.cpp
  interop/export_${INTEROPBENCH_OS}.cpp
  interop/external.cpp
  interop/formats.cpp
  interop/gpu.cpp
  interop/images.cpp
  interop/in_queue.cpp
  interop/ordering.cpp
  interop/owned.cpp
  interop/queue_device.cpp
  interop/queue_storage.cpp
  interop/recording.cpp
  interop/resource.cpp
  interop/routes.cpp
  interop/semaphore.cpp
  interop/staged.cpp
  interop/submits.cpp)
target_include_directories(interopbench_vulkan PRIVATE ..)
target_include_directories(interopbench_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${INTEROPBENCH_VULKAN_INCLUDE}>)
target_link_libraries(interopbench_vulkan PUBLIC interopbench::core)

if(NOT INTEROPBENCH_PROGRAMS)
  return()
endif()

# volk comes as source. Its globals have the names of Vulkan's functions, so they stay hidden from drivers.
find_path(INTEROPBENCH_VOLK_INCLUDE volk.c HINTS "${INTEROPBENCH_VULKAN_INCLUDE}" PATH_SUFFIXES volk REQUIRED)
add_library(interopbench_volk STATIC "${INTEROPBENCH_VOLK_INCLUDE}/volk.c")
set_target_properties(interopbench_volk PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(interopbench_volk SYSTEM PUBLIC "${INTEROPBENCH_VOLK_INCLUDE}" "${INTEROPBENCH_VULKAN_INCLUDE}")
target_compile_definitions(interopbench_volk PUBLIC VK_NO_PROTOTYPES)
target_link_libraries(interopbench_volk PUBLIC ${CMAKE_DL_LIBS})

add_library(interopbench_vulkan_passes STATIC
  passes/backend.cpp
  passes/graphics.cpp
  passes/graphics_resource.cpp
  passes/pipelines.cpp
  passes/session.cpp
  passes/swapchain.cpp
  passes/timestamps.cpp)
target_link_libraries(interopbench_vulkan_passes PUBLIC interopbench::vulkan interopbench_volk interopbench_glsl interopbench_window)
interopbench_unite(interopbench_vulkan_passes)

add_executable(interopbench-vulkan main.cpp)
target_link_libraries(interopbench-vulkan PRIVATE interopbench_cli interopbench_vulkan_passes)
install(TARGETS interopbench-vulkan)
