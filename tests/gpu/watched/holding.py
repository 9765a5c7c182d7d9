"""Holds figures against their targets, and prints each."""

import json
from pathlib import Path

from running import Document


class Targets:
    def __init__(self, programs: Path, out: Path) -> None:
        self.programs, self.out, self.missed = programs.resolve(), out.resolve(), 0
        self.out.mkdir(exist_ok=True)

    def file(self, program: str, kind: str) -> Path:
        return self.out / f"{'_'.join(program.replace('=', '-').split())}.{kind}"

    def watching(self, program: str) -> list[str | Path]:
        return [self.programs / "interopbench", "watch", "--out", self.file(program, "watch.json"), "--"]

    def seen(self, program: str) -> Document:
        document: Document = json.loads(self.file(program, "watch.json").read_bytes())
        return document

    def say(self, met: bool, text: str) -> None:
        self.missed += not met
        print(f"{'met' if met else 'MISSED':7}{text}", flush=True)

    def near(self, name: str, found: float, true: float, share: float, least: float = 0) -> None:
        limit = max(share * abs(true), least)
        self.say(abs(found - true) <= limit, f"{name}: {found:.0f} against {true:.0f}")
