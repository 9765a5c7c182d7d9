"""PyTorch programs as people write them, for `interopbench watch`. Each prints its own times as JSON.

    programs.py [--alone] [--lock FILE] 'viewer order=late hz=144'

A word such as `hz=144` sets a field of Options. With --alone, each side's work is also timed by itself.
"""

import argparse
import fcntl
import itertools
import json
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import interop
import torch
from interop import Buffer, Texture, acquire, gl, release


@dataclass
class Options:
    frames: int = 200
    windows: int = 1
    hz: float = 0
    pace: str = "spin"  # Or "sleep".
    sleep_ms: float = 0
    work_ms: float = 0
    order: str = "late"  # Or "early" or "ahead"; or "never", which maps once at the start.
    wait: str = "gpu"
    host: str = ""  # "bytes" or "floats" go through the host.
    register: str = "once"  # Or "each" frame, or "leak".
    maps: str = "each"  # Or "one" call, or an "atlas".
    layers: int = 5
    also_shares: int = 0
    first_copies: int = 0


def network(widths: list[int]) -> torch.nn.Module:
    layers = [(torch.nn.Linear(a, b), torch.nn.ReLU()) for a, b in itertools.pairwise(widths)]
    return torch.nn.Sequential(*itertools.chain(*layers)).cuda().half()


class Program:
    """`frame` ends when the GPU has finished it."""

    hand_offs = surfaces = 0

    def __init__(self, options: Options) -> None:
        self.options = options
        torch.zeros(1, device="cuda")  # Makes the context that the driver's calls need.
        self.context = interop.Context(options.windows)

    def frame(self) -> None:
        raise NotImplementedError

    def after_frame(self) -> None:
        pass

    def cuda_alone(self) -> None:
        raise NotImplementedError

    def time_copies(self) -> float:
        """CUDA's, where they are long enough to be timed from Python."""
        return 0

    def graphics_alone(self) -> None:
        raise NotImplementedError

    def check(self) -> None:
        pass


