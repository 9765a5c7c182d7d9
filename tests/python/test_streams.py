"""Ordering with the caller's streams, behind kernels that are slow enough to show its absence."""

import numpy as np
import pytest
import torch
from interopbench import _streams, gl

SHAPE = (64, 64, 4)


class Torch:
    def __init__(self):
        self.stream = torch.cuda.Stream()
        self.xp = torch

    def side(self):
        return torch.cuda.stream(self.stream)

    def full(self, value):
        return torch.full(SHAPE, value, dtype=torch.uint8, device="cuda")

    def delay(self):
        """Of the current stream, by about 20 ms of fixed work."""
        for _ in range(40):
            self.ballast.add_(1)

    def start(self):
        self.ballast = torch.zeros(1 << 28, device="cuda")


class CuPy(Torch):
    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        self.stream = self.xp.cuda.Stream(non_blocking=True)

    def side(self):
        return self.stream

    def full(self, value):
        return self.xp.full(SHAPE, value, np.uint8)

    def delay(self):
        for _ in range(40):
            self.ballast += 1

    def start(self):
        self.ballast = self.xp.zeros(1 << 28, np.float32)


def producer_is_slow(it, context, device):
    texture, array = context.texture((64, 64), 4), it.full(0)
    image = device.adopt_texture(texture)
    torch.cuda.synchronize()
    with it.side():
        it.delay()
        array += 7
        image.write(array)
    return set(texture.read())


def source_is_overwritten_at_once(it, context, device):
    texture, array = context.texture((64, 64), 4), it.full(7)
    image = device.adopt_texture(texture)
    torch.cuda.synchronize()
    with device.acquire(image):
        it.delay()
        with it.side():
            image.write(array)
            array += 1
    return set(texture.read())


def result_is_used_at_once(it, context, device):
    image, out = device.adopt_texture(context.texture((64, 64), 4, bytes([6]) * (64 * 64 * 4))), it.full(0)
    torch.cuda.synchronize()
    it.delay()
    with it.side():
        image.read(out)
        out += 1
    torch.cuda.synchronize()
    return set(out.flatten().tolist())


def buffer_is_written_slowly(it, context, device):
    buffer = context.buffer(bytes([6]) * 4096)
    points = device.adopt_buffer(buffer)
    with it.side(), device.acquire(points):
        array = it.xp.from_dlpack(points.array("uint8"))
        it.delay()
        array += 1
        del array
    return set(buffer.read())


SITUATIONS = [producer_is_slow, source_is_overwritten_at_once, result_is_used_at_once,
              buffer_is_written_slowly]


@pytest.fixture(params=[Torch, CuPy])
def slow(request, shares):
    if not shares:
        pytest.skip("it needs a GPU")
    library = request.param()
    library.start()
    # Loading a kernel waits for the GPU, which would hide what is tested.
    array = library.full(0)
    array += 1
    library.delay()
    yield library
    torch.cuda.synchronize()


@pytest.mark.parametrize("wait", ["cpu", "gpu"])
@pytest.mark.parametrize("situation", SITUATIONS)
def test_side_streams_are_ordered_both_ways(context, route, slow, situation, wait):
    with gl.Device(route=route, wait=wait) as device:
        # The first loads our kernel, which waits for the GPU.
        assert [situation(slow, context, device) for _ in range(2)] == [{7}, {7}]


@pytest.mark.parametrize("situation", SITUATIONS)
def test_those_tests_fail_without_the_ordering(context, slow, situation, monkeypatch):
    def unordered(sharing, array, is_written):
        return array.__dlpack__(stream=-1), None

    with gl.Device(wait="gpu") as device:
        situation(slow, context, device)
        monkeypatch.setattr(_streams, "borrow", unordered)
        for name in ("give_back", "take_back"):
            monkeypatch.setattr(_streams, name, lambda *arguments: None)
        assert situation(slow, context, device) != {7}
        torch.cuda.synchronize()


def test_jax_gives_a_slow_result_and_reads_a_buffer(context, device, shares):
    if not shares:
        pytest.skip("it needs a GPU")
    jax = pytest.importorskip("jax")
    texture, points = context.texture((64, 64),
                                      4), device.adopt_buffer(context.buffer(np.arange(64, dtype=np.float32)))
    image = device.adopt_texture(texture)

    @jax.jit
    def slowly(start):
        total = jax.lax.fori_loop(0, 7, lambda _, it: it + 1, jax.numpy.full(1 << 28, start, np.float32),
                                  unroll=False)
        return jax.numpy.full(SHAPE, total.min(), np.uint8)

    for start in range(3):
        image.write(slowly(start))
        assert set(texture.read()) == {start + 7}
    with pytest.raises(TypeError, match="cannot be written"):
        image.read(slowly(0))
    with device.acquire(points):
        total = jax.dlpack.from_dlpack(points.array("float32")).sum()
    assert total == 63 * 32
