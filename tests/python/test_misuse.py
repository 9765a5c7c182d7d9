"""Each mistake raises an exception that says what to do, or just works."""

import ctypes
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import moderngl
import numpy as np
import pytest
import torch
from interopbench import gl

WHITE = np.full((4, 8, 4), 255, np.uint8)


@pytest.fixture
def texture(context):
    return context.texture((8, 4), 4, bytes(128))


@pytest.fixture
def image(device, texture):
    return device.adopt_texture(texture)


@pytest.mark.parametrize("array, how, kind, words", [
    (WHITE.transpose(2, 0, 1), {}, ValueError,
     r"shape is \(4, 4, 8\), but the layout hwc needs \(4, 8, 1 to 4\)"),
    (WHITE[None], {}, ValueError, "another layout"),
    (WHITE[..., :0], {}, ValueError, "empty|1 to 4"),
    (WHITE, {"layout": "whc"}, ValueError, "no layout"),
    (WHITE[..., :2], {"bgr": True}, ValueError, "3 or 4 channels"),
    (WHITE, {"scale": [1, 2]}, ValueError, "one for each"),
    (WHITE, {"scale": 0}, gl.Error, "scale of 0"),
    (WHITE.astype(float), {}, TypeError, "convert the array"),
    (WHITE.astype(">f4"), {}, TypeError, "no array of plain numbers"),
    (WHITE.astype(np.int32), {}, ValueError, "integer formats"),
    (WHITE.tolist(), {}, TypeError, "no array"),
    (None, {}, TypeError, "no array"),
    (torch.empty(4, 8, 4, device="meta"), {}, TypeError, "no plain memory"),
])
def test_a_wrong_array_changes_nothing(image, texture, array, how, kind, words):
    with pytest.raises(kind, match=words):
        image.write(array, **how)
    assert texture.read() == bytes(128)
    image.write(WHITE)
    assert texture.read() == WHITE.tobytes()


def test_out_must_be_writable_and_not_broadcast(image):
    with pytest.raises(TypeError, match="can be written"):
        image.read(np.broadcast_to(WHITE, WHITE.shape))
    with pytest.raises(ValueError, match="share memory"):
        image.read(torch.zeros(1, 1, 4).expand(4, 8, 4))


def test_autograd_knows_that_out_has_changed(image):
    weight, out = torch.ones(1, requires_grad=True), torch.zeros(4, 8, 4)
    loss = (weight * out).sum()
    image.read(out)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()
    with torch.inference_mode():
        assert not image.read(torch.ones(4, 8, 4)).any()


def test_the_programs_own_exception_comes_first(context, route):
    with pytest.raises(KeyError), pytest.warns(RuntimeWarning), gl.Device(route=route) as device:
        points = device.adopt_buffer(context.buffer(bytes(16)))
        with device.acquire(points):
            kept = torch.from_dlpack(points.array("uint8"))
            raise KeyError
    del kept
    device.close()


def test_what_cannot_be_adopted_is_named(context, device, texture):
    for adopt, source, kind, words in [
            (device.adopt_texture, 9999, gl.Error, "no such texture"),
            (device.adopt_texture, -1, ValueError, "no name"),
            (device.adopt_buffer, texture, TypeError, "use adopt_texture"),
            (device.adopt_texture, context.texture((4, 4), 4, samples=4), gl.Error, "resolve it"),
            (device.adopt_renderbuffer, context.renderbuffer((4, 4), samples=4), gl.Error, "resolve it"),
            (device.adopt_texture, context.texture((4, 4), 3, dtype="f4"), gl.Error, "use rgba32f"),
            (device.adopt_texture, context.depth_texture((4, 4)), gl.Error, "R32F texture in a shader"),
            (device.adopt_buffer, context.simple_framebuffer((4, 4)), TypeError, "color_attachments")]:
        with pytest.raises(kind, match=words):
            adopt(source)
    with pytest.raises(TypeError, match="adopt_texture"):
        device.acquire(texture)


def test_an_exception_inside_with_ends_the_hand_off(device, image, texture):
    with pytest.raises(KeyError), device.acquire(image):
        image.write(WHITE)
        raise KeyError
    assert texture.read() == WHITE.tobytes()


def test_an_acquired_surface_is_neither_acquired_again_nor_closed(device, image):
    with device.acquire(image, image):
        for call in (device.acquire(image).__enter__, image.close, device.close,
                     lambda: device.acquire_ahead(image)):
            with pytest.raises(gl.Error, match="leave that `with`"):
                call()
    image.close()
    with pytest.raises(gl.Error, match="closed"):
        image.write(WHITE)


