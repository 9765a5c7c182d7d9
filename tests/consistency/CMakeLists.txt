# A static library can call whatever ends up in the same program. So each layer is also linked with nothing but the
# layers that it names, and test_layers.py holds its includes to the same.
get_property(layers GLOBAL PROPERTY INTEROPBENCH_LAYERS)
set(declared "")
foreach(layer IN LISTS layers)
  string(APPEND declared "${layer};$<TARGET_PROPERTY:interopbench_${layer},INTERFACE_LINK_LIBRARIES>\n")
  if(NOT INTEROPBENCH_SANITIZE)
    add_library(interopbench_${layer}_alone MODULE $<TARGET_OBJECTS:interopbench_${layer}>)
    target_link_libraries(interopbench_${layer}_alone PRIVATE interopbench_${layer})
    target_link_options(interopbench_${layer}_alone PRIVATE LINKER:--no-undefined LINKER:--strip-all)
  endif()
endforeach()
file(GENERATE OUTPUT layers.txt CONTENT "${declared}")

add_test(NAME consistency COMMAND "${INTEROPBENCH_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(consistency PROPERTIES TIMEOUT 300 ENVIRONMENT
  "BIN=${PROJECT_BINARY_DIR}/bin;LAYERS=${CMAKE_CURRENT_BINARY_DIR}/layers.txt;PYTHONPATH=${PROJECT_SOURCE_DIR}/report:${PROJECT_SOURCE_DIR}/tests/report")
