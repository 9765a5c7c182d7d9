"""The wheel's programs, and the examples."""

import json
import os
import subprocess
import sys
from pathlib import Path

import interopbench
import pytest

BIN = Path(os.environ.get("WHEEL_BIN", Path(sys.executable).parent))
EXAMPLES = Path(__file__).parents[2] / "python" / "examples"


def run(*words, **environment):
    result = subprocess.run(words, capture_output=True, text=True, timeout=100,
                            env={**os.environ, **environment})
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_programs_measure_and_the_report_reads_it(tmp_path):
    out = tmp_path / "result.json"
    run(BIN / "interopbench", "run", "--route", "gl/staged,vulkan/staged", "--method", "surface", "--size",
        "64x64",
        "--rounds", "1", "--out", out)
    assert [case["status"] for case in json.loads(out.read_bytes())["cases"]] == ["ok", "ok"]
    assert "vulkan/staged" in run(BIN / "interopbench-report", out)


def test_watch_is_told_of_the_cupti_that_pip_brings(tmp_path):
    library = tmp_path / "nvidia" / "cu99" / "lib" / "libcupti.so.99"
    library.parent.mkdir(parents=True)
    library.touch()
    said = run(BIN / "interopbench", "watch", "--", "sh", "-c",
               "echo $INTEROPBENCH_CUPTI; grep SigIgn /proc/$$/status",
               PYTHONPATH=os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    assert said.split()[0] == str(library) and not int(said.split()[-1], 16) >> 12 & 1


def test_it_is_installed_with_its_types():
    folder = Path(interopbench.__file__).parent
    assert EXAMPLES.parent not in folder.parents
    assert (folder / "py.typed").exists() and (folder / "_native.pyi").exists()


@pytest.mark.parametrize("example", ["viewer.py", "point_cloud.py", "cameras.py"])
def test_an_example_checks_its_pixels(example):
    if example == "viewer.py" and "DISPLAY" not in os.environ:
        pytest.skip("there is no display")
    assert "The pixels are right" in run(sys.executable, EXAMPLES / example)
