"""Moves arrays of PyTorch, CuPy, JAX and NumPy to and from OpenGL's textures and buffers."""

import contextlib
import operator
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

from . import _context, _streams
from ._exports import BufferArray, Exports
from ._native import Error, Resource, Sharing

__all__ = ["Buffer", "BufferArray", "Device", "Error", "HandOff", "Image", "StagedWarning", "Surface"]

Layout = Literal["hwc", "chw", "nhwc", "nchw"]
PerChannel = float | Sequence[float]
Array = TypeVar("Array")


class StagedWarning(RuntimeWarning):
    """The context cannot share with CUDA, so the pixels go through host memory."""


def _here() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


def _close_if_possible(sharing: Sharing, home: tuple[int, int]) -> None:
    if _here() == home:
        with contextlib.suppress(Error):
            sharing.close()


def _end(end: Callable[[], None], error: BaseException | None) -> None:
    """Ends a `with`. The program's own exception comes before ours."""
    try:
        end()
    except (BufferError, Error) as failure:
        if error is None:
            raise
        warnings.warn(f"the `with` could not end: {failure}", RuntimeWarning, stacklevel=3)


def _per_channel(values: Any) -> Sequence[float]:
    if isinstance(values, (int, float)):
        return (values,)
    return [float(values)] if getattr(values, "ndim", 1) == 0 else [float(value) for value in values]


def _require_kind(source: object, resource: Resource) -> None:
    """Each kind of GL object counts its names by itself, so another kind's would name a stranger."""
    names = [kind.__name__.lower() for kind in type(source).__mro__]
    if "framebuffer" in names:
        raise TypeError("that is a framebuffer: adopt one of its color_attachments")
    kinds = [it.name for it in Resource if any(name.startswith(it.name) for name in names)]
    if resource.name not in kinds:
        raise TypeError(f"that is a {kinds[0]}: use adopt_{kinds[0]}" if kinds else
                        f"a {names[0]} is no {resource.name}: pass the {resource.name} that it uses")


