"""Shows whether verdicts repeat from run to run, and whether other programs' work is noticed.

    python3 tests/gpu/repeatability.py BIN_FOLDER RESULT_FOLDER

It measures the series `short` and `quick` five times each, and a short run each beside busy cores, a busy GPU
and a lightly used one. That takes about eight minutes on a quiet machine.
"""

import contextlib
import functools
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

SHORT = ["--workload", "produce", "--method", "surface"]
QUIET_SERIES = {"short": SHORT, "quick": ["--suite", "quick"]}
BUSY_SERIES = ("busy-cores", "busy-gpu", "light-gpu")
RUNS = 5
PLANTED_FACTOR = 1.1


@contextlib.contextmanager
def running(commands: Sequence[Sequence[str | Path]]) -> Iterator[None]:
    jobs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    try:
        yield
        if any(job.poll() is not None for job in jobs):
            sys.exit(f"{commands[0][0]} ended early, so it disturbed too little.")
    finally:
        for job in jobs:
            job.terminate()
            job.wait()


def measure(programs: Path, folder: Path, series: str) -> None:
    def run(flags: list[str], name: str) -> list[str | Path]:
        return [programs / "interopbench", "run", *flags, "--out", folder / f"{name}.json"]

    if series in QUIET_SERIES:
        for number in range(1, RUNS + 1):
            start = time.monotonic()
            subprocess.run(run(QUIET_SERIES[series], f"{series}-{number}"), stdout=subprocess.DEVNULL)
            print(f"{series} {number} took {time.monotonic() - start:.0f} s", flush=True)
        return
    spinners = [[sys.executable, "-c", "while True: pass"]] * len(os.sched_getaffinity(0))
    mode = "loaded" if series == "busy-gpu" else "healthy"
    gpu_job = [[str(programs / "interopbench_watched"), "gl", mode, "1000000"]]
    with subprocess.Popen(run(SHORT, series), stdout=subprocess.DEVNULL) as measuring:
        time.sleep(2)  # A job that is there from the start is the easy case.
        with running(spinners if series == "busy-cores" else gpu_job):
            measuring.wait()


def with_planted_slowdown(source: Path, target: Path) -> Path:
    """The run with its own noise, and every time a tenth longer."""
    def scaled(value: object) -> object:
        return list(map(scaled, value)) if isinstance(value, list) else PLANTED_FACTOR * float(str(value))

    document = json.loads(source.read_bytes())
    for case in document["cases"]:
        case.pop("overhead_us", None)
        for metric in case.get("metrics", {}).values():
            metric.update({name: scaled(value) for name, value in metric.items() if name != "counts"})
    target.write_text(json.dumps(document))
    return target


def judge(folder: Path) -> Iterator[tuple[bool, str]]:
    """Whether each target is met, and its figures."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "report"))
    from interopbench_report.compare.comparison import Comparison, Rules, compare
    from interopbench_report.input.loading import load_files
    from interopbench_report.machines import Machine
    from interopbench_report.rankings.margins import is_faster
    from interopbench_report.rankings.ranking import rank

    load = functools.cache(lambda path: load_files([path])[0][0])

    def compared(old: Path, new: Path) -> Comparison:
        return compare(load(old), load(new), Rules())

    def wins(path: Path) -> set[tuple[str, str]]:
        return {(one.id, other.id) for rankings in rank(Machine([load(path)])).values()
                for ranking in rankings for one, other in itertools.permutations(ranking.contenders, 2)
                if is_faster(one, other)}

    for series in QUIET_SERIES:
        files = sorted(folder.glob(f"{series}-*.json"))
        if len(files) < RUNS:
            yield False, f"{series}: {len(files)} of {RUNS} runs were measured"
            continue
        won = set().union(*map(wins, files))
        both_ways = sorted(pair for pair in won if pair[::-1] in won and pair < pair[::-1])
        yield bool(won) and not both_ways, f"{series}: of {len(won)} wins, these were reversed: {both_ways}"
        pairs = [compared(old, new) for old, new in itertools.permutations(files, 2)]
        alarms = sum(bool(pair.failures or pair.doubts) for pair in pairs)
        causes = {it.id for pair in pairs for it in pair.outcomes if it.verdict in ("slower", "broken")}
        yield not alarms, f"{series}: {alarms} of {len(pairs)} comparisons did not pass {sorted(causes)}"
        with tempfile.TemporaryDirectory() as scratch:
            planted = [compared(old, with_planted_slowdown(new, Path(scratch) / new.name))
                       for old, new in itertools.pairwise(files)]
        caught = [pair.counts.get("slower", 0) for pair in planted]
        yield all(caught), f"{series}: a planted 10% shows in {caught} of {len(planted[0].outcomes)} cases"

    for series in BUSY_SERIES:
        busy, quiet = folder / f"{series}.json", folder / "short-1.json"
        if not (busy.exists() and quiet.exists()):
            yield False, f"{series}: it was not measured, or short was not"
            continue
        cases = json.loads(busy.read_bytes())["cases"]
        marked = sum(bool(case.get("disturbed") or case.get("disturbed_rounds")) for case in cases)
        blamed = compared(quiet, busy).counts.get("slower", 0)
        yield marked > 0 and not blamed, f"{series}: {marked} of {len(cases)} marked, {blamed} called slower"


def main(arguments: list[str]) -> int:
    if len(arguments) != 2:
        sys.exit(__doc__)
    programs, folder = map(Path, arguments)
    folder.mkdir(parents=True, exist_ok=True)
    for series in (*QUIET_SERIES, *BUSY_SERIES):
        measure(programs, folder, series)
    verdicts = list(judge(folder))
    for met, text in verdicts:
        print(f"{'met' if met else 'MISSED':7}{text}")
    return 0 if all(met for met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
