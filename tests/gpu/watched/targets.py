"""Holds `interopbench watch` against programs that know their own faults and times. It needs an NVIDIA GPU.

    python3 tests/gpu/watched/targets.py BIN_FOLDER [FOLDER_FOR_RECORDINGS]

With a display it also watches a GLX window, and with PyTorch a Python program.
"""

import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FAULTS = {"gl": ["healthy", "many-hand-offs", "register-every-frame", "memcpy-to-array", "stall",
                 "host-round-trip", "failed-call"], "vulkan": ["healthy", "register-every-frame"]}
PARTS = ("to_cuda_us", "cuda_span_us", "to_graphics_us", "graphics_span_us")

Document = dict[str, Any]


class Targets:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.missed = 0

    def program(self, api: str, mode: str, frames: int, *more: str) -> list[str]:
        return [str(self.folder / "interopbench_watched"), api, mode, str(frames), *more]

    def alone(self, command: list[str]) -> Document:
        own: Document = json.loads(subprocess.check_output(command, timeout=120))
        return own

    def watched(self, command: list[str]) -> tuple[Document, Document]:
        """What the program says of itself, and what watch says."""
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) / "watch.json"
            result = subprocess.run([self.folder / "interopbench", "watch", "--out", out, "--", *command],
                                    capture_output=True, timeout=120)
            if result.returncode != 0:
                sys.exit(f"{command} failed: {result.stderr.decode()}")
            return json.loads(result.stdout), json.loads(out.read_bytes())

    def say(self, met: bool, text: str) -> None:
        self.missed += not met
        print(f"{'met' if met else 'MISSED':7}{text}", flush=True)

    def near(self, name: str, found: float | None, own: float, share: float, least: float) -> None:
        met = found is not None and abs(found - own) <= max(share * own, least)
        self.say(met, f"{name}: {found} against {own:.1f}")

    def faults(self, api: str) -> None:
        for mode in FAULTS[api]:
            found = [finding["code"] for finding in self.watched(self.program(api, mode, 60))[1]["findings"]]
            self.say(found == [mode] * (mode != "healthy"), f"{api} {mode}: found {found}")

    def times(self, api: str, mode: str) -> None:
        own, seen = self.watched(self.program(api, mode, 1000, "stamps"))
        own["gaps_us"] = own["to_cuda_us"] + own["to_graphics_us"]
        for name in (*PARTS, "gaps_us"):
            limits = (0.1, 15) if name.startswith("to_") else (0.05, 10)
            self.near(f"{api} {mode} {name}", seen["metrics"].get(name, {}).get("p50"), own[name], *limits)
        command = self.program(api, mode, 1500)
        pairs = [(self.alone(command)["frame_us"], self.watched(command)[0]["frame_us"]) for _ in range(3)]
        alone, watched = (float(statistics.median(times)) for times in zip(*pairs))
        self.say(watched - alone <= max(0.02 * alone, 10),
                 f"{api} {mode} frame: {watched:.1f} for {alone:.1f}")

    def saving(self) -> None:
        apart, together = (self.program("gl", mode, 60) for mode in ("many-hand-offs", "one-call"))
        named = [1000 * it["estimated_saving_ms"] for it in self.watched(apart)[1]["findings"]]
        real = self.alone(apart)["frame_us"] - self.alone(together)["frame_us"]
        self.near("the saving of one call, us", named[0] if named else None, real, 0.15, 0)

    def memory(self) -> None:
        peaks = []
        for frames in (4000, 40_000):
            # The program's last act is to ask for the peak of its parent, which is watch.
            script = '"$@" >/dev/null; awk \'/VmHWM/ { print $2 }\' /proc/$PPID/status'
            peaks.append(self.watched(["sh", "-c", script, "sh", *self.program("gl", "healthy", frames)])[0])
        self.near("peak kB at ten times the frames", float(str(peaks[1])), float(str(peaks[0])), 0.05, 0)

    def python(self) -> None:
        seen = self.watched([sys.executable, str(Path(__file__).with_name("pytorch_program.py"))])[1]
        found = (seen["per_frame"]["hand_offs"], [finding["code"] for finding in seen["findings"]])
        self.say(found == (1, ["memcpy-to-array"]), f"PyTorch: hand-offs and findings {found}")

    def record(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for api, modes in FAULTS.items():
            for mode in modes:
                subprocess.run([self.folder / "interopbench_record_events", folder / f"{api}.{mode}.events",
                                "20000", *self.program(api, mode, 10 if mode == "many-hand-offs" else 20)],
                               check=True, stdout=subprocess.DEVNULL, timeout=120)


def main(arguments: list[str]) -> int:
    if len(arguments) not in (1, 2):
        sys.exit(__doc__)
    targets = Targets(Path(arguments[0]).resolve())
    if arguments[1:]:
        targets.record(Path(arguments[1]))
    for api in FAULTS:
        targets.faults(api)
        for mode in ("healthy", "loaded"):
            targets.times(api, mode)
    targets.saving()
    targets.memory()
    if "DISPLAY" in os.environ:
        targets.times("glx", "healthy")
    else:
        print("skipped GLX: there is no display")
    if importlib.util.find_spec("torch"):
        targets.python()
    else:
        print("skipped Python: this one has no PyTorch")
    return 1 if targets.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
