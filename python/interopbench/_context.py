"""Finds the loader of whichever OpenGL context is current."""

import ctypes
import functools

from ._native import Error

_LOADERS = [("libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"),
            ("libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB")]

# Kept for good, since a window library unloads its own copy when it ends.
_load = functools.cache(ctypes.CDLL)


def get_proc_address() -> int:
    for name, get_context, get_proc in _LOADERS:
        try:
            library = _load(name)
        except OSError:
            continue
        if ctypes.CFUNCTYPE(ctypes.c_void_p)((get_context, library))():
            return ctypes.cast(library[get_proc], ctypes.c_void_p).value or 0
    raise Error("no OpenGL context is current on this thread: make your window or EGL context first")
