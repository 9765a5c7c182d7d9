"""Holds `interopbench advise --like` against programs in which each change can be made by hand.

    python3 tests/gpu/watched/savings.py BIN_FOLDER OUT_FOLDER [PROGRAM...]

It needs an NVIDIA GPU and PyTorch. It watches each program that has no watch file in OUT_FOLDER yet, and
leaves its advice there. Times are microseconds.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from holding import Targets
from running import run, run_pytorch

PROGRAMS = ["viewer", "viewer hz=144", "viewer host=bytes", "viewer host=floats", "cameras windows=0",
            "solver windows=0", "particles", "viewer windows=3 register=each"]
# Later words win.
BY_HAND = {"share": "host=", "register-once": "register=once", "one-hand-off": "maps=one",
           "atlas": "maps=atlas", "acquire-early": "order=early", "acquire-ahead": "order=ahead",
           "wait-cpu": "wait=cpu"}


def advise(targets: Targets, name: str) -> tuple[list[str], float]:
    """Gives the leading change's codes and its saving."""
    out = targets.file(name, "advice.json")
    start = time.monotonic()
    # With a shorter timeout than ours, it would go on after a hang.
    run([targets.programs / "interopbench", "advise", "--like", targets.file(name, "watch.json"),
         "--out", out, "--timeout", "600"])
    targets.near(f"{name}, seconds of advise", time.monotonic() - start, 0, 0, 60)
    for advice in json.loads(out.read_bytes())["advice"][:1] if out.exists() else []:
        targets.near(f"{name}, replay", advice["frame_us"], advice["watched_frame_us"], 0.1)
        for change in advice["changes"]:
            if change["case"] == advice["recommended"]:
                return change["codes"], change["saves_us"]
    return [], 0


def hold_savings(targets: Targets, leading: dict[str, tuple[list[str], float]]) -> None:
    changed = {}
    for name, (codes, _) in leading.items():
        if codes and set(codes) <= BY_HAND.keys():
            changed[name] = " ".join([name, *(BY_HAND[code] for code in codes)])
        else:
            targets.say(False, f"{name}: no leading change that can be made here: {codes}")
    # One process's time can lie 0.2 ms from the next one's.
    rounds = [run_pytorch([it for pair in changed.items() for it in pair]) for _ in range(3)]
    for name in changed:
        time_name = "busy_us" if "hz=" in name else "frame_us"
        before, after = ([round(own[it][0][time_name]) for own in rounds] for it in (name, changed[name]))
        true = statistics.median(before) - statistics.median(after)
        targets.near(f"{name}, saving of {leading[name][0]}", leading[name][1], true, 0.2, 100)
        targets.say(true > 0, f"{name}, the change does not slow it: {before} became {after}")


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    targets, names = Targets(Path(sys.argv[1]), Path(sys.argv[2])), sys.argv[3:] or PROGRAMS
    unwatched = [name for name in names if not targets.file(name, "watch.json").exists()]
    run_pytorch(unwatched, targets.watching)
    hold_savings(targets, {name: advise(targets, name) for name in names})
    return 1 if targets.missed else 0


if __name__ == "__main__":
    sys.exit(main())
