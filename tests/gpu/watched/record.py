"""Renews the recordings that the tests of `watch` read. It needs an NVIDIA GPU and PyTorch.

    python3 tests/gpu/watched/record.py BIN_FOLDER tests/watch/recordings
"""

import sys
from pathlib import Path

from holding import Targets
from running import run, run_pytorch

NATIVE = ["gl healthy", "gl stall", "gl register-every-frame", "gl memcpy-to-array", "gl failed-call",
          "vulkan healthy", "vulkan stall", "vulkan register-every-frame", "vulkan both-ways",
          "vulkan unstamped"]
IN_PYTORCH = ["viewer", "viewer hz=144", "viewer hz=100 pace=sleep", "viewer host=bytes also_shares=1",
              "viewer order=never", "viewer order=ahead wait=cpu hz=144", "viewer windows=3 register=each",
              "cameras windows=0", "solver windows=0", "particles"]
FRAMES = 24


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    targets = Targets(Path(sys.argv[1]), Path(sys.argv[2]))

    def recording(name: str) -> list[str | Path]:
        return [targets.programs / "interopbench_events", "record",
                targets.file(name.removesuffix(f" frames={FRAMES}"), "events")]

    for name in NATIVE:
        run([*recording(name), targets.programs / "interopbench_watched", *name.split(), str(FRAMES)])
    run_pytorch([f"{name} frames={FRAMES}" for name in IN_PYTORCH], recording)


if __name__ == "__main__":
    main()
