# These use the package as a user would: installed, moved, and linked from projects of their own.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING OR INTEROPBENCH_SANITIZE
   OR NOT TARGET interopbench-gl OR NOT TARGET interopbench-vulkan)
  return()
endif()

get_filename_component(toolkit "${INTEROPBENCH_NVCC}/../.." ABSOLUTE)
set(environment
  "SOURCE_DIR=${PROJECT_SOURCE_DIR}" "BUILD_DIR=${PROJECT_BINARY_DIR}" "WORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/work"
  "LIB_DIR=${CMAKE_INSTALL_LIBDIR}" "HAS_CUDA=${INTEROPBENCH_HAS_CUDA}" "CUDAToolkit_ROOT=${toolkit}"
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}")

# package_test(NAME "STEP;ARGUMENT..." [PROPERTY VALUE]...)
function(package_test name step)
  add_test(NAME package.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/steps.sh" ${step})
  set_tests_properties(package.${name} PROPERTIES
    ENVIRONMENT "${environment}" LABELS package SKIP_RETURN_CODE 77 TIMEOUT 900 ${ARGN})
endfunction()

package_test(install install_and_move FIXTURES_SETUP installed)
foreach(step measure_and_report advise_and_trace symbols archive missing_component users_kernels)
  package_test(${step} ${step} FIXTURES_REQUIRED installed)
endforeach()

package_test(build_examples build_examples FIXTURES_REQUIRED installed FIXTURES_SETUP examples)
foreach(example staged_on_cpu gl_register gl_external_ring gl_window vulkan_timeline vulkan_in_queue vulkan_capture
                vulkan_swapchain)
  package_test(example.${example} "example;${example}" FIXTURES_REQUIRED examples)
endforeach()

# What was written for a release keeps working.
foreach(release d7a77b4 5b86ca7)
  foreach(step released_programs released_files)
    package_test(${step}.${release} "${step};${release}" FIXTURES_REQUIRED installed)
  endforeach()
endforeach()

package_test(fetch_content fetch_content)

# For clang-tidy, which reads the examples without building them.
_interopbench_declare(invert fatbin ptx)