class Viewer(Program):
    """A network makes a 1080p picture, and OpenGL shows it."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.net = network([8, 48, 64, 72, 56, 80, 40, 88, 64][:options.layers] + [8])
        self.rays = torch.rand(1920 * 1080, 8, device="cuda", dtype=torch.half)
        self.picture, self.screen = Texture(1920, 1080), Texture(1920, 1080)
        self.points = [Buffer(1 << 20) for _ in range(options.also_shares)]
        self.hand_offs = self.surfaces = options.also_shares + (not options.host and options.order != "never")
        for _ in range(options.first_copies):
            self.rays.cpu()
        if not options.host:
            acquire([self.picture.register()])
            self.array = self.picture.array()
            if options.order != "ahead":
                release([self.picture])

    def render(self) -> None:
        colours = self.net(self.rays)
        if self.options.host == "floats":
            self.pixels = colours[:, :3].float()
        else:
            self.pixels = (colours[:, :4] * 255).to(torch.uint8)

    def share(self) -> None:
        options = self.options
        if options.register == "each":
            interop.cuda.cuGraphicsUnregisterResource(self.picture.resource)
        if options.register != "once":
            self.picture.register()
        if options.order == "early":
            acquire([self.picture])
        self.render()
        if options.order == "never":
            return self.picture.write(self.pixels.data_ptr(), self.array)
        if options.order == "late":
            acquire([self.picture])
        self.picture.write(self.pixels.data_ptr())
        if options.wait == "cpu":
            torch.cuda.synchronize()
        release([self.picture])

    def frame(self) -> None:
        for points in self.points:
            acquire([points])
            points.write(self.rays.data_ptr())
            release([points])
        if self.options.host:
            self.render()
            on_host = self.pixels.cpu()
            layout = (interop.RGB, interop.FLOAT) if self.options.host == "floats" else ()
            self.picture.upload(on_host.data_ptr(), *layout)
        else:
            self.share()
        self.screen.draw(self.picture)
        self.context.present()
        gl.glFinish()

    def after_frame(self) -> None:
        if self.options.order == "ahead":
            acquire([self.picture])

    def cuda_alone(self) -> None:
        self.render()

    def time_copies(self) -> float:
        if self.options.host:
            return 0
        acquire([self.picture])
        array = self.picture.array()
        micros = time_alone(lambda: self.picture.write(self.pixels.data_ptr(), array), torch.cuda.synchronize)
        release([self.picture])
        return micros

    def graphics_alone(self) -> None:
        self.screen.draw(self.picture)

    def check(self) -> None:
        if self.options.order == "ahead":
            release([self.picture])
        torch.cuda.synchronize()
        shown = torch.empty(1920 * 1080, 4, dtype=torch.uint8)
        self.picture.download(shown.data_ptr())
        if self.options.host != "floats" and not torch.equal(shown, self.pixels.cpu()):
            raise RuntimeError("the pixels are wrong")


class Cameras(Program):
    """A simulator's step renders 16 cameras, and a small network acts on them."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.scene = Texture(256, 256)
        is_atlas = options.maps == "atlas"
        self.cameras = [Texture(128, 128 * 16).register()] if is_atlas else [
            Texture(128, 128).register() for _ in range(16)]
        self.batch = torch.zeros(16, 128 * 128 * 4, device="cuda", dtype=torch.uint8)
        self.addresses = [row.data_ptr() for row in self.batch]
        self.net = network([128 * 128 * 4, 512, 256, 8])
        self.hand_offs, self.surfaces = 16 if options.maps == "each" else 1, len(self.cameras)

    def frame(self) -> None:
        if self.options.maps == "each":
            for camera, address in zip(self.cameras, self.addresses):
                camera.draw(self.scene)
                acquire([camera])
                camera.read(address)
                release([camera])
        else:
            self.graphics_alone()
            acquire(self.cameras)
            for camera, address in zip(self.cameras, self.addresses):
                camera.read(address)
            release(self.cameras)
        self.cuda_alone()
        torch.cuda.synchronize()

    def cuda_alone(self) -> None:
        self.net(self.batch.half())

    def graphics_alone(self) -> None:
        for index in range(16):
            row = 128 * index if self.options.maps == "atlas" else 0
            self.cameras[index % len(self.cameras)].draw(self.scene, (0, row, 128, 128))


class Solver(Program):
    """A step has four stages, each with kernels of its own, a hand-off and some drawing."""

    # The buffers that each stage maps.
    stages: list[list[int]] = [[0], [1], [2], [3]]

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.state = torch.rand(1 << 19, 32, device="cuda", dtype=torch.half)
        self.nets = [network([32, 64 + 32 * stage, 96, 32]) for stage in range(4)]
        self.buffers = [Buffer((1 + index) << 20) for index in range(max(map(max, self.stages)) + 1)]
        self.scene, self.screen = Texture(256, 256), Texture(1280, 720)
        # Where a stage overwrites what was drawn with, only the maps within each stage can be one.
        joins = options.maps == "one" and sum(map(len, self.stages)) == len(self.buffers)
        self.turns = [list(range(4))] if joins else [[stage] for stage in range(4)]
        self.hand_offs = sum(map(len, self.stages)) if options.maps == "each" else len(self.turns)
        self.surfaces = len(self.buffers)
        self.ahead = self.buffers_of(self.turns[0])[:1 if options.maps == "each" else None]
        self.after_frame()

    def buffers_of(self, stages: list[int]) -> list[Buffer]:
        return [self.buffers[index] for stage in stages for index in self.stages[stage]]

    def map(self, buffers: list[Buffer], call: Callable[[list[Buffer]], None] = acquire) -> None:
        for some in [[it] for it in buffers] if self.options.maps == "each" else [buffers] * bool(buffers):
            call(some)

    def after_frame(self) -> None:
        if self.options.order == "ahead":
            acquire(self.ahead)

    def check(self) -> None:
        if self.options.order == "ahead":
            release(self.ahead)

    def frame(self) -> None:
        options = self.options
        for turn, stages in enumerate(self.turns):
            buffers = self.buffers_of(stages)
            is_held = options.order == "ahead" and turn == 0
            if is_held:
                self.map(buffers[len(self.ahead):])
            elif options.order != "late":
                self.map(buffers)
            for stage in stages:
                state = self.nets[stage](self.state)
                if options.order == "late" and stage == stages[0]:
                    self.map(buffers)
                for buffer in self.buffers_of([stage]):
                    buffer.write(state.data_ptr())
            if options.wait == "cpu":
                torch.cuda.synchronize()
            self.map(buffers, release)
            for _ in stages:
                self.screen.draw(self.scene)
        self.context.present()
        gl.glFinish()

    def cuda_alone(self) -> None:
        for net in self.nets:
            net(self.state)

    def graphics_alone(self) -> None:
        for _ in self.stages:
            self.screen.draw(self.scene)


