#include "cli/program.hpp"
#include "gl/passes/backend.hpp"

int main(int argc, char** argv) {
  interopbench::gl::GlBackend backend;
  return interopbench::harness::run_program(argc, argv, &backend);
}
