"""What is written and read, against OpenGL's own transfers."""

import itertools

import numpy as np
import pytest
import torch

RANDOM = np.random.default_rng(1)
TEXELS = {"f1": np.uint8, "f2": np.float16, "f4": np.float32, "nu2": np.uint16, "i4": np.int32}


def codes(*shape):
    return RANDOM.integers(0, 256, shape, np.uint8)


def texels(texture):
    shape = (texture.height, texture.width, texture.components)
    return np.frombuffer(texture.read(), TEXELS[texture.dtype]).reshape(shape)


def values(array):
    return array / np.iinfo(array.dtype).max if array.dtype.kind == "u" else array.astype(float)


@pytest.mark.parametrize("kind", ["f1", "f2", "f4", "nu2"])
def test_each_layout_type_and_order_arrives_and_comes_back(context, device, library, kind):
    for width, components in [(8, 4), (7, 4), (5, 2), (6, 1)]:
        texture = context.texture((width, 5), components, dtype=kind)
        image = device.adopt_texture(texture)
        assert (image.width, image.height, image.channels) == (width, 5, components)
        for number, (layout, dtype, channels) in enumerate(itertools.product(
                ["hwc", "chw"], [np.uint8, np.float16, np.float32], range(1, components + 1))):
            how = {"layout": layout, "flip": number % 3 == 0, "bgr": channels > 2 and number % 5 < 2}
            sent = codes(5, width, channels)
            sent = sent if dtype == np.uint8 else (sent / 255).astype(dtype)
            array = np.ascontiguousarray(sent if layout == "hwc" else sent.transpose(2, 0, 1))
            image.write(library.from_numpy(array), **how)
            expected = np.broadcast_to([0., 0, 0, 1], (5, width, 4)).copy()
            expected[..., :channels] = values(sent)[::-1 if how["flip"] else 1]
            expected = expected[..., [2, 1, 0, 3] if how["bgr"] else [0, 1, 2, 3]][..., :components]
            np.testing.assert_allclose(values(texels(texture)), expected, atol=5e-4, err_msg=str(how))
            if library.name != "jax.numpy":
                back = image.read(library.from_numpy(np.ones_like(array)), **how)
                np.testing.assert_allclose(values(library.to_numpy(back)), values(array), atol=5e-4)


@pytest.mark.parametrize("where", ["cpu", "cuda"])
def test_views_of_a_tensor_need_no_copy_and_nothing_beside_them_is_written(context, device, shares, where):
    if where == "cuda" and not shares:
        pytest.skip("it needs a GPU")
    texture = context.texture((8, 6), 4)
    image = device.adopt_texture(texture)
    whole = torch.tensor(codes(2, 4, 14, 20), device=where) / 255
    for tensor in (whole.contiguous(memory_format=torch.channels_last), whole.bfloat16(),
                   whole.clone().requires_grad_()):
        view = tensor[1, :3, 1:13:2, 3:11]
        image.write(view, layout="chw")
        expected = (view.detach().float() * 255).round().permute(1, 2, 0).cpu().numpy()
        np.testing.assert_array_equal(texels(texture)[..., :3], expected)
        out = torch.zeros_like(tensor)
        image.read(out[1, :3, 1:13:2, 3:11], layout="chw")
        np.testing.assert_allclose(out[1, :3, 1:13:2, 3:11].float().cpu(), view.detach().float().cpu(),
                                   atol=4e-3)
        out[1, :3, 1:13:2, 3:11] = 0
        assert not out.any()
    image.write(torch.full((1, 1, 1), 0.2, device=where).expand(6, 8, 3))
    assert (texels(texture) == [51, 51, 51, 255]).all()


def test_numpy_may_be_reversed_read_only_or_without_a_channel_axis(context, device):
    texture, mask = context.texture((8, 6), 3), context.texture((8, 6), 1)
    sent = np.frombuffer(codes(6, 8, 3).tobytes(), np.uint8).reshape(6, 8, 3)[::-1, ::-1, ::-1]
    device.adopt_texture(texture).write(sent)
    device.adopt_texture(mask.glo).write(sent[..., 0])
    np.testing.assert_array_equal(texels(texture), sent)
    np.testing.assert_array_equal(texels(mask)[..., 0], sent[..., 0])


def test_floats_are_clamped_and_scaled_and_integers_pass_unchanged(context, device):
    texture, labels = context.texture((4, 1), 1), context.texture((4, 1), 1, dtype="i4")
    image = device.adopt_texture(texture)
    image.write(np.array([[-3, 0.2, 7, np.nan]], np.float32))
    assert texels(texture).ravel().tolist() == [0, 51, 255, 0]
    np.testing.assert_allclose(image.read(np.empty((1, 4), np.float32), scale=np.float32(2), bias=[-1]),
                               [[-1, -0.6, 1, -1]], atol=1e-6)
    sent = np.array([[-1, -2**31, 2**31 - 1, 5]], np.int32)
    device.adopt_texture(labels).write(sent)
    np.testing.assert_array_equal(texels(labels)[..., 0], sent)


