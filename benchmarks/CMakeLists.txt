# Programs that show the speed targets as ratios within one run. They need an NVIDIA GPU, and are not tests.
if(NOT INTEROPBENCH_HAS_CUDA OR WIN32)
  return()
endif()

add_executable(interopbench_copy_kernels copy_kernels.cpp)
target_link_libraries(interopbench_copy_kernels PRIVATE interopbench_measure)

if(INTEROPBENCH_GL AND INTEROPBENCH_VULKAN)
  add_executable(interopbench_raw_frame raw_comparison.cpp raw_frame.cpp raw_gl.cpp raw_vulkan.cpp)
  add_executable(interopbench_planted_delay planted_delay.cpp)
  foreach(benchmark raw_frame planted_delay)
    target_link_libraries(interopbench_${benchmark} PRIVATE interopbench_gl_passes interopbench_vulkan_passes)
  endforeach()

  add_executable(interopbench_watched watched/gl.cpp watched/program.cpp watched/vulkan.cpp)
  interopbench_unite(interopbench_watched)
  target_include_directories(interopbench_watched PRIVATE .)
  target_link_libraries(interopbench_watched PRIVATE interopbench_gl_passes interopbench_vulkan_passes)
  interopbench_add_cuda(interopbench_watched watched_kernels watched/kernels.cu ARCHITECTURES 75)
endif()

if(INTEROPBENCH_VULKAN)
  add_executable(interopbench_captured_frame captured_frame.cpp)
  target_link_libraries(interopbench_captured_frame PRIVATE interopbench_vulkan_passes)
  interopbench_add_cuda(interopbench_captured_frame captured_kernels captured_kernels.cu ARCHITECTURES 75)
endif()
