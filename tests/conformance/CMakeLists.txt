add_library(interopbench_conformance OBJECT
  ahead_test.cpp
  checker_test.cpp
  conformance.cpp
  conversions_test.cpp
  kernels_test.cpp
  misuse_test.cpp
  real_frames_test.cpp
  replay_test.cpp
  workloads_test.cpp)
target_include_directories(interopbench_conformance PUBLIC ..)
target_link_libraries(interopbench_conformance PUBLIC interopbench_cases GTest::gtest_main)
target_compile_options(interopbench_conformance PUBLIC $<$<CXX_COMPILER_ID:GNU,Clang>:-O0 -Wno-dangling-else>)
if(NOT WIN32)
  target_sources(interopbench_conformance PRIVATE endurance_test.cpp)
  target_link_options(interopbench_conformance PUBLIC LINKER:--wrap=close,--wrap=_Znwm)
endif()
if(INTEROPBENCH_SANITIZE)
  target_sources(interopbench_conformance PRIVATE leak_checking.cpp)
endif()
interopbench_unite(interopbench_conformance)

foreach(backend gl vulkan)
  if(NOT TARGET interopbench_${backend}_passes)
    continue()
  endif()
  add_executable(interopbench_conformance_${backend} ${backend}.cpp)
  target_link_libraries(interopbench_conformance_${backend} PRIVATE interopbench_conformance interopbench_${backend}_passes)
  # Wine has no OpenGL or Vulkan device of its own to test.
  if(NOT CMAKE_CROSSCOMPILING)
    gtest_discover_tests(interopbench_conformance_${backend} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES
                         PROPERTIES LABELS sanitize TIMEOUT 900)
  endif()
endforeach()

if(TARGET interopbench_conformance_vulkan)
  target_sources(interopbench_conformance_vulkan PRIVATE vulkan_accidents_test.cpp vulkan_engine_test.cpp)
  interopbench_unite(interopbench_conformance_vulkan)
endif()

if(TARGET interopbench_conformance_gl AND NOT WIN32)
  find_package(OpenGL REQUIRED COMPONENTS EGL)
  target_sources(interopbench_conformance_gl PRIVATE gl_context_test.cpp)
  target_link_libraries(interopbench_conformance_gl PRIVATE OpenGL::EGL)
  interopbench_unite(interopbench_conformance_gl)
endif()

if(TARGET interopbench_d3d11_passes)
  add_executable(interopbench_conformance_d3d11 d3d11.cpp)
  target_link_libraries(interopbench_conformance_d3d11 PRIVATE interopbench_conformance interopbench_d3d11_passes)
  # One process runs a whole suite, since a Direct3D device is slow to start under Wine.
  add_test(NAME d3d11.conformance COMMAND interopbench_conformance_d3d11 --gtest_filter=-StandIn.*)
  set_tests_properties(d3d11.conformance PROPERTIES TIMEOUT 900 FAIL_REGULAR_EXPRESSION "PASSED  . 0 tests")
  if(EXISTS "${INTEROPBENCH_DXVK_ROOT}/packages")
    set_tests_properties(d3d11.conformance PROPERTIES
      ENVIRONMENT "VK_ADD_DRIVER_FILES=${INTEROPBENCH_DXVK_ROOT}/usr/share/vulkan/icd.d/lvp_icd.json")
  endif()
endif()
