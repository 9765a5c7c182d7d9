"""Starts the test programs, one at a time on the GPU. One that hangs ends the whole script."""

import contextlib
import fcntl
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Document = dict[str, Any]
PYTORCH = [sys.executable, str(Path(__file__).with_name("pytorch") / "programs.py")]
TIMEOUT_SECONDS = 120


def start(command: Sequence[str | Path]) -> "subprocess.Popen[str]":
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                            start_new_session=True)


def kill(process: "subprocess.Popen[str]") -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)


def finish(process: "subprocess.Popen[str]") -> list[Document]:
    """What it printed as JSON. A failure is shown, and gives nothing."""
    try:
        out, err = process.communicate(timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        kill(process)
        print(f"HUNG   {process.args!r}", flush=True)
        sys.exit(124)
    if process.returncode != 0:
        print(f"FAILED {process.args!r}: {out[-1500:]}{err[-1500:]}", flush=True)
    return [json.loads(line) for line in out.splitlines() if line.startswith("{")]


def run(command: Sequence[str | Path]) -> list[Document]:
    return finish(start(command))


def run_pytorch(programs: Sequence[str], prefix: Callable[[str], Sequence[str | Path]] = lambda _: (),
                flags: Sequence[str] = ()) -> dict[str, list[Document]]:
    """Each in a process of its own, since what ran before changes what host memory costs. They import PyTorch
    at once, and then take turns."""
    printed = {}
    with contextlib.ExitStack() as stack:
        waiting = []
        for program in programs:
            lock = stack.enter_context(tempfile.NamedTemporaryFile())
            fcntl.flock(lock, fcntl.LOCK_EX)
            process = start([*prefix(program), *PYTORCH, *flags, "--lock", lock.name, program])
            stack.callback(kill, process)
            waiting.append((program, lock, process))
        for program, lock, process in waiting:
            fcntl.flock(lock, fcntl.LOCK_UN)
            printed[program] = finish(process)
    return printed