class Particles(Solver):
    """Five buffers are mapped eleven times, in four turns."""

    stages = [[0, 1, 2], [1, 2, 3], [0, 3, 4], [2, 4]]


class Tiles(Program):
    """One tile for the first half of its frames, and then 64, each mapped by itself."""

    hand_offs = surfaces = 64

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.tiles = [Texture(64, 64).register() for _ in range(64)]
        self.pixels = torch.zeros(64 * 64 * 4, device="cuda", dtype=torch.uint8)
        self.screen = Texture(256, 256)
        self.numbers = itertools.count()

    def frame(self) -> None:
        for tile in self.tiles[:1 if next(self.numbers) < self.options.frames // 2 else 64]:
            acquire([tile])
            tile.write(self.pixels.data_ptr())
            release([tile])
        self.screen.draw(self.tiles[0])
        self.context.present()
        gl.glFinish()


def spin_until(due: float) -> None:
    while time.perf_counter() < due:
        pass


def time_frames(program: Program) -> dict[str, float]:
    options, starts, busy = program.options, [], []
    due = time.perf_counter()
    for _ in range(options.frames):
        starts.append(time.perf_counter())
        program.frame()
        busy.append(time.perf_counter() - starts[-1])
        program.after_frame()
        if options.sleep_ms:
            time.sleep(options.sleep_ms / 1000)
        spin_until(time.perf_counter() + options.work_ms / 1000)
        while options.hz and due < time.perf_counter():
            due += 1 / options.hz
        if options.pace == "sleep":
            time.sleep(max(due - time.perf_counter(), 0))
        spin_until(due if options.pace == "spin" else 0)
    half = options.frames // 2
    lengths = [after - before for before, after in itertools.pairwise(starts[half:])]
    return {"frames": options.frames, "frame_us": 1e6 * statistics.median(lengths),
            "busy_us": 1e6 * statistics.median(busy[half:])}


def time_alone(work: Callable[[], None], finish: Callable[[], None]) -> float:
    """On the GPU, behind a queue that the CPU cannot starve."""
    def run(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        finish()
        return 1e6 * (time.perf_counter() - start)

    run(3)
    return statistics.median((run(30) - run(5)) / 25 for _ in range(3))


def run(words: list[str], alone: bool) -> None:
    fields = dict(word.split("=") for word in words[1:])
    options = Options(**{name: Options.__annotations__[name](value) for name, value in fields.items()})
    kinds = {kind.__name__.lower(): kind for kind in (Viewer, Cameras, Solver, Particles, Tiles)}
    program = kinds[words[0]](options)
    facts = {**time_frames(program), "hand_offs": program.hand_offs, "surfaces": program.surfaces}
    program.check()
    if alone and not isinstance(program, Tiles):
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            program.cuda_alone()
        facts["cuda_us"] = time_alone(graph.replay, torch.cuda.synchronize)
        facts["cuda_us"] += program.time_copies()
        facts["graphics_us"] = time_alone(program.graphics_alone, gl.glFinish)
    if gl.glGetError() != 0:
        raise RuntimeError("OpenGL has an error")
    print(json.dumps(facts), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--lock", type=argparse.FileType("w"), help="held while the GPU is used")
    parser.add_argument("program")
    arguments = parser.parse_args()
    if arguments.lock:
        fcntl.flock(arguments.lock, fcntl.LOCK_EX)
    with torch.no_grad():
        run(arguments.program.split(), arguments.alone)


if __name__ == "__main__":
    main()
