"""A file of `interopbench watch` in memory."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .. import catalog
from ..escaping import printable
from ..timeline import Timeline, timeline_of
from ..wording import counted, millis, percent


@dataclass(frozen=True)
class Fault:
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
    faults: Sequence[Fault]
    notes: Sequence[str]
    course: str  # How it started and ended.
    advise: str


def watched_from(document: dict[str, Any], name: str) -> Watched:
    medians = {metric: float(figures["p50"]) for metric, figures in document["metrics"].items()}
    faults = [Fault(printable(row["code"]), printable(row["evidence"]), printable(row["cause"]),
                    printable(row["remedy"]),
                    millis(1000 * row["estimated_saving_ms"]) if "estimated_saving_ms" in row else "")
              for row in sorted(document["findings"], key=lambda row: -row["ms_per_frame"])]
    environment = document["environment"]
    timeline = timeline_of("A steady frame, with all its turns and gaps summed", medians)
    return Watched(
        name=name, program=printable(document["program"]),
        gpu=printable(str(environment.get("gpu", {}).get("name", ""))),
        sentences=_sentences(document, medians.get("frame_us", 0), timeline, faults),
        timelines=[timeline] if timeline else [], faults=faults,
        notes=[printable(text) for text in (*environment.get("warnings", []), *document.get("notes", []))],
        course=_course(document),
        advise=shlex.join(map(printable, document["advise"])))


def _course(document: dict[str, Any]) -> str:
    parts = []
    if start := document.get("start_up"):
        parts.append(f"Start-up took {start['seconds']:.2f} s, with {start['register_ms']:.1f} ms for "
                     f"{counted(int(start['registrations']), 'registration')}.")
    if ending := printable(document.get("ending", "")):
        parts.append(f"The program's end: {ending}.")
    return " ".join(parts)


def _sentences(document: dict[str, Any], frame: float, timeline: Timeline | None,
               faults: Sequence[Fault]) -> list[str]:
    if problem := printable(document.get("problem", "")):
        return [f"Nothing was seen. {problem}"]
    if not document["frames"] or not frame:
        return ["The program had no steady frames to measure."]
    per_frame = document["per_frame"]
    sentences = [f"It ran {counted(int(document['frames']), 'steady frame')} of {millis(frame)} with "
                 f"{catalog.API_NAMES.get(document['api'], 'no graphics API')}. Hand-offs a frame: "
                 f"{per_frame['hand_offs']:g}; shared surfaces: {per_frame['surfaces']:g}."]
    if timeline:
        gaps = sum(piece.length for piece in timeline.pieces if piece.is_gap)
        sentences.append(f"The gaps between graphics' turns and CUDA's take {millis(gaps)}, which is "
                         f"{percent(gaps / frame)} of a frame.")
    elif per_frame["hand_offs"]:
        sentences.append("The gaps between the two sides' turns could not be timed, so the hand-offs were "
                         "not judged.")
    sentences.append(f"The costliest finding is {faults[0].code}. {faults[0].remedy}" if faults
                     else "None of the known faults is in these frames.")
    return sentences
