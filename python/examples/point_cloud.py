"""PyTorch moves points in OpenGL's own vertex buffer. Needs torch and moderngl."""

import moderngl
import torch
from interopbench import gl

SIDE, STEPS = 64, 10
context = moderngl.create_context(standalone=True, backend="egl")
target = context.simple_framebuffer((SIDE, SIDE))
start = torch.stack([torch.zeros(SIDE), torch.arange(SIDE), torch.zeros(SIDE)], dim=1)
buffer = context.buffer(start.numpy())
cloud = context.vertex_array(context.program(
    vertex_shader="""#version 330
        in vec3 pixel;
        void main() { gl_Position = vec4((pixel.xy + 0.5) / 32 - 1, 0, 1); }""",
    fragment_shader="""#version 330
        out vec4 colour;
        void main() { colour = vec4(1); }"""), buffer, "pixel")
velocity = torch.tensor([2.0, 0, 0], device="cuda" if torch.cuda.is_available() else "cpu")

with gl.Device() as device:
    points = device.adopt_buffer(buffer)
    for _ in range(STEPS):
        with device.acquire(points):
            # The tensor has no name, and so is gone when the `with` ends.
            torch.from_dlpack(points.array("float32", (-1, 3))).add_(velocity)
        target.use()
        target.clear()
        cloud.render(moderngl.POINTS)

red = torch.frombuffer(bytearray(target.read(components=1)), dtype=torch.uint8).view(SIDE, SIDE)
assert red.nonzero().tolist() == [[row, 2 * STEPS] for row in range(SIDE)]
print("The pixels are right.")
