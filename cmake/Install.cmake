# The CMake package, the report, the manual and the archive. Libraries and backends install their own targets.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/interopbench")
install(EXPORT interopbench NAMESPACE interopbench:: FILE interopbenchTargets.cmake DESTINATION "${package_dir}")
configure_file(cmake/interopbenchConfig.cmake.in package/interopbenchConfig.cmake @ONLY)
write_basic_package_version_file(package/interopbenchConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/interopbenchConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/interopbenchConfigVersion.cmake"
  cmake/EmbedFile.cmake
  cmake/Kernels.cmake
  cmake/glibc_math.h
  cmake/WriteDefinitions.cmake
  DESTINATION "${package_dir}")
install(FILES LICENSE TYPE DOC)

if(INTEROPBENCH_PROGRAMS)
  install(TARGETS interopbench)
  # The launcher finds the report at ../share, whatever GNUInstallDirs says.
  install(PROGRAMS scripts/interopbench-report.in TYPE BIN RENAME interopbench-report)
  set(report_dir "${CMAKE_INSTALL_BINDIR}/../share/interopbench")
  cmake_path(NORMAL_PATH report_dir)
  install(DIRECTORY report/interopbench_report DESTINATION "${report_dir}" PATTERN __pycache__ EXCLUDE)
  install(FILES results/result.schema.json results/watch.schema.json results/frame.schema.json
          DESTINATION "${report_dir}")
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs examples TYPE DOC)
  install(FILES README.md CONTRIBUTING.md TYPE DOC OPTIONAL)

  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_PACKAGE_FILE_NAME "interopbench-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
