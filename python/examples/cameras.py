"""A simulator's cameras go into one batch, in one hand-off and one launch. Needs torch and moderngl."""

import moderngl
import torch
from interopbench import gl

COUNT, SIDE = 16, 128
context = moderngl.create_context(standalone=True, backend="egl")
textures = [context.texture((SIDE, SIDE), 4) for _ in range(COUNT)]
targets = [context.framebuffer(texture) for texture in textures]
batch = torch.empty(COUNT, 3, SIDE, SIDE, device="cuda" if torch.cuda.is_available() else "cpu")

with gl.Device() as device:
    cameras = [device.adopt_texture(texture) for texture in textures]
    for step in range(5):
        colours = torch.randint(256, (COUNT, 3)) / 255
        for target, colour in zip(targets, colours.tolist()):
            target.clear(*colour)  # Your scene is drawn here.
        device.read(cameras, out=batch, layout="nchw", flip=True)
        assert torch.allclose(batch.cpu(), colours[:, :, None, None].expand_as(batch))
print("The pixels are right.")
