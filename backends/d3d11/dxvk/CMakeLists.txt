# Direct3D 11 on Linux, for the programs alone. `interop_sources` is the parent folder's.
add_library(interopbench_dxvk_hook SHARED hook.cpp)
# In a folder of its own, where no other program takes it for the loader.
set_target_properties(interopbench_dxvk_hook PROPERTIES OUTPUT_NAME vulkan CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/hook")
target_include_directories(interopbench_dxvk_hook PRIVATE ../..
  $<TARGET_PROPERTY:interopbench_vulkan,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(interopbench_dxvk_hook PRIVATE ${CMAKE_DL_LIBS})

list(TRANSFORM interop_sources PREPEND ../)
add_library(interopbench_d3d11 STATIC ${interop_sources} device.cpp)
target_include_directories(interopbench_d3d11 PUBLIC ../include ../..)
target_include_directories(interopbench_d3d11 SYSTEM PUBLIC include)
target_link_libraries(interopbench_d3d11 PUBLIC interopbench::vulkan interopbench_dxvk_native interopbench_dxvk_hook)
interopbench_unite(interopbench_d3d11)
