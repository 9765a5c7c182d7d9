# The library that `interopbench watch` puts into a program. It is at ../lib/interopbench from the programs, both
# in the build and when installed.
find_path(INTEROPBENCH_GL_INCLUDE GL/glcorearb.h)
find_path(INTEROPBENCH_VULKAN_LAYER_INCLUDE vulkan/vk_layer.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
if(INTEROPBENCH_HAS_CUDA)
  find_path(INTEROPBENCH_CUPTI_INCLUDE cupti.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")
endif()
if(NOT INTEROPBENCH_HAS_CUDA OR NOT INTEROPBENCH_CUPTI_INCLUDE OR NOT INTEROPBENCH_GL_INCLUDE
   OR NOT INTEROPBENCH_VULKAN_LAYER_INCLUDE)
  message(STATUS "interopbench: `watch` has no tracer, which needs the headers of CUPTI, OpenGL and Vulkan")
  return()
endif()
find_path(INTEROPBENCH_CUPTI_FOLDER libcupti.so.${CUDAToolkit_VERSION_MAJOR}
  HINTS "${CUDAToolkit_LIBRARY_DIR}" "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/lib64")

add_library(interopbench_tracer MODULE
  cuda/calls.cpp
  cuda/failures.cpp
  cuda/injection.cpp
  cuda/work.cpp
  gl/context.cpp
  gl/hooks.cpp
  gl/interposing.cpp
  gl/stamps.cpp
  recorder.cpp
  thread_calls.cpp
  vulkan/layer.cpp
  vulkan/queue_stamps.cpp)
# It defines functions that OpenGL's header declares otherwise.
set_source_files_properties(gl/interposing.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
interopbench_unite(interopbench_tracer)
set(folder "${PROJECT_BINARY_DIR}/lib/interopbench")
set_target_properties(interopbench_tracer PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>"
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_include_directories(interopbench_tracer PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(interopbench_tracer SYSTEM PRIVATE "${INTEROPBENCH_CUPTI_INCLUDE}"
  ${CUDAToolkit_INCLUDE_DIRS} "${INTEROPBENCH_GL_INCLUDE}" "${INTEROPBENCH_VULKAN_LAYER_INCLUDE}")
target_compile_definitions(interopbench_tracer PRIVATE "INTEROPBENCH_CUPTI_FOLDER=\"${INTEROPBENCH_CUPTI_FOLDER}\"")
# Our dlsym needs its tail call in every build type, and a sanitizer's runtime is not in the watched program.
target_compile_options(interopbench_tracer PRIVATE -O2 -fno-sanitize=all)
# The program may bring a C++ library of its own, which ours must neither replace nor depend on.
target_link_options(interopbench_tracer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
  LINKER:--gc-sections LINKER:-z,nodelete LINKER:-z,defs "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(interopbench_tracer PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
configure_file(vulkan/layer.json "${folder}/layer.json" COPYONLY)

set(destination "${CMAKE_INSTALL_BINDIR}/../lib/interopbench")
cmake_path(NORMAL_PATH destination)
install(TARGETS interopbench_tracer DESTINATION "${destination}")
install(FILES vulkan/layer.json DESTINATION "${destination}")
