"""`advise --like` on Mesa, from the manual's frame file to the report."""

import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
QUICK = ["--rounds", "1", "--max-time", "0.01"]


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs/frames.md").read_text(), re.S)[1])
    jsonschema.validate(document, json.loads((ROOT / "results/frame.schema.json").read_text()))
    document["frame"]["route"] = "gl/staged"
    document["frame"]["surfaces"][0]["size"] = "64x64"
    return document


def interopbench(*words):
    program = Path(os.environ["BIN"]) / "interopbench-gl"
    return subprocess.run([program, *words], capture_output=True, text=True)


def advise(document, *flags):
    Path("frame.json").write_text(json.dumps(document))
    return interopbench("advise", "--like", "frame.json", "--out", "out.json", *QUICK, *flags)


def verified(name):
    document = json.loads(Path(name).read_text())
    jsonschema.validate(document, json.loads((ROOT / "results/result.schema.json").read_text()))
    return {case["id"] for case in document["cases"] if case["status"] == "ok" and case["verified_frames"]}


def test_a_frame_is_replayed_and_its_result_can_be_resumed_planned_and_compared(frame, report):
    assert advise(frame, "--hz", "100").returncode in (0, 3)
    cases = verified("out.json")
    assert {"as-is", "acquire-early", "acquire-ahead"} <= {name.split("/")[1] for name in cases}
    assert all("/hz=100/" in name for name in cases)
    assert interopbench("run", "--resume", "--out", "out.json", "--rounds", "2").returncode in (0, 3)
    assert interopbench("run", "--plan", "out.json", "--out", "again.json").returncode == 0
    assert verified("out.json") == verified("again.json") == cases
    files = [json.loads(Path(name).read_text()) for name in ("out.json", "again.json")]
    assert cases <= {case["id"] for case in json.loads(report("compare", *files, "--json").out)["cases"]}


def test_a_replay_that_is_unlike_the_watched_frame_exits_3(frame):
    frame["frame"]["watched"] = {"busy_ms": 900, "cuda_ms": 899}
    done = advise(frame)
    prose = " ".join(done.stdout.split())
    assert done.returncode == 3 and "900.00 ms. They differ most in CUDA's work" in prose
    (advice,) = json.loads(Path("out.json").read_text())["advice"]
    assert advice["withheld"] and advice["changes"] == [] and advice["watched_frame_us"] == 900_000


def test_bad_input_measures_nothing(frame):
    assert "leave out --cuda-ms" in advise(frame, "--cuda-ms", "2").stderr
    del frame["frame"]["steps"][2]
    done = advise(frame)
    assert done.returncode == 2 and "frame.json: step 3 (copy)" in done.stderr
    assert not Path("out.json").exists()
