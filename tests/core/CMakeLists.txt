add_executable(interopbench_core_tests binary_chain_test.cpp dxgi_test.cpp measure_test.cpp ptx_test.cpp
  timeline_test.cpp types_test.cpp ../../backends/d3d11/interop/formats.cpp)
find_path(INTEROPBENCH_DIRECTX_INCLUDE directx/dxgiformat.h REQUIRED)
target_include_directories(interopbench_core_tests SYSTEM PRIVATE "${INTEROPBENCH_DIRECTX_INCLUDE}")
target_include_directories(interopbench_core_tests PRIVATE .. ../../backends ../../core)
target_link_libraries(interopbench_core_tests PRIVATE interopbench_cases GTest::gtest_main)
target_compile_options(interopbench_core_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
interopbench_unite(interopbench_core_tests)
gtest_discover_tests(interopbench_core_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES LABELS sanitize)
