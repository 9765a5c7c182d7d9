#include "cli/program.hpp"
#include "d3d11/passes/backend.hpp"

int main(int argc, char** argv) {
  interopbench::d3d11::D3d11Backend backend;
  return interopbench::harness::run_program(argc, argv, &backend);
}
