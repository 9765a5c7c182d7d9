interopbench_add_library(core
  src/binary_chain.cpp
  src/capture/capture.cpp
  src/compute.cpp
  src/convert_kernels.cpp
  src/copy_kernels.cpp
  src/cpu_compute.cpp
  src/cuda_device.cpp
  src/device.cpp
  src/error_causes.cpp
  src/format.cpp
  src/capture/kernel_memory.cpp
  src/lease.cpp
  src/platform_${INTEROPBENCH_OS}.cpp
  src/capture/ptx.cpp
  src/capture/ptx_arguments.cpp
  src/staged.cpp
  src/surface_desc.cpp
  src/view.cpp
  src/waker.cpp)
target_include_directories(interopbench_core PRIVATE . PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/private>)
_interopbench_pass_standard_to_nvcc(interopbench_core)
interopbench_add_kernels(interopbench_core core_kernels kernels/copy.cu ARCHITECTURES ${INTEROPBENCH_OWN_ARCHITECTURES})
interopbench_add_kernels(interopbench_core convert_kernels kernels/convert.cu ARCHITECTURES ${INTEROPBENCH_OWN_ARCHITECTURES})

if(INTEROPBENCH_HAS_CUDA)
  target_sources(interopbench_core PRIVATE
    src/cuda/arrays.cpp
    src/cuda/errors.cpp
    src/cuda/external.cpp
    src/capture/graph.cpp
    src/cuda/query.cpp
    src/capture/queue_replay.cpp
    src/cuda/registered.cpp
    src/cuda/stream_compute.cpp
    src/capture/stream_replay.cpp)
  target_link_libraries(interopbench_core PUBLIC ${INTEROPBENCH_CUDA_RUNTIME})
else()
  target_sources(interopbench_core PRIVATE src/cuda/absent.cpp)
endif()
interopbench_unite(interopbench_core)
