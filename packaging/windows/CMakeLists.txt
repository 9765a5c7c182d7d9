# The zip for Windows machines with no compiler. scripts/package-windows sets INTEROPBENCH_ZLIB_SOURCE and
# INTEROPBENCH_PACKED_CUDART.
set(minizip "${INTEROPBENCH_ZLIB_SOURCE}/contrib/minizip")
add_library(interopbench_minizip STATIC "${minizip}/ioapi.c" "${minizip}/zip.c")
target_compile_options(interopbench_minizip PRIVATE -w)
target_include_directories(interopbench_minizip SYSTEM PUBLIC "${minizip}")
target_link_libraries(interopbench_minizip PUBLIC z)

add_executable(measure-this-pc measure_this_pc.cpp)
target_link_libraries(measure-this-pc PRIVATE interopbench_support interopbench_minizip)

if(INTEROPBENCH_PACKED_CUDART)
  cmake_path(GET INTEROPBENCH_PACKED_CUDART FILENAME given)
  if(NOT given STREQUAL INTEROPBENCH_CUDART_DLL)
    message(FATAL_ERROR "This build needs ${INTEROPBENCH_CUDART_DLL}, not ${given}: give that of its own toolkit's version")
  endif()
endif()
configure_file(README.txt.in README.txt NEWLINE_STYLE CRLF)

set(programs interopbench)
foreach(backend gl vulkan d3d11)
  list(APPEND programs interopbench-${backend} interopbench_conformance_${backend})
endforeach()
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
list(TRANSFORM programs REPLACE ".+" "interopbench/bin/\\0.exe" OUTPUT_VARIABLE copies)
add_custom_target(windows_zip
  COMMAND "${CMAKE_COMMAND}" -E rm -rf interopbench
  COMMAND "${CMAKE_COMMAND}" -E make_directory interopbench/bin
  COMMAND "${CMAKE_COMMAND}" -E copy ${files} ${INTEROPBENCH_PACKED_CUDART} interopbench/bin
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:measure-this-pc>" README.txt "${PROJECT_SOURCE_DIR}/LICENSE" interopbench
  COMMAND "${CMAKE_STRIP}" ${copies} interopbench/measure-this-pc.exe
  COMMAND "${CMAKE_COMMAND}" -E tar cf "${PROJECT_BINARY_DIR}/interopbench-windows.zip" --format=zip interopbench
  VERBATIM)
add_dependencies(windows_zip measure-this-pc ${programs})
