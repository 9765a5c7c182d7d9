#pragma once

#include "graphics/backend.hpp"

namespace interopbench::harness {

/// All of main: reads the command line, runs the command and returns the exit status. `backend` is the one
/// that this executable links, or null for the front program, which starts the executables beside it.
/// Only a worker process calls the backend, so its constructor should touch no driver.
[[nodiscard]] int run_program(int argc, char** argv, Backend* backend);

}  // namespace interopbench::harness
