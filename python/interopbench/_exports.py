"""Hands an acquired buffer out by DLPack, and knows whether what was made from it still lives."""

import gc
import math
import operator
import sys
import time
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from . import _streams
from ._native import Sharing

# DLPack's code and the bits of each.
_DTYPES = {**{f"int{bits}": (0, bits) for bits in (8, 16, 32, 64)},
           **{f"uint{bits}": (1, bits) for bits in (8, 16, 32, 64)},
           **{f"float{bits}": (2, bits) for bits in (16, 32, 64)}, "bfloat16": (4, 16)}


class _Owner:
    """Each exported tensor holds one, and so keeps its memory from being collected."""

    def __init__(self, array: "BufferArray") -> None:
        self.array = array


class Exports:
    """What was handed out under one hand-off."""

    def __init__(self, sharing: Sharing) -> None:
        self.sharing = sharing
        self.owners: weakref.WeakSet[_Owner] = weakref.WeakSet()
        self.streams: set[int] = set()

    def take_back(self, waits: bool) -> None:
        if self.owners:
            # JAX lets go on a thread of its own once its work has run, and a cycle when it is collected.
            self.sharing.wait_for_all_streams()
            deadline = time.monotonic() + 0.05
            while self.owners and "jax" in sys.modules and time.monotonic() < deadline:
                time.sleep(0.0001)
                gc.collect(0)  # JAX drops what its threads let go of in a collection's callback.
        if self.owners:
            gc.collect()
        if self.owners:
            raise BufferError("a tensor from buffer.array() still lives, so OpenGL cannot have the buffer "
                              "back: `del` it and its views within the `with`, or do so now and call "
                              "device.release()")
        _streams.take_back(self.sharing, self.streams, waits)


def _whole_shape(shape: int | Iterable[int], room: int) -> tuple[int, ...]:
    sides = [operator.index(side) for side in (shape if isinstance(shape, Iterable) else [shape])]
    known = math.prod(side for side in sides if side != -1)
    if sides.count(-1) == 1 and known > 0 and room % known == 0:
        sides[sides.index(-1)] = room // known
    if not 1 <= len(sides) <= 32 or min(sides) < 1 or math.prod(sides) > room:
        raise ValueError(f"the shape {tuple(sides)} does not fit the buffer's {room} elements")
    return tuple(sides)


class BufferArray:
    """An acquired buffer, for the `from_dlpack` of PyTorch, CuPy, JAX or NumPy."""

    def __init__(self, get_exports: Callable[[], Exports], buffer: int, nbytes: int, dtype: object,
                 shape: int | Iterable[int]) -> None:
        self.dtype = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
        if self.dtype not in _DTYPES:
            raise TypeError(f"there is no dtype {self.dtype!r}: use one of {', '.join(_DTYPES)}")
        self.shape = _whole_shape(shape, nbytes * 8 // _DTYPES[self.dtype][1])
        self._get_exports, self._buffer = get_exports, buffer
        self._cuda_device = get_exports().sharing.cuda_device

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_streams.CPU, 0) if self._cuda_device < 0 else (_streams.CUDA, self._cuda_device)

    def __dlpack__(self, *, stream: int | None = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> Any:
        exports = self._get_exports()
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("the buffer is handed out only where it is: buffer.read(out) makes a copy")
        if stream is not None and stream not in _streams.OURS:
            exports.streams.add(stream)
            if stream != -1:
                exports.sharing.order_before(stream)
        owner = _Owner(self)
        exports.owners.add(owner)
        array = exports.sharing.export(self._buffer, *_DTYPES[self.dtype], self.shape, owner)
        return array.__dlpack__(max_version=max_version)
