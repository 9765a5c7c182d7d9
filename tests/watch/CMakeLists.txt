add_executable(interopbench_watch_tests analysis_test.cpp failures_test.cpp recordings_test.cpp)
target_include_directories(interopbench_watch_tests PRIVATE ..)
target_link_libraries(interopbench_watch_tests PRIVATE interopbench_watch GTest::gtest_main)
target_compile_definitions(interopbench_watch_tests PRIVATE
  "INTEROPBENCH_RECORDINGS=\"${CMAKE_CURRENT_SOURCE_DIR}/recordings\""
  $<$<BOOL:${INTEROPBENCH_SANITIZE}>:INTEROPBENCH_SANITIZED>)
target_compile_options(interopbench_watch_tests PRIVATE -O0 -Wno-dangling-else)
gtest_discover_tests(interopbench_watch_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES
                     PROPERTIES LABELS sanitize TIMEOUT 300)

if(TARGET interopbench_tracer AND TARGET interopbench-vulkan AND NOT INTEROPBENCH_SANITIZE)
  add_executable(interopbench_events events.cpp)
  target_link_libraries(interopbench_events PRIVATE interopbench_watch)

  add_library(interopbench_stand_in_cupti SHARED stand_in_cupti.cpp)
  set_target_properties(interopbench_stand_in_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION ${CUDAToolkit_VERSION_MAJOR})
  target_include_directories(interopbench_stand_in_cupti SYSTEM PUBLIC "${INTEROPBENCH_CUPTI_INCLUDE}" ${CUDAToolkit_INCLUDE_DIRS})

  find_package(OpenGL REQUIRED COMPONENTS EGL OpenGL)
  add_executable(interopbench_mesa_program mesa_program.cpp)
  target_link_libraries(interopbench_mesa_program PRIVATE interopbench_stand_in_cupti OpenGL::EGL OpenGL::OpenGL glfw ${CMAKE_DL_LIBS})
  # As an RPATH, so that a real CUPTI in LD_LIBRARY_PATH does not take its place.
  target_link_options(interopbench_mesa_program PRIVATE LINKER:--disable-new-dtags)

  find_package(Vulkan REQUIRED)
  add_executable(interopbench_vulkan_program vulkan_program.cpp)
  target_link_libraries(interopbench_vulkan_program PRIVATE Vulkan::Vulkan)
endif()

add_test(NAME watch COMMAND "${INTEROPBENCH_TEST_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(watch PROPERTIES TIMEOUT 600 ENVIRONMENT "BIN=${PROJECT_BINARY_DIR}/bin")
