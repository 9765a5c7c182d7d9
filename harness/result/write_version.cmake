# Runs at every build, since the commit changes without CMake's knowing. OUTPUT is touched only if it differs.
find_package(Git QUIET)
if(GIT_FOUND AND EXISTS "${SOURCE_DIR}/.git")
  execute_process(
    COMMAND "${GIT_EXECUTABLE}" describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY "${SOURCE_DIR}"
    OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "result/version.hpp"

const char* const interopbench::harness::tool_version = "@VERSION@";
const char* const interopbench::harness::tool_commit = "@COMMIT@";
]])
