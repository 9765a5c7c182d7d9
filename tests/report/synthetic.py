"""Makes up result files for the tests. The figures come from a toy cost model, not from any machine.

    python3 tests/report/synthetic.py OUT.json [CASES]
"""

import itertools
import json
import random
import sys
from pathlib import Path

HD, UHD, FUHD = (1920, 1080, 1), (3840, 2160, 1), (7680, 4320, 1)
SIZES = [(64, 64, 1), (256, 256, 1), HD, UHD]
HANDOFF_MICROS = {"gl/register": 320, "gl/external": 324, "gl/staged": 60, "vulkan/timeline": 325,
                  "vulkan/binary": 326, "vulkan/host-sync": 378, "vulkan/in-queue": 12, "vulkan/staged": 50}
MAIN_ROUTES = ["gl/register", "vulkan/timeline"]
TEXEL_BYTES = {"r8": 1, "rgba16f": 8, "rgba32f": 16}
METHOD_MICROS = {"memcpy": 22, "kernel-copy": 8, "upload": 160, "download": 150, "pixel-buffer": 330,
                 "api-convert": 26000, "cuda-convert": 380, "register-every-frame": 1500, "resize": 2400,
                 "texel-buffer": 12, "vertex-buffer": 2900, "shader-copy": 90, "renderbuffer": 500}
BYTES_PER_MICRO = {"device-to-device": 1.45e6, "kernel-copy": 1.42e6, "memcpy": 0.42e6}
DEFAULT_AXES = {"resource": "texture2d", "format": "rgba8", "size": HD, "count": 1, "in_flight": 1,
                "batch": 1, "access": "", "direction": "", "region": "", "levels": 1, "window": False}


def metric(median, rng=None, spread=0.003, rounds=5):
    """`spread` is the relative deviation between rounds."""
    rng = rng or random.Random(0)
    centres = [median * rng.lognormvariate(0, spread) for _ in range(rounds)]
    samples = [[float(f"{centre * (0.9965 + rng.expovariate(200) + 0.3 * (rng.random() < 0.01)):.4g}")
                for _ in range(25)] for centre in centres]
    ordered = sorted(itertools.chain(*samples))
    p50, reach = median, 1 + 1.3 * spread
    return {"p50": p50, "p95": ordered[int(0.95 * len(ordered))], "p99": ordered[int(0.99 * len(ordered))],
            "min": ordered[0], "max": ordered[-1], "ci95": [p50 / reach, p50 * reach], "rounds": samples,
            "counts": [25] * rounds}


def case(route="gl/register", workload="produce", method="surface", status="ok", reason="", **fields):
    """A field that ends in _us is a metric: a median, or what `metric` gave."""
    metrics = {name: fields.pop(name) for name in list(fields) if name.endswith("_us")}
    axes = {**DEFAULT_AXES, **fields}
    size = "x".join(map(str, axes["size"][:2] if axes["size"][2] == 1 else axes["size"]))
    options = [f"{axis.replace('_', '-')}={axes[axis]}"
               for axis in ("count", "in_flight", "batch", "access", "direction", "region", "levels")
               if axes[axis] not in (1, "", "to-surface", "all")] + ["window"] * axes["window"]
    options += [f"{axis.replace('_', '-')}={axes[axis]}" for axis in ("cuda_ms", "graphics_ms", "hz", "wait")
                if axis in axes]
    return {"id": "/".join([workload, method, route, axes["resource"], axes["format"], size, *options]),
            "workload": workload, "method": method, "route": route, "payload_bytes": 0, "cache": "",
            "status": status, "reason": reason or "made up" * (status != "ok"),
            "verified_frames": 8 * (status == "ok"), "stopped_by": "precision" * (status == "ok"),
            **axes, "size": list(axes["size"]),
            "metrics": {name: value if isinstance(value, dict) else metric(value)
                        for name, value in metrics.items()}}


