#include "cli/program.hpp"

int main(int argc, char** argv) { return interopbench::harness::run_program(argc, argv, nullptr); }
