# Also installed with the package, where the policies would otherwise be the user's.
cmake_policy(VERSION 3.22)

set(_interopbench_usual_architectures 75 80 90 100 120)
set(INTEROPBENCH_CUDA_ARCHITECTURES "${_interopbench_usual_architectures}" CACHE STRING
    "GPU architectures to compile kernels for; newer GPUs compile the oldest one's PTX at start")

# Sets INTEROPBENCH_NVCC_FLAGS to what nvcc needs on this system. CMake's own CUDA needs them in CMAKE_CUDA_FLAGS.
function(_interopbench_nvcc_flags)
  set(flags "")
  if(CMAKE_HOST_SYSTEM_NAME STREQUAL Linux)
    # nvcc would cut a path with a space or a comma apart, unless it is in a folder that -I names.
    set(flags "-I${CMAKE_CURRENT_FUNCTION_LIST_DIR}" -Xcompiler=-include,glibc_math.h)
  endif()
  set(INTEROPBENCH_NVCC_FLAGS "${flags}" PARENT_SCOPE)
endfunction()

# CMake knows nvcc's flag for C++20, which the headers need, only from 3.25.2.
function(_interopbench_pass_standard_to_nvcc target)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    target_compile_options(${target} INTERFACE "$<BUILD_INTERFACE:$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20>>")
  endif()
endfunction()