def run(cases, compute="cuda", driver="1.0", **fields):
    backend = {"name": "Synthetic GPU", "vendor": "Nobody", "driver": driver, "software": False}
    return {"schema_version": 1, "tool": {"version": "0.0.0", "commit": "synthetic"},
            "command": ["interopbench", "run"], "started": "2000-01-01T00:00:00Z", "complete": True,
            "settings": {"rounds": 5, "min_time": 0.05, "max_time": 0.15, "timeout": 30.0, "device": 0},
            "environment": {"compute": compute, "os": "Synthetic OS", "cpu": "Synthetic CPU", "warnings": [],
                            "gpu": {"name": "Synthetic GPU", "driver": driver},
                            "backends": {"gl": {**backend, "api_version": "4.6"},
                                         "vulkan": {**backend, "api_version": "1.3"}}},
            "cases": cases, **fields}


def watched(**fields):
    medians = {"frame_us": 23000, "to_cuda_us": 11000, "cuda_span_us": 1000, "to_graphics_us": 10000,
               "graphics_span_us": 1000}
    finding = {"code": "many-hand-offs", "evidence": "64 hand-offs a frame cost you 21.00 of your 23.00 ms.",
               "ms_per_frame": 21, "estimated_saving_ms": 20.67, "cause": "The GPU switches contexts.",
               "remedy": "Map them in one call."}
    return {"schema_version": 1, "kind": "watch", "tool": {}, "environment": run([])["environment"],
            "program": "viewer", "api": "gl", "frames": 300,
            "per_frame": {"hand_offs": 64, "surfaces": 64, "registrations": 0},
            "metrics": {name: {"p50": median} for name, median in medians.items()}, "findings": [finding],
            "advise": ["interopbench", "advise", "--count", "64"], **fields}


def modelled_case(rng, route, workload, method, **axes):
    if route not in HANDOFF_MICROS:
        return case(route, workload, method, "unavailable", "Direct3D 11 needs Windows.", **axes)
    if method in ("renderbuffer", "texel-buffer") and not route.startswith("gl/"):
        return case(route, workload, method, "unsupported", f"Only OpenGL has a {method}.", **axes)
    spec = {**DEFAULT_AXES, **axes}
    (width, height, _), count = spec["size"], spec["count"]
    surface_bytes = width * height * TEXEL_BYTES.get(spec["format"], 4)
    payload = {"texel": 4, "row": 4 * width}.get(spec["region"], surface_bytes * count)
    handoff = HANDOFF_MICROS[route] + (surface_bytes * count / 1900 if "staged" in route else 5 * (count - 1))
    cuda = 2.5 + payload / 3e6 * (workload != "handoff")
    draws = workload.startswith(("postprocess", "display", "video", "consume", "depth", "readback"))
    graphics = 4 + draws * width * height / 9000 + spec["window"] * 700
    extra = METHOD_MICROS.get(method, 0) * surface_bytes / 8.3e6
    calls = count if method in ("one-by-one", "texture", "renderbuffer") else 1
    overlap = spec["batch"] * (1 if route == "gl/register" else spec["in_flight"] ** 0.8)
    frame = cuda + graphics + extra + (handoff if calls == 1 else calls * HANDOFF_MICROS[route]) / overlap
    medians = {"frame_us": frame, "latency_us": frame * spec["batch"] * spec["in_flight"] + 15, "cpu_us": 14,
               "map_us": 4, "unmap_us": 4, "cuda_only_us": cuda, "graphics_only_us": graphics}
    if workload == "copy":
        medians = {"copy_us": 2.5 + payload / BYTES_PER_MICRO[method]}
        if method != "device-to-device":
            medians["frame_us"] = handoff + medians["copy_us"]
    return case(route, workload, method, payload_bytes=payload, cache="cold" * (workload == "copy"), **axes,
                **{name: metric(median, rng) for name, median in medians.items()})


