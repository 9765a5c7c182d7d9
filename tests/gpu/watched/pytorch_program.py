"""A PyTorch program for `interopbench watch`: a small network's picture is copied into an OpenGL texture.

It reaches EGL, OpenGL and CUDA's driver through ctypes, so it needs no package but PyTorch.
"""

import ctypes
import json
import time
from ctypes import byref, c_int, c_size_t, c_uint, c_void_p

import torch

WIDTH, HEIGHT, FRAMES = 1920, 1080, 300
TEXTURE_2D, RGBA8, RGBA, UNSIGNED_BYTE = 0x0DE1, 0x8058, 0x1908, 0x1401
EGL_DEVICE, EGL_OPENGL = 0x313F, 0x30A2
DEVICE_MEMORY, ARRAY_MEMORY = 2, 3


class Copy2D(ctypes.Structure):
    _fields_ = [(f"{end}_{name}", kind) for end in ("source", "target") for name, kind in (
        ("x", c_size_t), ("y", c_size_t), ("kind", c_int), ("host", c_void_p), ("device", c_void_p),
        ("array", c_void_p), ("pitch", c_size_t))] + [("row_bytes", c_size_t), ("rows", c_size_t)]


def require(result: int) -> None:
    if result != 0:
        raise RuntimeError(f"CUDA gave error {result}")


def open_context() -> None:
    egl = ctypes.CDLL("libEGL.so.1")
    for function in (egl.eglGetProcAddress, egl.eglGetPlatformDisplay, egl.eglCreateContext):
        function.restype = c_void_p
    device, count = c_void_p(), c_int()
    list_devices = ctypes.CFUNCTYPE(c_uint, c_int, c_void_p, c_void_p)
    list_devices(egl.eglGetProcAddress(b"eglQueryDevicesEXT"))(1, byref(device), byref(count))
    display = c_void_p(egl.eglGetPlatformDisplay(EGL_DEVICE, device, None))
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(EGL_OPENGL)
    if not egl.eglMakeCurrent(display, None, None, c_void_p(egl.eglCreateContext(display, None, None, None))):
        raise RuntimeError("EGL has no context")


def main() -> None:
    network = torch.nn.Sequential(torch.nn.Conv2d(4, 8, 3, padding=1), torch.nn.ReLU(),
                                  torch.nn.Conv2d(8, 4, 3, padding=1), torch.nn.Sigmoid()).cuda()
    noise = torch.rand(1, 4, HEIGHT, WIDTH, device="cuda")
    open_context()
    gl, cuda = ctypes.CDLL("libOpenGL.so.0"), ctypes.CDLL("libcuda.so.1")
    texture, resource, array = c_uint(), c_void_p(), c_void_p()
    gl.glCreateTextures(TEXTURE_2D, 1, byref(texture))
    gl.glTextureStorage2D(texture, 1, RGBA8, WIDTH, HEIGHT)
    require(cuda.cuGraphicsGLRegisterImage(byref(resource), texture, TEXTURE_2D, 0))
    for frame in range(FRAMES):
        if frame == 20:
            start = time.perf_counter()
        with torch.no_grad():
            picture = (network(noise)[0].permute(1, 2, 0) * 255).to(torch.uint8).contiguous()
        require(cuda.cuGraphicsMapResources(1, byref(resource), None))
        require(cuda.cuGraphicsSubResourceGetMappedArray(byref(array), resource, 0, 0))
        copy = Copy2D(source_kind=DEVICE_MEMORY, source_device=picture.data_ptr(), source_pitch=4 * WIDTH,
                      target_kind=ARRAY_MEMORY, target_array=array, row_bytes=4 * WIDTH, rows=HEIGHT)
        require(cuda.cuMemcpy2DAsync_v2(byref(copy), None))
        require(cuda.cuGraphicsUnmapResources(1, byref(resource), None))
        gl.glFinish()
    print(json.dumps({"frame_us": (time.perf_counter() - start) * 1e6 / (FRAMES - 20)}))
    shown = torch.empty(HEIGHT, WIDTH, 4, dtype=torch.uint8)
    gl.glGetTextureImage(texture, 0, RGBA, UNSIGNED_BYTE, shown.numel(), c_void_p(shown.data_ptr()))
    if not torch.equal(shown, picture.cpu()):
        raise RuntimeError("the pixels are wrong")


if __name__ == "__main__":
    main()
