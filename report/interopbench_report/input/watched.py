"""A file of `interopbench watch` in memory."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..escaping import code_lines, printable
from ..wording import counted, millis
from . import released

PARTS = {"cuda": "CUDA", "graphics": "graphics", "gaps": "gaps", "stall": "stall",
         "host_copies": "host copies", "idle": "idle"}
SHARING_PARTS = ("gaps", "stall", "host_copies")


@dataclass(frozen=True)
class WatchFinding:
    code: str
    evidence: str
    cause: str
    remedy: str
    python: Sequence[str]  # Lines of code.


@dataclass(frozen=True)
class Part:
    name: str
    length: float
    is_sharing: bool
    is_bound: bool

    @property
    def text(self) -> str:
        return ("at most " if self.is_bound else "") + millis(self.length)


@dataclass(frozen=True)
class Watched:
    name: str
    program: str
    gpu: str
    sentences: Sequence[str]
    frame: float  # Zero where there were no frames.
    hz: float
    parts: Mapping[str, Part]  # They add up to the frame, except in a file of 1.1.
    doubt: str  # Why the parts cannot be held against another file's.
    findings: Sequence[WatchFinding]
    notes: Sequence[str]
    ending: str
    advise: str
    steps: object  # Those of its frame, or None.

    @property
    def has_crashed(self) -> bool:
        """By SIGILL, SIGABRT, SIGBUS, SIGFPE or SIGSEGV. Users end a viewer with other signals."""
        return re.search(r"\bsignal (4|6|7|8|11)\b", self.ending) is not None

    @property
    def shown_parts(self) -> list[Part]:
        return [part for part in self.parts.values() if part.length >= 5]


def watched_from(document: dict[str, Any], name: str) -> Watched:
    document = {**released.watch_fields(document), **document}
    environment = document["environment"]
    parts = {key: Part(title, document["parts_us"][key], key in SHARING_PARTS,
                       key in document.get("upper_bounds", []))
             for key, title in PARTS.items() if key in document["parts_us"]}
    phases = [f"Another phase had {counted(int(phase['frames']), 'frame')} of {millis(phase['frame_us'])}."
              for phase in document.get("other_phases", [])]
    doubt = document.get("untimed") or document.get("disturbance") or ""
    if not doubt and "idle" not in parts:
        doubt = "It is from release 1.1." if parts else "It has no frames."
    return Watched(
        name=name, program=printable(document["program"]),
        gpu=printable(str(environment.get("gpu", {}).get("name", ""))),
        sentences=[printable(text) for text in document["summary"]],
        frame=document["frame_us"], hz=document.get("hz", 0), parts=parts, doubt=printable(doubt),
        findings=[WatchFinding(printable(row["code"]), printable(row["evidence"]), printable(row["cause"]),
                               printable(row["remedy"]), code_lines(row.get("python", "")))
                  for row in document["findings"]],
        notes=[*phases, *map(printable, (*environment.get("warnings", []), *document.get("notes", [])))],
        ending=f"The program's end: {printable(document['ending'])}." if document.get("ending") else "",
        advise=shlex.join(map(printable, document["advise"])),
        steps=document.get("frame", {}).get("steps"))
