# Makes the target interopbench_dxvk_native where scripts/fetch-dxvk has put DXVK. One that the system has is never
# used: the route reaches into DXVK, so nobody should get it without asking.
set(INTEROPBENCH_DXVK_ROOT "${PROJECT_BINARY_DIR}/dxvk" CACHE PATH "Where scripts/fetch-dxvk has put DXVK")

function(_interopbench_find_dxvk)
  set(headers "${INTEROPBENCH_DXVK_ROOT}/usr/include")
  set(libraries "${INTEROPBENCH_DXVK_ROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
  if(NOT EXISTS "${INTEROPBENCH_DXVK_ROOT}/packages")
    message(STATUS "interopbench: no Direct3D 11; scripts/fetch-dxvk gets DXVK for it")
    return()
  endif()
  file(STRINGS "${libraries}/pkgconfig/dxvk-d3d11.pc" version REGEX "^Version: ")
  string(REPLACE "Version: " "" version "${version}")

  add_library(interopbench_dxvk_native INTERFACE)
  target_include_directories(interopbench_dxvk_native SYSTEM INTERFACE "${headers}/dxvk" "${headers}/vkd3d")
  target_compile_definitions(interopbench_dxvk_native INTERFACE "INTEROPBENCH_DXVK_VERSION=\"${version}\"")
  foreach(name dxvk_d3d11 dxvk_dxgi vkd3d-shader)
    target_link_libraries(interopbench_dxvk_native INTERFACE "${libraries}/lib${name}.so")
  endforeach()
  # The libraries need the C library that came with them, and so its loader. An RPATH, unlike a RUNPATH, also serves
  # what DXVK loads, and comes before a Vulkan SDK's libvulkan.so.
  file(GLOB loader "${libraries}/ld-linux-*.so.*")
  target_link_options(interopbench_dxvk_native INTERFACE LINKER:--disable-new-dtags "LINKER:--dynamic-linker=${loader}"
    "LINKER:-rpath=${libraries}:${libraries}/pulseaudio" LINKER:--allow-shlib-undefined)
endfunction()
_interopbench_find_dxvk()
