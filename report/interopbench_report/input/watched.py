"""A file of `interopbench watch` in memory."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..escaping import printable
from ..timeline import Timeline, timeline_of
from ..wording import millis
from . import released


@dataclass(frozen=True)
class WatchFinding:
    code: str
    evidence: str
    cause: str
    remedy: str
    saving: str  # Empty where there is no estimate.


@dataclass(frozen=True)
class Watched:
    name: str
    program: str
    gpu: str
    sentences: Sequence[str]
    timelines: Sequence[Timeline]
    findings: Sequence[WatchFinding]
    notes: Sequence[str]
    ending: str
    advise: str


def watched_from(document: dict[str, Any], name: str) -> Watched:
    medians = {metric: float(figures["p50"]) for metric, figures in document["metrics"].items()}
    findings = [WatchFinding(printable(row["code"]), printable(row["evidence"]), printable(row["cause"]),
                             printable(row["remedy"]),
                             millis(1e3 * row["estimated_saving_ms"]) if "estimated_saving_ms" in row else "")
                for row in document["findings"]]
    environment = document["environment"]
    timeline = timeline_of("A steady frame, with all its turns and gaps summed", medians)
    return Watched(
        name=name, program=printable(document["program"]),
        gpu=printable(str(environment.get("gpu", {}).get("name", ""))),
        sentences=[printable(text) for text in document.get("summary") or released.watch_summary(document)],
        timelines=[timeline] if timeline else [], findings=findings,
        notes=[printable(text) for text in (*environment.get("warnings", []), *document.get("notes", []))],
        ending=f"The program's end: {printable(document['ending'])}." if document.get("ending") else "",
        advise=shlex.join(map(printable, document["advise"])))
