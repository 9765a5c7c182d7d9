# A project of its own, built against the installed package:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(interopbench_examples LANGUAGES CXX)

find_package(interopbench 1.0 REQUIRED COMPONENTS gl gl_external vulkan)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(Vulkan REQUIRED)

add_library(support STATIC support/example.cpp support/gl_renderer.cpp support/vulkan_renderer.cpp)
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC interopbench::gl interopbench::vulkan OpenGL::EGL Vulkan::Vulkan)

add_executable(staged_on_cpu staged_on_cpu.cpp)
target_link_libraries(staged_on_cpu PRIVATE support)

add_executable(vulkan_in_queue vulkan_in_queue.cpp)
target_link_libraries(vulkan_in_queue PRIVATE support)
interopbench_add_kernels(vulkan_in_queue invert invert.cu)

# Only kernels launched with <<<>>> need CUDA as a language.
if(interopbench_HAS_CUDA)
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "")
  set(CMAKE_CUDA_ARCHITECTURES 75 90 CACHE STRING "")
  enable_language(CUDA)
  foreach(example gl_register gl_external_ring vulkan_timeline)
    add_executable(${example} ${example}.cu)
    target_link_libraries(${example} PRIVATE support)
    # CMake knows nvcc's flag for C++20 only from 3.25.2.
    target_compile_options(${example} PRIVATE -std=c++20)
  endforeach()
  target_link_libraries(gl_external_ring PRIVATE interopbench::gl_external)
endif()
