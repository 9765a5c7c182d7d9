find_path(INTEROPBENCH_GL_INCLUDE GL/glcorearb.h REQUIRED)
set(private_includes PRIVATE .. "${INTEROPBENCH_GL_INCLUDE}")

interopbench_add_library(gl
  interop/api.cpp
  interop/formats.cpp
  interop/resource.cpp
  interop/register${INTEROPBENCH_CUDA_VARIANT}.cpp
  interop/staged.cpp)
target_include_directories(interopbench_gl ${private_includes})
target_link_libraries(interopbench_gl PUBLIC interopbench::core)

if(INTEROPBENCH_VULKAN)
  interopbench_add_library(gl_external interop/external.cpp interop/external_api.cpp)
  target_include_directories(interopbench_gl_external ${private_includes})
  target_link_libraries(interopbench_gl_external PUBLIC interopbench::gl interopbench::vulkan)
endif()

if(NOT INTEROPBENCH_PROGRAMS)
  return()
endif()

# The first Python on PATH is often not the one that has the system's packages.
foreach(python IN ITEMS "${INTEROPBENCH_PYTHON}" "${Python_EXECUTABLE}" python3 python py /usr/bin/python3)
  execute_process(COMMAND "${python}" -c "import glad.generator, jinja2" RESULT_VARIABLE glad_missing OUTPUT_QUIET ERROR_QUIET)
  if(glad_missing EQUAL 0)
    set(glad_python "${python}")
    break()
  endif()
endforeach()
if(NOT glad_python)
  message(FATAL_ERROR "glad 2 is missing: install python3-glad, or run `pip install glad2`")
endif()
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
add_custom_command(OUTPUT "${glad}/src/gl.c" "${glad}/include/glad/gl.h"
  COMMAND "${glad_python}" -m glad --quiet --reproducible --api gl:core=4.5 --extensions GL_EXT_memory_object
          --out-path "${glad}" c
  VERBATIM)
add_library(interopbench_glad STATIC "${glad}/src/gl.c")
target_include_directories(interopbench_glad SYSTEM PUBLIC "${glad}/include")

add_library(interopbench_gl_passes STATIC
  passes/backend.cpp
  passes/context_$<IF:$<PLATFORM_ID:Windows>,win32,egl>.cpp
  passes/$<IF:$<BOOL:${INTEROPBENCH_VULKAN}>,external_route,external_route_absent>.cpp
  passes/graphics.cpp
  passes/graphics_resource.cpp
  passes/pipelines.cpp)
target_link_libraries(interopbench_gl_passes PUBLIC interopbench::gl interopbench_glad interopbench_glsl interopbench_window
  PRIVATE nlohmann_json::nlohmann_json)
if(INTEROPBENCH_VULKAN)
  target_link_libraries(interopbench_gl_passes PUBLIC interopbench::gl_external interopbench_volk)
endif()
interopbench_unite(interopbench_gl_passes)

add_executable(interopbench-gl main.cpp)
target_link_libraries(interopbench-gl PRIVATE interopbench_cli interopbench_gl_passes)
install(TARGETS interopbench-gl)