@pytest.mark.parametrize("height", [1, 8, 9, 17, 31, 130])
@pytest.mark.parametrize("dtype", ["u1", "f2", "f4"])
def test_every_row_arrives_at_any_height(context, device, dtype, height):
    texture, sent = context.texture((12, height), 4), codes(height, 12, 4)
    image, given = device.adopt_texture(texture), sent if dtype == "u1" else (sent / 255).astype(dtype)
    for layout, array in ("hwc", given), ("chw", given.transpose(2, 0, 1).copy()):
        texture.write(bytes(sent.size))
        image.write(array, layout=layout)
        np.testing.assert_array_equal(texels(texture), sent)
        np.testing.assert_allclose(image.read(np.zeros_like(array), layout=layout), array, atol=1e-3)


def test_bfloat16_is_rounded_as_torch_does(context, device):
    sent = RANDOM.integers(0, 1 << 32, (16, 8, 4), np.uint32)
    sent[:4] = sent[:4] >> 16 << 16 | 0x8000
    sent[4, 0] = 0x7F800000, 0xFF800000, 0xFFFFFFFF, 0x7F7FFFFF
    floats = torch.from_numpy(sent.view(np.float32))
    image = device.adopt_texture(context.texture((8, 16), 4, sent, dtype="f4"))
    back = image.read(torch.empty_like(floats, dtype=torch.bfloat16))
    torch.testing.assert_close(back, floats.bfloat16(), rtol=0, atol=0, equal_nan=True)


def test_bytes_are_scaled_too(context, device):
    texture, sent = context.texture((8, 4), 4), codes(4, 8, 4)
    image = device.adopt_texture(texture)
    image.write(sent, scale=-1, bias=1)
    np.testing.assert_array_equal(texels(texture), 255 - sent)
    np.testing.assert_array_equal(image.read(np.empty_like(sent), scale=-1, bias=1), sent)


@pytest.mark.parametrize("count", [3, 130])
def test_many_images_go_to_one_batch_and_back(context, device, library, count):
    sent = codes(count, 4, 8, 4)
    textures = [context.texture((8, 4), 4) for _ in sent]
    images = [device.adopt_texture(texture) for texture in textures]
    device.write(images, library.from_numpy(sent))
    np.testing.assert_array_equal([texels(texture) for texture in textures], sent)
    if library.name != "jax.numpy":
        batch = device.read(images, library.from_numpy(np.zeros((count, 3, 4, 8), np.float32)), layout="nchw")
        np.testing.assert_allclose(library.to_numpy(batch), sent.transpose(0, 3, 1, 2)[:, :3] / 255,
                                   atol=1e-6)


@pytest.mark.parametrize("maker", ["texture_array", "texture3d"])
def test_layers_and_slices_are_a_batch(context, device, maker):
    texture, sent = getattr(context, maker)((8, 4, 3), 4), codes(3, 4, 8, 4)
    image = device.adopt_texture(texture)
    image.write(sent, layout="nhwc")
    assert texture.read() == sent.tobytes()
    np.testing.assert_array_equal(image.read(np.zeros_like(sent), layout="nhwc"), sent)


def test_each_frame_sees_what_was_drawn_last(context, device):
    target = context.renderbuffer((8, 8))
    image, framebuffer = device.adopt_renderbuffer(target), context.framebuffer(target)
    for frame in range(6):
        framebuffer.clear(frame * 40 / 255, 0, 0, 1)
        assert (image.read(np.empty((8, 8), np.uint8)) == frame * 40).all()
        if frame % 2:
            device.acquire_ahead(image)
            device.cancel_ahead()


def test_acquiring_ahead_keeps_the_pixels_and_ends_with_any_hand_off(context, device):
    first, second = (context.texture((8, 8), 4, codes(8, 8, 4)) for _ in range(2))
    kept, images = second.read(), [device.adopt_texture(first), device.adopt_texture(second)]
    for _ in range(3):
        device.acquire_ahead(images)
        images[0].write(sent := codes(8, 8, 4))
        assert (first.read(), second.read()) == (sent.tobytes(), kept)


def test_a_buffer_is_handed_out_with_no_copy(context, device, shares):
    buffer = context.buffer(np.arange(12, dtype=np.float32))
    points = device.adopt_buffer(buffer)
    for _ in range(2):
        with device.acquire(points):
            torch.from_dlpack(points.array("float32", (-1, 3)))[:, 1] += 10
    assert np.frombuffer(buffer.read(), np.float32).tolist()[:5] == [0, 21, 2, 3, 24]
    if not shares:
        with device.acquire(points):
            np.from_dlpack(points.array(np.float32))[:] = 7
        assert (np.frombuffer(buffer.read(), np.float32) == 7).all()


def test_a_buffer_takes_and_gives_bytes(context, device, library):
    buffer, sent = context.buffer(bytes(100)), np.arange(20, dtype=np.int32)
    points = device.adopt_buffer(buffer)
    points.write(library.from_numpy(sent))
    assert buffer.read() == sent.tobytes() + bytes(20)
    np.testing.assert_array_equal(points.read(np.zeros(40, np.int32)[::2]), sent)
