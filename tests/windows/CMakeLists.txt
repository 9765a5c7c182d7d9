if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

set(stand_in_root "${CMAKE_CURRENT_BINARY_DIR}/toolkit")
if(INTEROPBENCH_HAS_CUDA)
  # It lies apart from the programs, which find it only where a test sets CUDA_PATH.
  add_library(interopbench_stand_in SHARED
    stand_in/arrays.cpp
    stand_in/call.cpp
    stand_in/device.cpp
    stand_in/graphics.cpp
    stand_in/kernels.cpp
    stand_in/memory.cpp
    stand_in/mirror.cpp)
  interopbench_unite(interopbench_stand_in)
  target_include_directories(interopbench_stand_in PRIVATE .. ../../backends ../../core ../../examples)
  target_link_libraries(interopbench_stand_in PRIVATE interopbench_measure dxgi)
  target_link_options(interopbench_stand_in PRIVATE LINKER:--export-all-symbols,--exclude-libs,ALL)
  set_target_properties(interopbench_stand_in PROPERTIES PREFIX "" SUFFIX ""
    RUNTIME_OUTPUT_NAME "${INTEROPBENCH_CUDART_DLL}" RUNTIME_OUTPUT_DIRECTORY "${stand_in_root}/bin")

  target_sources(interopbench_conformance_d3d11 PRIVATE stand_in_test.cpp)
  add_dependencies(interopbench_conformance_d3d11 interopbench_stand_in)
  add_test(NAME d3d11.conformance_on_stand_in COMMAND interopbench_conformance_d3d11
    --gtest_filter=StandIn.*:*/d3d11_register:*.EveryWorkload*:*.EveryResource*)
  set_tests_properties(d3d11.conformance_on_stand_in PROPERTIES LABELS windows TIMEOUT 900
    ENVIRONMENT "CUDA_PATH=${stand_in_root}" FAIL_REGULAR_EXPRESSION "needs the stand-in|PASSED  . 0 tests")
endif()

set(environment
  "SOURCE_DIR=${PROJECT_SOURCE_DIR}" "BUILD_DIR=${PROJECT_BINARY_DIR}" "WORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/work"
  "HAS_CUDA=${INTEROPBENCH_HAS_CUDA}" "STAND_IN=${stand_in_root}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
foreach(step staged_run stand_in_run missing_runtime other_backends example zip)
  add_test(NAME wine.${step} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/steps.sh" ${step})
  set_tests_properties(wine.${step} PROPERTIES ENVIRONMENT "${environment}" LABELS windows SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
# It builds, and may link anew the programs that the others run.
set_tests_properties(wine.zip PROPERTIES RUN_SERIAL ON)
