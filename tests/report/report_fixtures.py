"""Fixtures that tests/report and tests/consistency share."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "report"))


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def prose(self):
        """The output without its line wrapping."""
        return " ".join(self.out.split())


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture
def report(tmp_path, capsys, monkeypatch):
    """Runs the command in a scratch folder. A dict or bytes among the arguments becomes a file."""
    from interopbench_report.cli import main
    monkeypatch.chdir(tmp_path)

    def as_argument(index, value):
        if not isinstance(value, (dict, bytes)):
            return str(value)
        path = Path(f"run{index}.json")
        path.write_bytes(value if isinstance(value, bytes) else json.dumps(value).encode())
        return str(path)

    def invoke(*arguments):
        try:
            status = main([as_argument(*pair) for pair in enumerate(arguments)])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return invoke
