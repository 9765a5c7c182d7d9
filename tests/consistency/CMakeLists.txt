add_executable(interopbench_closing_table closing_table.cpp)
target_link_libraries(interopbench_closing_table PRIVATE interopbench_app)

add_test(NAME consistency COMMAND "${INTEROPBENCH_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(consistency PROPERTIES TIMEOUT 300
  ENVIRONMENT "CLOSING_TABLE=$<TARGET_FILE:interopbench_closing_table>;PYTHONPATH=${PROJECT_SOURCE_DIR}/report")
