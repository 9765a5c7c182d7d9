set(interop_sources interop/errors.cpp interop/formats.cpp interop/resource.cpp interop/staged.cpp)
if(WIN32)
  interopbench_add_library(d3d11 ${interop_sources} interop/register${INTEROPBENCH_CUDA_VARIANT}.cpp)
  target_include_directories(interopbench_d3d11 PRIVATE ..)
  target_link_libraries(interopbench_d3d11 PUBLIC interopbench::core)
  set(runtime passes/runtime_win32.cpp)
  set(runtime_libraries d3d11 d3dcompiler dxgi)
else()
  add_subdirectory(dxvk)
  set(runtime dxvk/runtime.cpp)
endif()

find_path(INTEROPBENCH_DIRECTX_INCLUDE directx/dxgiformat.h)
if(INTEROPBENCH_DIRECTX_INCLUDE)
  target_include_directories(interopbench_d3d11 SYSTEM PUBLIC $<BUILD_INTERFACE:${INTEROPBENCH_DIRECTX_INCLUDE}>)
elseif(INTEROPBENCH_PROGRAMS)
  message(FATAL_ERROR "DirectX-Headers is missing: install directx-headers-dev, or vcpkg's directx-headers")
endif()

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
  passes/timestamps.cpp
  ${runtime})
foreach(name check common download draw fullscreen load points render)
  interopbench_embed(interopbench_d3d11_passes ${name}_hlsl "${CMAKE_CURRENT_SOURCE_DIR}/hlsl/${name}.hlsl")
endforeach()
target_link_libraries(interopbench_d3d11_passes PUBLIC interopbench_d3d11 interopbench_window ${runtime_libraries})
interopbench_unite(interopbench_d3d11_passes)

add_executable(interopbench-d3d11 main.cpp)
target_link_libraries(interopbench-d3d11 PRIVATE interopbench_cli interopbench_d3d11_passes)
install(TARGETS interopbench-d3d11)
if(NOT WIN32)
  install(TARGETS interopbench_dxvk_hook LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/interopbench")
  file(RELATIVE_PATH to_libraries "/${CMAKE_INSTALL_BINDIR}" "/${CMAKE_INSTALL_LIBDIR}")
  set_target_properties(interopbench-d3d11 PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}/interopbench")
endif()
