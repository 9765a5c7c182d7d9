"""Holds `interopbench watch` against programs that know their own faults and times.

    python3 tests/gpu/watched/targets.py BIN_FOLDER OUT_FOLDER

It needs an NVIDIA GPU and PyTorch, and leaves each program's watch file in OUT_FOLDER.
Times are microseconds.
"""

import sys
from pathlib import Path

from holding import Targets
from running import Document, run, run_pytorch

NATIVE = {"gl healthy": 2000, "gl loaded": 600, "gl stall": 100, "gl many-hand-offs": 30,
          "gl register-every-frame": 600, "gl memcpy-to-array": 2000, "vulkan healthy": 2000,
          "vulkan both-ways": 1000}
UNPLANTED = "viewer order=early wait=cpu"
# With the finding that each must have.
IN_PYTORCH = {
    "viewer": "late-acquire", "viewer hz=144": "late-acquire", "viewer hz=100 pace=sleep": "late-acquire",
    "viewer host=bytes": "host-round-trip", "viewer host=floats": "host-round-trip",
    "viewer windows=3 register=each": "register-every-frame", "viewer register=leak": "leak",
    "cameras windows=0": "many-hand-offs", "solver windows=0": "many-hand-offs",
    "particles": "many-hand-offs", "tiles": "many-hand-offs",
    UNPLANTED: "", f"{UNPLANTED} sleep_ms=2": "", f"{UNPLANTED} work_ms=2": ""}


def hold_frames(targets: Targets, name: str, alone: Document, own: Document, hz: float = 0) -> None:
    """`own` is what the program said of itself while it was watched."""
    seen = targets.seen(name)
    targets.near(f"{name}, frames", seen["all_frames"], own["frames"], 0.03)
    targets.near(f"{name}, frame", seen["frame_us"], own["frame_us"], 0.03)
    targets.near(f"{name}, hz", seen["hz"], 1e6 / own["frame_us"] if hz else 0, 0.02)
    if "hand_offs" in own:
        for count in ("hand_offs", "surfaces"):
            targets.near(f"{name}, {count}", seen["per_frame"][count], own[count], 0)
    added = own["frame_us"] - alone["frame_us"]
    targets.say(added <= max(0.02 * alone["frame_us"], 20),
                f"{name}, added by watch: {added:.0f} to {alone['frame_us']:.0f}")


def hold_finding(targets: Targets, name: str, code: str) -> None:
    found = [finding["code"] for finding in targets.seen(name)["findings"]]
    targets.say(code in found if code else not found, f"{name}, findings: {found}")


def hold_parts(targets: Targets, name: str, alone: Document) -> None:
    parts = targets.seen(name)["parts_us"]
    for side in ("cuda", "graphics"):
        targets.near(f"{name}, {side}", parts[side], alone[f"{side}_us"], 0.1, 50)
    targets.near(f"{name}, sharing", parts["gaps"] + parts["stall"] + parts["host_copies"],
                 alone["busy_us"] - alone["cuda_us"] - alone["graphics_us"], 0.15, 80)


def hold_planted_time(targets: Targets, name: str, own: Document) -> None:
    """A sleep lasts longer than was asked, so the program's own clock says what was planted."""
    limit = "pace" if "sleep" in name else "cpu"
    before, after = (targets.seen(it)["parts_us"] for it in (UNPLANTED, name))
    targets.near(f"{name}, added to idle", after["idle"] - before["idle"],
                 own["frame_us"] - own["busy_us"], 0.1)
    elsewhere = sum(abs(after[part] - before[part]) for part in after if part != "idle")
    targets.near(f"{name}, moved elsewhere", elsewhere, 0, 0, 200)
    targets.say(targets.seen(name)["limit"] == limit, f"{name}, limit: {targets.seen(name)['limit']}")


def hold_native(targets: Targets) -> None:
    for name, frames in NATIVE.items():
        command = [str(targets.programs / "interopbench_watched"), *name.split(), str(frames)]
        (alone,), (own,) = run(command), run([*targets.watching(name), *command])
        hold_frames(targets, name, alone, own, hz="stall" in name)
        mode = name.split()[1]
        hold_finding(targets, name, "" if mode in ("healthy", "loaded", "both-ways") else mode)


def hold_pytorch(targets: Targets) -> None:
    names = list(IN_PYTORCH)
    alone = {name: own for name, (own,) in run_pytorch(names, flags=["--alone"]).items()}
    for name, (own,) in run_pytorch(names, targets.watching).items():
        hold_frames(targets, name, alone[name], own, hz="hz=" in name)
        hold_finding(targets, name, IN_PYTORCH[name])
        if "cuda_us" in alone[name] and not any(word in name for word in ("hz=", "_ms=")):
            hold_parts(targets, name, alone[name])
        if "_ms=" in name:
            hold_planted_time(targets, name, own)


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    targets = Targets(Path(sys.argv[1]), Path(sys.argv[2]))
    hold_pytorch(targets)
    hold_native(targets)
    return 1 if targets.missed else 0


if __name__ == "__main__":
    sys.exit(main())
