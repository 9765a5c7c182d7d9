# A user's project with a .cu file, the manual's two lines, and kernels that need its settings.
cmake_minimum_required(VERSION 3.22)
project(kernels LANGUAGES CXX CUDA)

add_executable(app main.cu)
find_package(interopbench 1.0 REQUIRED COMPONENTS gl)
target_link_libraries(app PRIVATE interopbench::gl)

add_library(layer STATIC)
target_compile_definitions(layer PRIVATE HIDDEN=128 "SHAPE={2, 3}" "$<$<COMPILE_LANGUAGE:CUDA>:FUSED>")
target_link_libraries(layer PRIVATE interopbench::core)
interopbench_add_kernels(layer layer layer.cu ARCHITECTURES 80 FLAGS -DFROM_FLAGS=7)
target_link_libraries(app PRIVATE layer)
