"""One frame as the GPU ran it: CUDA's turn and graphics', with the gap before each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .catalog import TURN_METRICS
from .wording import millis

_TEXT_WIDTH = 64
_ORDER = {"to_cuda_us": "CUDA", "gaps_us": "CUDA", "cuda_span_us": "CUDA",
          "to_graphics_us": "graphics", "graphics_span_us": "graphics", "idle_switch_us": "CUDA"}


@dataclass(frozen=True)
class Piece:
    lane: str
    name: str
    kind: str  # "turn", "gap", or "idle" for a switch after the frame's end.
    start: float
    length: float


@dataclass(frozen=True)
class Timeline:
    title: str
    pieces: Sequence[Piece]

    @property
    def length(self) -> float:
        """Of the frame."""
        return max(piece.start + piece.length for piece in self.pieces if piece.kind != "idle")

    @property
    def width(self) -> float:
        return max(piece.start + piece.length for piece in self.pieces)

    @property
    def parts_text(self) -> str:
        lengths = dict.fromkeys((piece.name for piece in self.pieces), 0.0)
        for piece in self.pieces:
            lengths[piece.name] += piece.length
        return ", ".join(f"{name} {millis(length)}" for name, length in lengths.items()) + "."

    @property
    def has_idle_switch(self) -> bool:
        return self.width > self.length

    def lanes_as_text(self, full_scale: float) -> list[str]:
        """Letters are work, dots are gaps, and tildes a switch in idle time."""
        lanes = dict.fromkeys(_ORDER.values(), "")
        for piece in self.pieces:
            start, end = (round(_TEXT_WIDTH * time / full_scale)
                          for time in (piece.start, piece.start + piece.length))
            mark = {"gap": ".", "idle": "~"}.get(piece.kind, piece.lane[0].upper())
            lanes[piece.lane] = lanes[piece.lane].ljust(start)[:start] + mark * (end - start)
        return [f"{lane:<9}{marks}".rstrip() for lane, marks in lanes.items()]


def timeline_of(title: str, medians: Mapping[str, float]) -> Timeline | None:
    """None unless the gaps were timed. Where only their sum is known, it stands first."""
    left_out = {"gaps_us"} if "to_cuda_us" in medians else {"to_graphics_us"}
    pieces: list[Piece] = []
    for metric, lane in _ORDER.items():
        if medians.get(metric) and metric not in left_out:
            kind = "turn" if metric.endswith("span_us") else "idle" if metric.startswith("idle") else "gap"
            pieces.append(Piece(lane, TURN_METRICS[metric], kind,
                                sum(piece.length for piece in pieces), medians[metric]))
    return Timeline(title, pieces) if any(piece.kind == "gap" for piece in pieces) else None


def timeline_of_turns(title: str, turns: Sequence[tuple[str, float, float]], frame: float) -> Timeline | None:
    """Of a replay, which has many turns, and whose gaps also hold the program's own time."""
    pieces: list[Piece] = []
    end = 0.0
    for lane, start, length in sorted(turns, key=lambda turn: turn[1]):
        if start > end:
            pieces.append(Piece(lane, "neither side", "gap", end, start - end))
        pieces.append(Piece(lane, lane, "turn", start, length))
        end = max(end, start + length)
    if frame > end:
        pieces.append(Piece("graphics", "neither side", "gap", end, frame - end))
    return Timeline(title, pieces) if turns else None