class Device:
    """Shares the objects of the current OpenGL context with the current CUDA device, on this thread.

    With `wait="cpu"`, a hand-off that wrote something waits for CUDA before it ends, which spares a viewer's
    frame a stall. `wait="gpu"` never blocks. Naming a `route` turns the fallback to gl/staged off.
    """

    def __init__(self, *, wait: Literal["cpu", "gpu"] = "cpu",
                 route: Literal["gl/register", "gl/staged"] | None = None) -> None:
        if wait not in ("cpu", "gpu") or route not in ("gl/register", "gl/staged", None):
            raise ValueError("`wait` is 'cpu' or 'gpu', and `route` is 'gl/register' or 'gl/staged'")
        self._sharing, self._home = Sharing(_context.get_proc_address(), route), _here()
        weakref.finalize(self, _close_if_possible, self._sharing, self._home).atexit = False
        self._waits, self._is_closed = wait == "cpu", False
        self._dropped: list[int] = []
        self._open: list[HandOff] = []
        self._unreleased: list[HandOff] = []
        self.route: str = self._sharing.route
        if self._sharing.why_staged:
            warnings.warn(f"pixels go through the host (gl/staged), since {self._sharing.why_staged}",
                          StagedWarning, stacklevel=2)

    def adopt_texture(self, texture: Any) -> "Image":
        """Takes a GL name or a moderngl object, which stays yours. Level 0 is shared."""
        return Image(self, Resource.texture, texture)

    def adopt_renderbuffer(self, renderbuffer: Any) -> "Image":
        """Takes a GL name or a moderngl object, which stays yours."""
        return Image(self, Resource.renderbuffer, renderbuffer)

    def adopt_buffer(self, buffer: Any) -> "Buffer":
        """Takes a GL name or a moderngl object, which stays yours."""
        return Buffer(self, Resource.buffer, buffer)

    def acquire(self, *surfaces: "Surface | Iterable[Surface]") -> "HandOff":
        """For a `with`, within which CUDA has all of them and OpenGL must touch none."""
        return HandOff(self, self._listed(surfaces))

    def acquire_ahead(self, *surfaces: "Surface | Iterable[Surface]") -> None:
        """Starts the next `acquire` of these now. Call it after the draw and the swap.

        OpenGL must not touch them until that hand-off has ended, or until `cancel_ahead`.
        """
        self._enter().acquire_ahead([surface._id for surface in self._listed(surfaces)])

    def cancel_ahead(self) -> None:
        """Gives OpenGL back what was acquired ahead, as for a redraw with no new frame."""
        self._enter().cancel_ahead()

    def release(self) -> None:
        """Ends the hand-offs that an exported tensor kept open beyond their `with`."""
        self._enter()

    def write(self, images: "Iterable[Image]", array: object, *, layout: Layout = "nhwc", flip: bool = False,
              bgr: bool = False, scale: PerChannel = 1.0, bias: PerChannel = 0.0) -> None:
        """Like `Image.write`, from one batch to images of one size and format."""
        self._convert(self._listed([images]), array, True, layout, flip, bgr, scale, bias)

    def read(self, images: "Iterable[Image]", out: Array, *, layout: Layout = "nhwc", flip: bool = False,
             bgr: bool = False, scale: PerChannel = 1.0, bias: PerChannel = 0.0) -> Array:
        """Like `Image.read`, from images of one size and format to one batch."""
        self._convert(self._listed([images]), out, False, layout, flip, bgr, scale, bias)
        return out

    def close(self) -> None:
        """Closes its surfaces too. Call it before you destroy the context, unless the process then ends."""
        if self._is_closed:
            return
        self._enter()
        if self._open:
            raise Error("surfaces are still acquired: leave that `with` first")
        self._sharing.close()
        self._is_closed = True

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        _end(self.close, error)

    def _require_home(self) -> Sharing:
        if self._is_closed:
            raise Error("the Device is closed: make another")
        if _here() != self._home:
            raise Error("a Device belongs to the thread and process that made it: call it from there")
        self._sharing.require_current()
        return self._sharing

    def _enter(self) -> Sharing:
        sharing = self._require_home()
        while self._unreleased:
            self._unreleased[-1]._release()
        while self._dropped:
            sharing.drop(self._dropped.pop())
        return sharing

    def _listed(self, items: Iterable[Any]) -> "list[Surface]":
        surfaces = [it for item in items for it in (item if isinstance(item, Iterable) else [item])]
        for surface in surfaces:
            if not isinstance(surface, Surface) or surface.device is not self:
                raise TypeError(f"a {type(surface).__name__} is not one of this Device's surfaces: pass "
                                "what its adopt_texture, adopt_renderbuffer or adopt_buffer returned")
        return surfaces

    def _convert(self, images: "list[Surface]", array: object, writes: bool, layout: str, flip: bool,
                 bgr: bool, scale: PerChannel, bias: PerChannel) -> None:
        if not images:
            raise ValueError("the list of images is empty")
        ids = [image._id for image in images]
        how = layout, bool(flip), bool(bgr), _per_channel(scale), _per_channel(bias)
        self._move(images, array, writes, lambda it: self._sharing.convert(ids, it, writes, *how))

    def _move(self, surfaces: "list[Surface]", array: object, writes: bool,
              launch: Callable[[object], None]) -> None:
        idle = [surface for surface in surfaces if surface._hand_off is None]
        if idle:
            with HandOff(self, idle):
                return self._move(surfaces, array, writes, launch)
        sharing = self._enter()
        for surface in surfaces:
            assert surface._hand_off is not None
            surface._hand_off._has_written |= writes
            if surface._hand_off._exports and isinstance(surface, Buffer):
                _streams.take_back(sharing, surface._hand_off._exports.streams, False)
        borrowed, stream = _streams.borrow(sharing, array, not writes)
        launch(borrowed)
        _streams.give_back(sharing, stream)


