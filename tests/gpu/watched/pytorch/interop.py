"""EGL, OpenGL and CUDA's driver through ctypes, so that the programs need no package but PyTorch."""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_int, c_size_t, c_uint, c_void_p
from typing import Any

TEXTURE_2D, RGB, RGBA, RGBA8, UNSIGNED_BYTE, FLOAT = 0x0DE1, 0x1907, 0x1908, 0x8058, 0x1401, 0x1406
DEVICE_MEMORY, ARRAY_MEMORY = 2, 3

egl, gl, cuda = (ctypes.CDLL(name) for name in ("libEGL.so.1", "libOpenGL.so.0", "libcuda.so.1"))

_VERTEX = b"""#version 450
out vec2 place;
void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2;
  gl_Position = vec4(place * 2 - 1, 0, 1);
}"""
_FRAGMENT = b"""#version 450
in vec2 place;
out vec4 colour;
uniform sampler2D picture;
void main() { colour = texture(picture, place); }"""


class Copy2D(ctypes.Structure):
    _fields_ = [(f"{end}_{name}", kind) for end in ("source", "target") for name, kind in (
        ("x", c_size_t), ("y", c_size_t), ("kind", c_int), ("host", c_void_p), ("device", c_void_p),
        ("array", c_void_p), ("pitch", c_size_t))] + [("row_bytes", c_size_t), ("rows", c_size_t)]


def require(result: int) -> None:
    if result != 0:
        raise RuntimeError(f"CUDA gave error {result}")


def _integers(*values: int) -> Any:
    return (c_int * len(values))(*values)


class Context:
    """With that many small offscreen windows."""

    def __init__(self, windows: int) -> None:
        for function in (egl.eglGetProcAddress, egl.eglGetPlatformDisplay, egl.eglCreateContext,
                         egl.eglCreatePbufferSurface):
            function.restype = c_void_p
        device, config, count = c_void_p(), c_void_p(), c_int()
        list_devices = ctypes.CFUNCTYPE(c_uint, c_int, c_void_p, c_void_p)
        list_devices(egl.eglGetProcAddress(b"eglQueryDevicesEXT"))(1, byref(device), byref(count))
        self.display = c_void_p(egl.eglGetPlatformDisplay(0x313F, device, None))
        egl.eglInitialize(self.display, None, None)
        egl.eglBindAPI(0x30A2)
        egl.eglChooseConfig(self.display, _integers(0x3033, 1, 0x3040, 8, 0x3038), byref(config), 1,
                            byref(count))
        size = _integers(0x3057, 64, 0x3056, 64, 0x3038)
        self.windows = [c_void_p(egl.eglCreatePbufferSurface(self.display, config, size))
                        for _ in range(windows)]
        self.handle = c_void_p(egl.eglCreateContext(self.display, config, None, None))
        first = self.windows[0] if windows else None
        if not egl.eglMakeCurrent(self.display, first, first, self.handle):
            raise RuntimeError("EGL has no context")
        program, vertices = gl.glCreateProgram(), c_uint()
        for kind, source in ((0x8B31, _VERTEX), (0x8B30, _FRAGMENT)):
            shader = gl.glCreateShader(kind)
            gl.glShaderSource(shader, 1, byref(ctypes.c_char_p(source)), None)
            gl.glCompileShader(shader)
            gl.glAttachShader(program, shader)
        gl.glLinkProgram(program)
        gl.glUseProgram(program)
        gl.glCreateVertexArrays(1, byref(vertices))
        gl.glBindVertexArray(vertices)

    def present(self) -> None:
        for window in self.windows:
            if len(self.windows) > 1:
                egl.eglMakeCurrent(self.display, window, window, self.handle)
            egl.eglSwapBuffers(self.display, window)


class Texture:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.name, self.framebuffer, self.resource = c_uint(), c_uint(), c_void_p()
        gl.glCreateTextures(TEXTURE_2D, 1, byref(self.name))
        gl.glTextureStorage2D(self.name, 1, RGBA8, width, height)
        gl.glCreateFramebuffers(1, byref(self.framebuffer))
        gl.glNamedFramebufferTexture(self.framebuffer, 0x8CE0, self.name, 0)

    def register(self) -> "Texture":
        require(cuda.cuGraphicsGLRegisterImage(byref(self.resource), self.name, TEXTURE_2D, 0))
        return self

    def draw(self, picture: "Texture", area: tuple[int, int, int, int] | None = None) -> None:
        gl.glBindFramebuffer(0x8D40, self.framebuffer)
        gl.glViewport(*(area or (0, 0, self.width, self.height)))
        gl.glBindTextureUnit(0, picture.name)
        gl.glDrawArrays(4, 0, 3)

    def array(self) -> c_void_p:
        array = c_void_p()
        require(cuda.cuGraphicsSubResourceGetMappedArray(byref(array), self.resource, 0, 0))
        return array

    def write(self, address: int, array: c_void_p | None = None) -> None:
        self._copy(source_kind=DEVICE_MEMORY, source_device=address, source_pitch=4 * self.width,
                   target_kind=ARRAY_MEMORY, target_array=array or self.array())

    def read(self, address: int) -> None:
        self._copy(source_kind=ARRAY_MEMORY, source_array=self.array(), target_kind=DEVICE_MEMORY,
                   target_device=address, target_pitch=4 * self.width)

    def upload(self, address: int, channels: int = RGBA, kind: int = UNSIGNED_BYTE) -> None:
        gl.glTextureSubImage2D(self.name, 0, 0, 0, self.width, self.height, channels, kind, c_void_p(address))

    def download(self, address: int) -> None:
        gl.glGetTextureImage(self.name, 0, RGBA, UNSIGNED_BYTE, 4 * self.width * self.height,
                             c_void_p(address))

    def _copy(self, **ends: Any) -> None:
        copy = Copy2D(row_bytes=4 * self.width, rows=self.height, **ends)
        require(cuda.cuMemcpy2DAsync_v2(byref(copy), None))


class Buffer:
    def __init__(self, size: int) -> None:
        self.size, self.name, self.resource = size, c_uint(), c_void_p()
        gl.glCreateBuffers(1, byref(self.name))
        gl.glNamedBufferData(self.name, c_size_t(size), None, 0x88E8)
        require(cuda.cuGraphicsGLRegisterBuffer(byref(self.resource), self.name, 0))

    def write(self, address: int) -> None:
        pointer, size = c_void_p(), c_size_t()
        require(cuda.cuGraphicsResourceGetMappedPointer_v2(byref(pointer), byref(size), self.resource))
        require(cuda.cuMemcpyDtoDAsync_v2(pointer, c_void_p(address), size, None))


def acquire(surfaces: Sequence[Texture | Buffer]) -> None:
    resources = (c_void_p * len(surfaces))(*(surface.resource for surface in surfaces))
    require(cuda.cuGraphicsMapResources(len(surfaces), resources, None))


def release(surfaces: Sequence[Texture | Buffer]) -> None:
    resources = (c_void_p * len(surfaces))(*(surface.resource for surface in surfaces))
    require(cuda.cuGraphicsUnmapResources(len(surfaces), resources, None))
