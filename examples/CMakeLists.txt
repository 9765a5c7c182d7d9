# A project of its own, built against the installed package:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(interopbench_examples LANGUAGES CXX)

find_package(interopbench 1.2 REQUIRED COMPONENTS gl gl_external vulkan)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(Vulkan REQUIRED)
find_package(glfw3 3.3 REQUIRED)

add_library(support STATIC support/example.cpp support/gl_renderer.cpp support/swapchain.cpp support/vulkan_renderer.cpp)
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC interopbench::gl interopbench::vulkan OpenGL::EGL Vulkan::Vulkan)

add_executable(staged_on_cpu staged_on_cpu.cpp)
target_link_libraries(staged_on_cpu PRIVATE support)

# The target that gets a file's kernels gives them, and their generated header, to those that link it.
add_library(invert STATIC)
target_link_libraries(invert PUBLIC support)
interopbench_add_kernels(invert invert invert.cu)
foreach(example gl_window vulkan_in_queue vulkan_swapchain)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE invert)
endforeach()
target_link_libraries(gl_window PRIVATE glfw)
target_link_libraries(vulkan_swapchain PRIVATE glfw)

if(interopbench_HAS_CUDA)
  add_executable(vulkan_capture)
  target_link_libraries(vulkan_capture PRIVATE support)
  interopbench_add_cuda(vulkan_capture vulkan_capture vulkan_capture.cu ARCHITECTURES 75 90)

  # These use CMake's own support for CUDA.
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "")
  set(CMAKE_CUDA_ARCHITECTURES 75 90 CACHE STRING "")
  foreach(flag IN LISTS INTEROPBENCH_NVCC_FLAGS)
    string(APPEND CMAKE_CUDA_FLAGS " \"${flag}\"")
  endforeach()
  enable_language(CUDA)
  foreach(example gl_register gl_external_ring vulkan_timeline)
    add_executable(${example} ${example}.cu)
    target_link_libraries(${example} PRIVATE support)
  endforeach()
  target_link_libraries(gl_external_ring PRIVATE interopbench::gl_external)
endif()