class HandOff:
    """CUDA's turn on some surfaces, from `Device.acquire`."""

    def __init__(self, device: Device, surfaces: "list[Surface]") -> None:
        self._device, self._surfaces = device, list(dict.fromkeys(surfaces))
        self._ids = [surface._id for surface in self._surfaces]
        self._exports: Exports | None = None
        self._has_written: bool = False

    def __enter__(self) -> None:
        self._device._enter().acquire(self._ids)
        self._device._open.append(self)
        for surface in self._surfaces:
            surface._hand_off = self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        # Where this fails, the device's next call tries again.
        self._device._unreleased.append(self)
        _end(self._release, error)

    def _release(self) -> None:
        device = self._device
        device._require_home()
        if self._exports:
            self._exports.take_back(device._waits)
        waits, self._exports, self._has_written = device._waits and self._has_written, None, False
        device._unreleased.remove(self)
        device._open.remove(self)
        for surface in self._surfaces:
            surface._hand_off = None
        device._sharing.release(self._ids, waits)


class Surface:
    """An adopted GL object. Close it before you resize or delete that, and then adopt anew."""

    def __init__(self, device: Device, resource: Resource, source: Any) -> None:
        if hasattr(source, "glo"):
            _require_kind(source, resource)
        name = operator.index(getattr(source, "glo", source))
        if not 0 < name < 1 << 32:
            raise ValueError(f"{name} is no name of a GL object")
        self.device = device
        self._source = source  # moderngl may delete an object that nothing refers to.
        self._hand_off: HandOff | None = None
        self._id = device._enter().adopt(resource, name)
        # The collector may run anywhere, so the device's next call does the work.
        self._drop = weakref.finalize(self, device._dropped.append, self._id)
        self._facts = device._sharing.describe(self._id)

    def close(self) -> None:
        """Stops sharing the object."""
        if not self.device._is_closed:
            self.device._enter()
            if self._hand_off:
                raise Error("the surface is still acquired: leave that `with` first")
            self._drop()
            self.device._enter()


class Image(Surface):
    """A texture or renderbuffer. The layers, faces or slices of one are a batch."""

    def __init__(self, device: Device, resource: Resource, source: Any) -> None:
        super().__init__(device, resource, source)
        self.format, self.width, self.height, self.depth, self.channels = self._facts

    def write(self, array: object, *, layout: Layout = "hwc", flip: bool = False, bgr: bool = False,
              scale: PerChannel = 1.0, bias: PerChannel = 0.0) -> None:
        """Converts the array into the image with one kernel, in a hand-off of its own if none is open.

        Row 0 goes to row 0, unless `flip`. With `bgr`, the array's channels are blue, green, red and alpha.
        An element is the texel's value times `scale`, plus `bias`, where uint8 and normalised formats run
        from 0 to 1. Colours that the array lacks become 0, and alpha 1.
        """
        self.device._convert([self], array, True, layout, flip, bgr, scale, bias)

    def read(self, out: Array, *, layout: Layout = "hwc", flip: bool = False, bgr: bool = False,
             scale: PerChannel = 1.0, bias: PerChannel = 0.0) -> Array:
        """The reverse of `write`. It fills `out` with as many channels as that has, and returns it."""
        self.device._convert([self], out, False, layout, flip, bgr, scale, bias)
        return out


class Buffer(Surface):
    """A buffer of `nbytes` bytes."""

    def __init__(self, device: Device, resource: Resource, source: Any) -> None:
        super().__init__(device, resource, source)
        self.nbytes = self._facts[1]

    def array(self, dtype: object, shape: int | Iterable[int] = -1) -> BufferArray:
        """The acquired buffer, with no copy, for `from_dlpack`. One side of `shape` may be -1.

        Nothing can revoke the tensor that you make of it, so that must be gone before the `with` ends.
        """
        return BufferArray(self._get_exports, self._id, self.nbytes, dtype, shape)

    def write(self, array: object) -> None:
        """Copies the array's bytes to the buffer's start, in a hand-off of its own if none is open."""
        self.device._move([self], array, True, lambda it: self.device._sharing.copy(self._id, it, True))

    def read(self, out: Array) -> Array:
        """Fills `out` from the buffer's start, and returns it."""
        self.device._move([self], out, False, lambda it: self.device._sharing.copy(self._id, it, False))
        return out

    def _get_exports(self) -> Exports:
        sharing = self.device._enter()
        if self._hand_off is None:
            raise Error("the buffer is not acquired: do this within `with device.acquire(buffer):`")
        self._hand_off._exports = self._hand_off._exports or Exports(sharing)
        return self._hand_off._exports