def test_a_deleted_texture_raises_also_where_a_new_one_has_its_name(context, device, image, texture):
    name = texture.glo
    texture.release()
    with pytest.raises(gl.Error, match="adopt the object again"):
        image.write(WHITE)
    newer = next((it for it in (context.texture((8, 4), 4, bytes(128)) for _ in range(50)) if it.glo == name),
                 None)
    if newer is None:
        pytest.skip("this driver does not use a name again")
    with pytest.raises(gl.Error, match="a new object has its name"):
        image.write(WHITE)
    device.adopt_texture(newer).write(WHITE)
    assert newer.read() == WHITE.tobytes()


def test_storage_that_is_specified_anew_works_at_its_old_size_and_raises_at_another(context, device, image,
                                                                                    texture):
    specify = ctypes.CDLL("libGL.so.1").glTexImage2D
    buffer = context.buffer(bytes(128))
    points = device.adopt_buffer(buffer)
    for _ in range(2):
        image.write(WHITE)
        points.write(WHITE)
        assert texture.read() == buffer.read() == WHITE.tobytes()
        texture.use()
        specify(0x0DE1, 0, 0x8058, 8, 4, 0, 0x1908, 0x1401, bytes(128))
        buffer.orphan()
    specify(0x0DE1, 0, 0x8058, 16, 4, 0, 0x1908, 0x1401, None)
    # NVIDIA's driver refuses to resize a texture that is registered.
    was_refused = context.error != "GL_NO_ERROR"
    buffer.orphan(64)
    for surface in [points] if was_refused else [image, points]:
        with pytest.raises(gl.Error, match="has changed since it was adopted"):
            surface.write(WHITE)


def test_another_thread_or_context_raises(context, device, image, texture):
    with ThreadPoolExecutor() as threads, pytest.raises(gl.Error, match="thread"):
        threads.submit(image.write, WHITE).result()
    with pytest.raises(gl.Error, match="make that one current"), device.acquire(image):
        image.write(WHITE)
        other = moderngl.create_context(standalone=True, backend="egl")
    other.release()
    context.__enter__()
    device.release()
    assert texture.read() == WHITE.tobytes()


def test_a_surface_may_be_collected_on_another_thread(device, texture):
    held = [device.adopt_texture(texture)]
    with ThreadPoolExecutor() as threads:
        threads.submit(held.clear).result()
    device.adopt_texture(texture).write(WHITE)
    assert texture.read() == WHITE.tobytes()


def test_a_release_raises_and_keeps_the_mapping_while_an_exported_tensor_lives(context, device):
    buffer = context.buffer(bytes(16))
    points = device.adopt_buffer(buffer)
    with pytest.raises(gl.Error, match="not acquired"):
        points.array("float32")
    with pytest.raises(BufferError, match="`del` it"), device.acquire(points):
        array = points.array("float32", (2, -1))
        view = torch.from_dlpack(array)[1]
    view += 3
    for call in (device.release, device.close, points.close):
        with pytest.raises(BufferError):
            call()
    del view
    device.release()
    assert np.frombuffer(buffer.read(), np.float32).tolist() == [0, 0, 3, 3]
    with pytest.raises(gl.Error, match="not acquired"):
        torch.from_dlpack(array)
    with device.acquire(points):
        for dtype, shape in [("float32", 5), ("float32", (-1, 3)), ("float32", (-1, -1)), ("complex", 1)]:
            with pytest.raises((TypeError, ValueError), match="does not fit|no dtype"):
                points.array(dtype, shape)
        cycle = [torch.from_dlpack(points.array(torch.uint8))]
        cycle.append(cycle)
        del cycle


START = """
import moderngl, numpy, sys
from interopbench import gl
context = moderngl.create_context(standalone=True, backend="egl")
device = gl.Device()
assert not {"torch", "cupy", "jax"} & sys.modules.keys()
texture = context.texture((8, 4), 4)
image, points = device.adopt_texture(texture), device.adopt_buffer(context.buffer(bytes(16)))
image.write(numpy.ones((4, 8, 4), "f"))
assert set(texture.read()) == {255}
"""


def run(program, **environment):
    return subprocess.run([sys.executable, "-c", textwrap.dedent(program)], capture_output=True, text=True,
                          timeout=60,
                          env={**os.environ, **environment})


@pytest.mark.parametrize("ending", [
    "", "device.acquire_ahead(image, points)", "context.release()",
    "context.release(); del image, points, device",
    "device.acquire(points).__enter__(); capsule = points.array('uint8').__dlpack__(); del device, points",
    "device.close(); image.close(); device.close()"])
def test_the_interpreter_may_exit_at_any_point(ending):
    result = run(START + ending)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr


def test_with_no_gpu_and_an_old_context_it_runs_and_warns_once():
    result = run(START + "gl.Device(route='gl/staged'); print(device.route)", CUDA_VISIBLE_DEVICES="",
                 MESA_GL_VERSION_OVERRIDE="3.3")
    assert result.stdout == "gl/staged\n", result.stderr
    assert result.stderr.count("StagedWarning") == 1 and "CUDA" in result.stderr


def test_a_device_needs_a_context():
    assert "make your window or EGL context first" in run("from interopbench import gl; gl.Device()").stderr
