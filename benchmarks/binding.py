"""The Python binding against the same programs written by hand on cuda-bindings.

    python3 benchmarks/binding.py build/bin

It needs an NVIDIA GPU, the wheel, torch, moderngl and cuda-bindings. Times are medians in microseconds, from
rounds that alternate, and each way's pixels are checked.
"""

import functools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import moderngl
import torch
from cuda.bindings import runtime
from interopbench import gl

WIDTH, HEIGHT, TEXTURE_2D = 1920, 1080, 0x0DE1
ON_DEVICE = runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice
Action = Callable[[], object]

torch.set_grad_enabled(False)
torch.zeros(1, device="cuda")
context = moderngl.create_context(standalone=True, backend="egl")
triangle = context.vertex_array(context.program(
    vertex_shader="""#version 330
        out vec2 place;
        void main() {
          place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2;
          gl_Position = vec4(place * 2 - 1, 0, 1);
        }""",
    fragment_shader="""#version 330
        in vec2 place; out vec4 colour; uniform sampler2D picture;
        void main() { colour = texture(picture, place); }"""), [])


def call(result: tuple[Any, ...]) -> Any:
    if result[0] != 0:
        raise RuntimeError(f"CUDA gave {result[0]!r}")
    return result[-1]


def draw(target: Any, texture: Any) -> None:
    target.use()
    texture.use()
    triangle.render(vertices=3)


def pixels(source: Any, **how: int) -> torch.Tensor:
    return torch.frombuffer(bytearray(source.read(**how)), dtype=torch.uint8).cuda().int()


def frame_times(frame: Action, after: Action = lambda: None, hz: float = 0, frames: int = 60) -> list[float]:
    times, due = [], time.perf_counter()
    for _ in range(frames):
        start = time.perf_counter()
        frame()
        times.append(1e6 * (time.perf_counter() - start))
        after()
        while hz and due < time.perf_counter():
            due += 1 / hz
        while time.perf_counter() < due:
            pass
    return times[10:]


def alternate(ways: dict[str, Callable[[], list[float]]]) -> dict[str, float]:
    rounds = [{name: way() for name, way in ways.items()} for _ in range(3)]
    return {name: statistics.median(it for one in rounds for it in one[name]) for name in ways}


class Viewer:
    """A network of about 2.4 ms makes a 1080p picture, at 144 Hz."""

    def __init__(self) -> None:
        self.rays = torch.rand(HEIGHT, WIDTH, 8, device="cuda", dtype=torch.half)
        self.screen = context.simple_framebuffer((WIDTH, HEIGHT))
        self.texture = context.texture((WIDTH, HEIGHT), 4)
        for width in range(32, 256, 8):
            layers = [torch.nn.Linear(8, width), torch.nn.ReLU(), torch.nn.Linear(width, width),
                      torch.nn.ReLU(),
                      torch.nn.Linear(width, width), torch.nn.ReLU(), torch.nn.Linear(width, 4),
                      torch.nn.Sigmoid()]
            self.net = torch.nn.Sequential(*layers).cuda().half()
            if statistics.median(frame_times(self.net_alone, frames=15)) > 2300:
                break

    def net_alone(self) -> None:
        self.net(self.rays)
        torch.cuda.synchronize()

    def show(self) -> None:
        draw(self.screen, self.texture)
        context.finish()

    def converted(self) -> torch.Tensor:
        return (self.net(self.rays) * 255).to(torch.uint8)

    def timed(self, fill: Action, after: Action = lambda: None) -> list[float]:
        self.texture.write(bytes(4 * WIDTH * HEIGHT))
        times = frame_times(lambda: (fill(), self.show()), after, 144)
        if (pixels(self.screen, components=4) - self.converted().flatten()).abs().max() > 1:
            raise RuntimeError("the pixels are wrong")
        return times

    def through_host(self) -> list[float]:
        return self.timed(lambda: self.texture.write(self.converted().cpu().numpy()))

    def by_hand(self) -> list[float]:
        resource = call(runtime.cudaGraphicsGLRegisterImage(self.texture.glo, TEXTURE_2D, 0))

        def fill() -> None:
            picture = self.converted()
            call(runtime.cudaGraphicsMapResources(1, resource, 0))
            array = call(runtime.cudaGraphicsSubResourceGetMappedArray(resource, 0, 0))
            call(runtime.cudaMemcpy2DToArray(array, 0, 0, picture.data_ptr(), 4 * WIDTH, 4 * WIDTH, HEIGHT,
                                             ON_DEVICE))
            call(runtime.cudaGraphicsUnmapResources(1, resource, 0))

        times = self.timed(fill)
        call(runtime.cudaGraphicsUnregisterResource(resource))
        return times

    def bound(self, order: str, wait: Any) -> list[float]:
        with gl.Device(route="gl/register", wait=wait) as device:
            image = device.adopt_texture(self.texture)

            def fill() -> None:
                with device.acquire([] if order == "late" else image):
                    image.write(self.net(self.rays))

            return self.timed(fill, lambda: device.acquire_ahead(image) if order == "ahead" else None)