def plan():
    """Yields (route, workload, method, axes) like a full suite, and then more sizes without end."""
    def product(routes, workload, methods, **axes):
        for route, method, *values in itertools.product(routes, methods.split(), *axes.values()):
            yield route, workload, method, dict(zip(axes, values))

    everywhere = [*HANDOFF_MICROS, "d3d11/register"]
    most = [*MAIN_ROUTES, "vulkan/in-queue", "gl/staged"]
    yield from product(everywhere, "produce", "surface", size=SIZES)
    yield from product(most, "produce", "memcpy kernel-copy upload")
    yield from product([*MAIN_ROUTES, "gl/external"], "produce", "surface", in_flight=[2, 3, 8])
    yield from product(["gl/register", "vulkan/in-queue"], "produce", "surface", batch=[8, 32])
    yield from product(["gl/register"], "produce", "surface", access=["none", "register-write-discard"])
    yield from product(MAIN_ROUTES, "handoff", "empty", size=[*SIZES, FUHD])
    yield from product(MAIN_ROUTES, "copy", "memcpy kernel-copy device-to-device", size=[HD, FUHD],
                       format=["r8", "rgba8"], direction=["to-surface", "from-surface"], region=["all"])
    yield from product(["gl/register"], "copy", "memcpy", size=[HD, FUHD], format=["rgba8", "rgba8ui"],
                       direction=["to-surface"], region=["row", "texel"])
    yield from product(most, "consume", "surface memcpy kernel-copy download")
    for workload in ("postprocess", "postprocess-blur"):
        yield from product(most, workload, "surface memcpy kernel-copy pixel-buffer")
    yield from product(MAIN_ROUTES, "postprocess", "surface", in_flight=[3])
    yield from product(MAIN_ROUTES, "slices", "texture renderbuffer one-call", size=SIZES[1:2], count=[256])
    yield from product(most, "readback", "api-convert cuda-convert direct", format=["rgb10a2"])
    yield from product(MAIN_ROUTES, "display", "surface upload texel-buffer", window=[False, True])
    yield from product(MAIN_ROUTES, "tiles", "one-by-one one-call atlas", size=SIZES[:1], count=[4, 16, 64])
    yield from product(MAIN_ROUTES, "lifecycle", "register-once register-every-frame resize")
    yield from product(MAIN_ROUTES, "video", "surface memcpy", format=["nv12", "p010"])
    yield from product(MAIN_ROUTES, "depth", "direct shader-copy", format=["d32f"])
    for side in itertools.count(300, 20):
        yield from product(most, "produce", "surface", size=[(side, side, 1)], format=["rgba16f", "rgba32f"])


def format_rows():
    layouts = {"r8": (1, 1, 8), "rg8": (2, 2, 8), "rgba8": (4, 4, 8), "rgba16f": (4, 4, 16),
               "rgb8": (3, 4, 8), "rgb10a2": (4, 1, 32), "d32f": (1, 1, 32)}
    for route, resource, name in itertools.product(HANDOFF_MICROS, ["buffer", "texture2d"], layouts):
        api_channels, cuda_channels, bits = layouts[name]
        row = {"route": route, "resource": resource, "format": name, "status": "ok",
               "cuda_layout": f"{cuda_channels}x{bits} unsigned", "api_channels": api_channels,
               "cuda_channels": cuda_channels}
        if resource == "buffer":
            row.update(cuda_layout="linear", cuda_channels=0)
        elif route == "gl/register" and bits == 32:
            row.update(status="unsupported", reason="Registration refuses this format.", cuda_layout="")
        yield row


def full_run(cases=400, seed=0):
    rng = random.Random(seed)
    return run([modelled_case(rng, route, workload, method, **axes)
                for route, workload, method, axes in itertools.islice(plan(), cases)],
               formats=list(format_rows()))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text(json.dumps(full_run(*map(int, sys.argv[2:]))))