# interopbench_embed(TARGET NAME FILE) defines `std::span<const unsigned char> NAME()` in the namespace
# interopbench::embedded. A zero byte follows the span. An empty FILE gives an empty span.
function(interopbench_embed target name file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedFile.cmake")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DINPUT=${file}" "-DOUTPUT=${source}" -P "${script}"
    DEPENDS "${script}" ${file} VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# Writes <interopbench/embedded/NAME.hpp> into `header_folder`. It declares NAME_FORM() for each further argument.
function(_interopbench_declare name)
  set(declarations "")
  foreach(form IN LISTS ARGN)
    string(APPEND declarations "std::span<const unsigned char> ${name}_${form}();\n")
  endforeach()
  set(header_folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/include")
  set(header_folder "${header_folder}" PARENT_SCOPE)
  file(CONFIGURE OUTPUT "${header_folder}/interopbench/embedded/${name}.hpp"
    CONTENT "#pragma once\n#include <span>\nnamespace interopbench::embedded {\n${declarations}}\n")
endfunction()

# nvcc would otherwise take the first compiler on PATH, whatever the project is built with.
function(_interopbench_nvcc_command result)
  _interopbench_nvcc_flags()
  set(command "${INTEROPBENCH_NVCC}" ${INTEROPBENCH_NVCC_FLAGS})
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND command -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  elseif(NOT MINGW AND CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|MSVC)$")
    list(APPEND command -ccbin "${CMAKE_CXX_COMPILER}")
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

# Reads the arguments that both functions below take. Sets `stem`, the start of the outputs' paths; `oldest`, the
# architecture of the PTX; `gencode`, or `fatbin_flags` and `queue_architecture` where there may be several PTX; and
# `nvcc`, a command that depends on `inputs`.
macro(_interopbench_prepare_nvcc)
  cmake_parse_arguments(PARSE_ARGV 3 given "" "" "ARCHITECTURES;FLAGS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${CMAKE_CURRENT_FUNCTION} takes one file, then ARCHITECTURES and FLAGS, not: ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT given_ARCHITECTURES)
    set(given_ARCHITECTURES ${INTEROPBENCH_CUDA_ARCHITECTURES})
  endif()
  list(SORT given_ARCHITECTURES COMPARE NATURAL)
  list(GET given_ARCHITECTURES 0 oldest)
  set(gencode -gencode=arch=compute_${oldest},code=compute_${oldest})
  set(fatbin_flags ${gencode})
  set(queue_architecture ${oldest})
  foreach(architecture IN LISTS given_ARCHITECTURES)
    if(NOT architecture MATCHES "^[0-9]+[af]?$")
      message(FATAL_ERROR "'${architecture}' is no CUDA architecture: give numbers, such as 80 90")
    endif()
    list(APPEND gencode -gencode=arch=compute_${oldest},code=sm_${architecture})
    # The copy kernels are tuned with __grid_constant__, which PTX for older GPUs lacks.
    set(from ${oldest})
    if(oldest VERSION_LESS 75 AND NOT architecture VERSION_LESS 75)
      set(from 75)
      set(queue_architecture 75)
    endif()
    list(APPEND fatbin_flags -gencode=arch=compute_${from},code=sm_${architecture})
  endforeach()

  get_filename_component(source "${source}" ABSOLUTE)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  # Only file(GENERATE) sees the definitions that are for one language.
  get_property(language GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER language INCLUDE REGEX "^CUDA$")
  if(NOT language)
    set(language CXX)
  endif()
  set(definitions "${stem}.$<CONFIG>.definitions")
  file(GENERATE OUTPUT "${definitions}" CONTENT "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>"
       CONDITION "$<COMPILE_LANGUAGE:${language}>")
  # In a header, since nvcc would cut a -D at each comma in its value.
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteDefinitions.cmake")
  add_custom_command(OUTPUT "${stem}.definitions.h"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${definitions}" "-DOUTPUT=${stem}.definitions.h" -P "${script}"
    DEPENDS "${script}" "${definitions}" VERBATIM)
  # Such as NDEBUG, without which an assert keeps a kernel out of a Vulkan queue.
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    string(REGEX MATCHALL " [-/]D[A-Za-z0-9_=]+" found " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${upper}}")
    list(TRANSFORM found REPLACE "^ [-/](.*)$" "$<$<CONFIG:${config}>:-\\1>")
    list(PREPEND given_FLAGS ${found})
  endforeach()
  set(inputs "${source}" "${stem}.definitions.h")
  _interopbench_nvcc_command(nvcc)
  list(APPEND nvcc -std=c++20 -Wno-deprecated-gpu-targets
    "$<$<BOOL:${INTEROPBENCH_WERROR}>:-Werror=all-warnings>" --pre-include "${stem}.definitions.h"
    "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>" ${given_FLAGS} "${source}")
endmacro()

# interopbench_add_kernels(TARGET NAME FILE.cu [ARCHITECTURES NUMBER...] [FLAGS NVCC_FLAG...]) compiles the file's
# kernels with the target's include folders and definitions. It embeds them as NAME_fatbin(), for CUDA streams, and
# as NAME_ptx(), for Vulkan queues. Both are empty in a build without CUDA.
function(interopbench_add_kernels target name source)
  _interopbench_declare(${name} fatbin ptx)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${header_folder}>")
  if(NOT INTEROPBENCH_NVCC)
    interopbench_embed(${target} ${name}_fatbin "")
    interopbench_embed(${target} ${name}_ptx "")
    return()
  endif()

  _interopbench_prepare_nvcc()
  set(ptx_flags -arch=compute_${queue_architecture})
  foreach(form fatbin ptx)
    add_custom_command(OUTPUT "${stem}.${form}"
      COMMAND ${nvcc} --${form} ${${form}_flags} -MD -MF "${stem}.${form}.d" -o "${stem}.${form}"
      DEPENDS ${inputs} DEPFILE "${stem}.${form}.d" COMMAND_EXPAND_LISTS VERBATIM)
    interopbench_embed(${target} ${name}_${form} "${stem}.${form}")
  endforeach()
endfunction()

# interopbench_add_cuda(TARGET NAME FILE.cu [ARCHITECTURES NUMBER...] [FLAGS NVCC_FLAG...]) compiles an ordinary CUDA
# file, with its host code, into the target, and embeds its PTX as NAME_ptx() for a Capture.
function(interopbench_add_cuda target name source)
  if(NOT INTEROPBENCH_NVCC OR MINGW)
    message(FATAL_ERROR "interopbench_add_cuda needs the CUDA toolkit, and a compiler that nvcc can use (not MinGW)")
  endif()
  _interopbench_declare(${name} ptx)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${header_folder}>")
  _interopbench_prepare_nvcc()
  set(host_flags -Xcompiler=-fPIC)
  if(MSVC)
    set(host_flags "-Xcompiler=/MD$<$<CONFIG:Debug>:d>")
  endif()
  # Static kernels of several files can share a name. A Capture finds a kernel's file by this variable beside it.
  string(MD5 file_id "${stem}")
  file(CONFIGURE OUTPUT "${stem}.marker.h"
    CONTENT "#ifdef __CUDACC__\nextern \"C\" {\n__device__ char interopbench_file_${file_id};\n}\n#endif\n")
  # The PTX is kept from the same compilation: in another, CUB's and static kernels have other names.
  get_filename_component(base "${source}" NAME_WLE)
  set(object "${stem}${CMAKE_CXX_OUTPUT_EXTENSION}")
  file(MAKE_DIRECTORY "${stem}.keep")
  add_custom_command(OUTPUT "${object}" "${stem}.keep/${base}.ptx"
    COMMAND ${nvcc} --compile ${gencode} ${host_flags} "$<$<NOT:$<CONFIG:Debug>>:-O2>" --keep --keep-dir "${stem}.keep"
            --pre-include "${stem}.marker.h"
            -MD -MF "${object}.d" -o "${object}"
    DEPENDS ${inputs} DEPFILE "${object}.d" COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${object}")
  interopbench_embed(${target} ${name}_ptx "${stem}.keep/${base}.ptx")
endfunction()
