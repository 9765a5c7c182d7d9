#pragma once

#include <cuda_runtime_api.h>
#include <d3d11.h>

#if __has_include(<cuda_d3d11_interop.h>)
#include <cuda_d3d11_interop.h>
#else
// Only the toolkit for Windows has that header, and a cross-build uses the one for Linux.
extern "C" {
cudaError_t CUDARTAPI cudaD3D11GetDevice(int* device, IDXGIAdapter* adapter);
cudaError_t CUDARTAPI cudaGraphicsD3D11RegisterResource(cudaGraphicsResource** registered,
                                                        ID3D11Resource* resource, unsigned flags);
}
#endif
