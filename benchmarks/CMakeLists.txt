# Programs that show the speed targets as ratios within one run. They need an NVIDIA GPU, and are not tests.
if(NOT INTEROPBENCH_HAS_CUDA OR WIN32)
  return()
endif()

add_executable(interopbench_copy_kernels copy_kernels.cpp)
target_link_libraries(interopbench_copy_kernels PRIVATE interopbench_measure)

if(INTEROPBENCH_VULKAN)
  add_executable(interopbench_captured_frame captured_frame.cpp)
  target_link_libraries(interopbench_captured_frame PRIVATE interopbench_measure interopbench_vulkan_passes)
  interopbench_add_cuda(interopbench_captured_frame captured_kernels captured_kernels.cu ARCHITECTURES 75)
endif()

if(INTEROPBENCH_GL)
  add_executable(interopbench_hand_off_calls hand_off_calls.cpp)
  target_link_libraries(interopbench_hand_off_calls PRIVATE interopbench_measure interopbench_gl_passes)
endif()
