"""One frame as the GPU ran it: CUDA's turn and graphics', with the gap before each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .catalog import TURN_METRICS

_TEXT_WIDTH = 64
_ORDER = {"to_cuda_us": "CUDA", "gaps_us": "CUDA", "cuda_span_us": "CUDA",
          "to_graphics_us": "graphics", "graphics_span_us": "graphics"}


@dataclass(frozen=True)
class Piece:
    lane: str
    name: str
    is_gap: bool
    start: float
    length: float


@dataclass(frozen=True)
class Timeline:
    title: str
    pieces: Sequence[Piece]

    @property
    def length(self) -> float:
        return sum(piece.length for piece in self.pieces)

    def lanes_as_text(self, full_scale: float) -> list[str]:
        """Letters are work, and dots are gaps."""
        lanes = dict.fromkeys(_ORDER.values(), "")
        for piece in self.pieces:
            start, end = (round(_TEXT_WIDTH * time / full_scale)
                          for time in (piece.start, piece.start + piece.length))
            mark = "." if piece.is_gap else piece.lane[0].upper()
            lanes[piece.lane] = lanes[piece.lane].ljust(start) + mark * (end - start)
        return [f"{lane:<9}{marks}".rstrip() for lane, marks in lanes.items()]


def timeline_of(title: str, medians: Mapping[str, float]) -> Timeline | None:
    """None unless the gaps were timed. Where only their sum is known, it stands first."""
    left_out = {"gaps_us"} if "to_cuda_us" in medians else {"to_graphics_us"}
    pieces: list[Piece] = []
    for metric, lane in _ORDER.items():
        if medians.get(metric) and metric not in left_out:
            pieces.append(Piece(lane, TURN_METRICS[metric], not metric.endswith("span_us"),
                                sum(piece.length for piece in pieces), medians[metric]))
    return Timeline(title, pieces) if any(piece.is_gap for piece in pieces) else None
