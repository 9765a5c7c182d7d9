interopbench_add_library(d3d11
  interop/errors.cpp
  interop/formats.cpp
  interop/resource.cpp
  interop/register${INTEROPBENCH_CUDA_VARIANT}.cpp
  interop/staged.cpp)
target_include_directories(interopbench_d3d11 PRIVATE ..)
target_link_libraries(interopbench_d3d11 PUBLIC interopbench::core)

if(NOT INTEROPBENCH_PROGRAMS)
  return()
endif()

add_library(interopbench_d3d11_passes STATIC
  passes/backend.cpp
  passes/checker.cpp
  passes/graphics.cpp
  passes/graphics_resource.cpp
  passes/pipelines.cpp
  passes/shaders.cpp
  passes/swapchain.cpp
  passes/timestamps.cpp)
foreach(name check common download draw fullscreen load points render)
  interopbench_embed(interopbench_d3d11_passes ${name}_hlsl "${CMAKE_CURRENT_SOURCE_DIR}/hlsl/${name}.hlsl")
endforeach()
target_link_libraries(interopbench_d3d11_passes PUBLIC interopbench::d3d11 interopbench_window d3d11 d3dcompiler dxgi)
interopbench_unite(interopbench_d3d11_passes)

add_executable(interopbench-d3d11 main.cpp)
target_link_libraries(interopbench-d3d11 PRIVATE interopbench_app interopbench_d3d11_passes)
install(TARGETS interopbench-d3d11)
