add_executable(interopbench_fake_worker fake_worker.cpp)
target_link_libraries(interopbench_fake_worker PRIVATE interopbench_cli)

add_executable(interopbench_harness_tests
  advice_test.cpp
  diagnosis_test.cpp
  frame_test.cpp
  input_test.cpp
  ranking_test.cpp
  result_test.cpp
  supervisor_test.cpp)
if(NOT WIN32)
  target_sources(interopbench_harness_tests PRIVATE program_test.cpp)
endif()
target_link_libraries(interopbench_harness_tests PRIVATE interopbench_cli GTest::gtest_main)
if(TARGET rapidcheck)
  target_sources(interopbench_harness_tests PRIVATE property_test.cpp)
  target_link_libraries(interopbench_harness_tests PRIVATE rapidcheck)
endif()
target_compile_options(interopbench_harness_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
interopbench_unite(interopbench_harness_tests)

# The tests find these beside themselves, so that a copy of the folder runs anywhere.
add_dependencies(interopbench_harness_tests interopbench interopbench_fake_worker)
configure_file("${PROJECT_SOURCE_DIR}/results/result.schema.json" "${PROJECT_BINARY_DIR}/bin/result.schema.json"
               COPYONLY)
configure_file(../consistency/rankings.json "${PROJECT_BINARY_DIR}/bin/rankings.json" COPYONLY)

gtest_discover_tests(interopbench_harness_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES LABELS sanitize TIMEOUT 300)
