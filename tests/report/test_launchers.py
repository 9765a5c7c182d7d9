"""The command starts from a checkout and from an installation, whichever Python comes first."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from synthetic import case, run


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(run([case(frame_us=300)])))

    def start(program, **environment):
        return subprocess.run([program, "run.json"], cwd=tmp_path, capture_output=True, text=True,
                              env={**os.environ, "INTEROPBENCH_PYTHON": sys.executable, **environment})

    return start


def test_an_installation_works_through_a_link(launch, root, tmp_path):
    prefix = tmp_path / "moved prefix"
    share = prefix / "share/interopbench"
    shutil.copytree(root / "report/interopbench_report", share / "interopbench_report")
    shutil.copy(root / "results/result.schema.json", share)
    (prefix / "bin").mkdir()
    shutil.copy(root / "scripts/interopbench-report.in", prefix / "bin/interopbench-report")
    (tmp_path / "link").symlink_to(prefix / "bin/interopbench-report")
    assert "300 µs" in launch(tmp_path / "link").stdout


@pytest.mark.skipif(sys.executable != "/usr/bin/python3", reason="needs the system's Python and its packages")
def test_a_python_without_the_packages_is_passed_over(launch, root, tmp_path):
    bare = tmp_path / "python3"
    bare.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    bare.chmod(0o755)
    result = launch(root / "scripts/report", INTEROPBENCH_PYTHON="", PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert "300 µs" in result.stdout


def test_pip_installs_a_report_that_works_outside_the_checkout(launch, root, tmp_path):
    target = tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", target, root], check=True)
    assert "300 µs" in launch(target / "bin/interopbench-report", PYTHONPATH=str(target)).stdout
    assert (target / "interopbench_report/watch.schema.json").is_file()


def test_with_no_usable_python_the_packages_are_named(launch, root):
    result = launch(root / "scripts/report", INTEROPBENCH_PYTHON="false")
    assert result.returncode == 2 and "apt-get install python3-jinja2" in result.stderr


def test_modules_in_the_current_folder_are_not_imported(launch, root, tmp_path):
    (tmp_path / "csv.py").write_text("raise SystemExit(9)")
    assert launch(root / "scripts/report").returncode == 0


def test_an_ascii_terminal_gets_the_summary(launch, root):
    assert "300 ?s" in launch(root / "scripts/report", PYTHONIOENCODING="ascii").stdout