def compare_viewers() -> None:
    viewer = Viewer()
    times = alternate({
        "net": lambda: frame_times(viewer.net_alone, hz=144),
        "draw": lambda: frame_times(viewer.show, hz=144),
        "through the host": viewer.through_host, "by hand": viewer.by_hand,
        **{f"binding, {order}, wait={wait}": functools.partial(viewer.bound, order, wait)
           for order in ("late", "early", "ahead") for wait in ("gpu", "cpu")}})
    net, drawing = times.pop("net"), times.pop("draw")
    lost = {name: us - net - drawing for name, us in times.items()}
    print(f"A viewer, whose net alone takes {net:.0f} and whose draw {drawing:.0f}")
    for name, us in lost.items():
        print(f"  {name:28} loses {us:6.0f}   by hand {lost['by hand'] / us:5.2f} times that, "
              f"the host {lost['through the host'] / us:5.1f}")


def compare_cameras() -> None:
    count, side = 16, 128
    scene = context.texture((side, side), 4, torch.randint(256, (side, side, 4), dtype=torch.uint8).numpy())
    textures = [context.texture((side, side), 4) for _ in range(count)]
    targets = [context.framebuffer(texture) for texture in textures]
    raw = torch.zeros(count, side, side, 4, dtype=torch.uint8, device="cuda")
    batch = torch.zeros(count, 3, side, side, dtype=torch.half, device="cuda")
    net = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 8, 4), torch.nn.ReLU(), torch.nn.Flatten(),
                              torch.nn.LazyLinear(8)).cuda().half()

    def timed(read: Action) -> list[float]:
        batch.zero_()
        times = frame_times(lambda: ([draw(target, scene) for target in targets], read(), net(batch),
                                     torch.cuda.synchronize()))
        if (batch.permute(0, 2, 3, 1) * 255 - pixels(scene).view(side, side, 4)[..., :3]).abs().max() > 1:
            raise RuntimeError("the pixels are wrong")
        return times

    def by_hand() -> list[float]:
        resources = [call(runtime.cudaGraphicsGLRegisterImage(it.glo, TEXTURE_2D, 0)) for it in textures]
        addresses = [image.data_ptr() for image in raw]

        def read() -> None:
            for resource, address in zip(resources, addresses):
                call(runtime.cudaGraphicsMapResources(1, resource, 0))
                array = call(runtime.cudaGraphicsSubResourceGetMappedArray(resource, 0, 0))
                call(runtime.cudaMemcpy2DFromArray(address, 4 * side, array, 0, 0, 4 * side, side, ON_DEVICE))
                call(runtime.cudaGraphicsUnmapResources(1, resource, 0))
            torch.div(raw.permute(0, 3, 1, 2)[:, :3].half(), 255, out=batch)

        times = timed(read)
        for resource in resources:
            call(runtime.cudaGraphicsUnregisterResource(resource))
        return times

    def bound() -> list[float]:
        with gl.Device(route="gl/register") as device:
            cameras = [device.adopt_texture(texture) for texture in textures]
            return timed(lambda: device.read(cameras, out=batch, layout="nchw"))

    hand, ours = alternate({"by hand": by_hand, "binding": bound}).values()
    print(f"A step with 16 cameras: by hand {hand:.0f}, binding {ours:.0f}, "
          f"which is {hand / ours:.2f} times as fast")


def compare_calls(programs: Path) -> None:
    native = float(subprocess.check_output([programs / "interopbench_hand_off_calls"], timeout=60))
    picture = torch.rand(3, HEIGHT, WIDTH, device="cuda")
    with gl.Device(route="gl/register", wait="gpu") as device:
        image = device.adopt_texture(context.texture((WIDTH, HEIGHT), 4))

        def hand_off() -> None:
            with device.acquire(image):
                image.write(picture, layout="chw")

        ours = statistics.median(frame_times(hand_off, torch.cuda.synchronize, frames=500))
    print(f"The CPU in an acquire, a write and a release: C++ {native:.1f}, Python {ours:.1f}, "
          f"which is {ours - native:.1f} more")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(torch.cuda.get_device_name())
    compare_calls(Path(sys.argv[1]))
    compare_cameras()
    compare_viewers()
