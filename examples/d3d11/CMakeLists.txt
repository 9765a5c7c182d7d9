# A project of its own, built on Windows against the installed package:
#   cmake -S examples/d3d11 -B build-example -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-example --config Release
cmake_minimum_required(VERSION 3.22)
project(interopbench_d3d11_example LANGUAGES CXX)

find_package(interopbench 1.1 REQUIRED COMPONENTS d3d11)

add_executable(d3d11_register d3d11_register.cpp)
target_include_directories(d3d11_register PRIVATE ..)
target_link_libraries(d3d11_register PRIVATE interopbench::d3d11 d3d11 dxgi)
interopbench_add_kernels(d3d11_register invert ../invert.cu)
