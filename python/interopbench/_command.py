"""The `interopbench` command, which becomes the program that the wheel holds."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    packaged = [it for folder in sys.path for it in Path(folder).glob("nvidia/*/lib/libcupti.so.[0-9][0-9]")]
    if packaged:
        os.environ.setdefault("INTEROPBENCH_CUPTI", str(max(packaged, key=lambda it: it.name).resolve()))
    # Python ignores these, and a watched program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = Path(__file__).with_name("bin") / "interopbench"
    os.execv(program, [str(program), *sys.argv[1:]])
