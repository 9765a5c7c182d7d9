"""A network makes a picture, and a window shows it. Needs torch, moderngl and glfw."""

import glfw
import moderngl
import torch
from interopbench import gl

WIDTH, HEIGHT, FRAMES = 640, 360, 60
where = "cuda" if torch.cuda.is_available() else "cpu"

glfw.init()
window = glfw.create_window(WIDTH, HEIGHT, "viewer", None, None)
glfw.make_context_current(window)
context = moderngl.create_context()
texture = context.texture((WIDTH, HEIGHT), 4)
screen = context.vertex_array(context.program(
    vertex_shader="""#version 330
        out vec2 place;
        void main() {
          place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2;
          gl_Position = vec4(place * 2 - 1, 0, 1);
        }""",
    fragment_shader="""#version 330
        in vec2 place; out vec4 colour; uniform sampler2D picture;
        void main() { colour = texture(picture, place); }"""), [])

net = torch.nn.Sequential(torch.nn.Conv2d(2, 3, 1), torch.nn.Sigmoid()).to(where)
rays = torch.stack(torch.meshgrid(torch.linspace(0, 9, HEIGHT), torch.linspace(0, 9, WIDTH), indexing="ij"))
rays = rays.to(where)

with gl.Device() as device, torch.no_grad():
    image = device.adopt_texture(texture)
    for frame in range(FRAMES):
        with device.acquire(image):
            picture = net(torch.sin(rays + frame / 10))
            image.write(picture, layout="chw", flip=True)
        texture.use()
        screen.render(vertices=3)
        if frame == FRAMES - 1:
            shown = bytearray(context.screen.read((0, 0, WIDTH, HEIGHT)))
        glfw.swap_buffers(window)
        device.acquire_ahead(image)
        glfw.poll_events()
glfw.terminate()

expected = picture.cpu().permute(1, 2, 0).flip(0) * 255
assert (torch.frombuffer(shown, dtype=torch.uint8).view(HEIGHT, WIDTH, 3) - expected).abs().max() <= 1
print("The pixels are right.")
