add_library(interopbench_glsl STATIC shaders.cpp)
target_include_directories(interopbench_glsl PUBLIC ..)
target_link_libraries(interopbench_glsl PUBLIC interopbench_graphics)

# Each file with the number of its last variant.
set(shaders check.comp:3 fullscreen.vert:0 points.vert:0 render.frag:2 draw.frag:3 load.frag:0)

foreach(entry common.glsl ${shaders})
  string(REGEX REPLACE ":.*" "" file ${entry})
  string(MAKE_C_IDENTIFIER ${file} name)
  interopbench_embed(interopbench_glsl ${name} "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
endforeach()
interopbench_unite(interopbench_glsl)

if(NOT INTEROPBENCH_VULKAN)
  return()
endif()

# Every variant is compiled to SPIR-V and embedded, and spirv_of is written to find them.
find_program(INTEROPBENCH_GLSLANG NAMES glslangValidator glslang PATH_SUFFIXES glslang REQUIRED)
set(outputs "")
foreach(entry IN LISTS shaders)
  string(REGEX MATCH "(.*):(.*)" _ ${entry})
  set(file ${CMAKE_MATCH_1})
  set(last_variant ${CMAKE_MATCH_2})
  string(MAKE_C_IDENTIFIER ${file} id)
  set(whole "${CMAKE_CURRENT_BINARY_DIR}/whole_${file}")
  file(CONFIGURE OUTPUT "${whole}" CONTENT "#version 450
#extension GL_GOOGLE_include_directive : require
#include \"common.glsl\"
#include \"${file}\"
" @ONLY)
  foreach(variant RANGE ${last_variant})
    foreach(integer 0 1 2)
      set(output "${CMAKE_CURRENT_BINARY_DIR}/${id}_${variant}_${integer}.inc")
      add_custom_command(OUTPUT "${output}"
        COMMAND "${INTEROPBENCH_GLSLANG}" --quiet -V -x "-I${CMAKE_CURRENT_SOURCE_DIR}"
                -DVARIANT=${variant} -DINTEGER=${integer} -o "${output}" "${whole}"
        DEPENDS "${whole}" common.glsl ${file} VERBATIM)
      list(APPEND outputs "${output}")
      string(APPEND lookups "  if (shader == Shader{File::${id}, ${variant}, harness::Texels{${integer}}}) {
    static const std::uint32_t words[] = {
#include \"${output}\"
    };
    return words;
  }
")
    endforeach()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT spirv.cpp CONTENT "#include \"glsl/shaders.hpp\"
std::span<const std::uint32_t> interopbench::glsl::spirv_of(Shader shader) {
${lookups}  return {};
}
" @ONLY)
target_sources(interopbench_glsl PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/spirv.cpp" ${outputs})
