#include "cli/program.hpp"
#include "vulkan/passes/backend.hpp"

int main(int argc, char** argv) {
  interopbench::vulkan::VulkanBackend backend;
  return interopbench::harness::run_program(argc, argv, &backend);
}
