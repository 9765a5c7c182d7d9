set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # The generator expression keeps multi-configuration generators from adding a folder.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endif()

if(MSVC)
  add_compile_options(/W4 /permissive- /utf-8 /Zc:preprocessor /bigobj $<$<BOOL:${INTEROPBENCH_WERROR}>:/WX>)
else()
  # The graphics APIs' structures are meant to be filled in part.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wconversion;-Wno-sign-conversion;-Wno-missing-field-initializers>"
    $<$<BOOL:${INTEROPBENCH_WERROR}>:-Werror>)
  # Clang 19 warns about what libstdc++ 12 calls within std::stable_sort.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endif()

set(INTEROPBENCH_OS posix)
if(WIN32)
  set(INTEROPBENCH_OS win32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()

if(INTEROPBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# interopbench_unite(TARGET...) compiles the C++ files of each folder as one, so that headers are read once a folder.
# Names that are local to a file must therefore differ within a folder.
function(interopbench_unite)
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${INTEROPBENCH_UNITY} UNITY_BUILD_MODE GROUP
      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    get_target_property(sources ${target} SOURCES)
    # The macros of the system's headers must not reach the other files.
    list(FILTER sources EXCLUDE REGEX "posix|win32")
    foreach(source IN LISTS sources)
      get_filename_component(folder "${source}" ABSOLUTE)
      get_filename_component(folder "${folder}" DIRECTORY)
      get_filename_component(folder "${folder}" NAME)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
    endforeach()
  endforeach()
endfunction()

# For code that is never timed, which full optimisation only makes slow to compile.
function(interopbench_untimed target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>:-O1>)
endfunction()

# interopbench_add_library(NAME SOURCE...) makes interopbench::NAME, one of the libraries that users link.
function(interopbench_add_library name)
  set(target interopbench_${name})
  add_library(${target} STATIC ${ARGN})
  interopbench_unite(${target})
  add_library(interopbench::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  install(TARGETS ${target} EXPORT interopbench)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()
