# What the measuring programs need and the libraries do not.
find_package(Threads REQUIRED)
if(INTEROPBENCH_TESTS)
  include(GoogleTest)
endif()

if(MINGW AND CMAKE_CROSSCOMPILING)
  include("${CMAKE_CURRENT_LIST_DIR}/MingwDependencies.cmake")
endif()
# Its CMake target has changed its name between versions.
find_path(INTEROPBENCH_UTFCPP_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
if(MINGW AND CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
if(INTEROPBENCH_TESTS)
  find_package(GTest REQUIRED)
  # The property tests hold nothing that depends on the platform, so Windows may do without them.
  if(WIN32)
    find_package(rapidcheck QUIET)
  else()
    find_package(rapidcheck REQUIRED)
  endif()
endif()
