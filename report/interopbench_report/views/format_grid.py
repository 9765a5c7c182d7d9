"""Lays the format table out as one grid per resource."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .. import catalog
from ..model import FormatProbe, grouped
from ..route import Route


@dataclass(frozen=True)
class Cell:
    status: str  # A probe's status, "padded" or "not-run".
    text: str
    detail: str = field(default="", compare=False)


@dataclass(frozen=True)
class Grid:
    resource: str
    columns: Sequence[Sequence[Route]]  # Routes of one API that agree on every format share a column.
    rows: Sequence[tuple[str, Sequence[Cell]]]
    reasons: Sequence[tuple[str, Sequence[str]]]  # Each reason, with the cells that give it.


def format_grids(probes: Sequence[FormatProbe]) -> list[Grid]:
    return [_grid(resource, group) for resource, group in grouped(probes, lambda it: it.resource).items()]


def _grid(resource: str, probes: Sequence[FormatProbe]) -> Grid:
    formats = list(dict.fromkeys(probe.format for probe in probes))
    cells = {(probe.route, probe.format): _cell(probe) for probe in probes}
    by_route = {route: tuple(cells.get((route, name), Cell(catalog.NOT_RUN, "not run")) for name in formats)
                for route in dict.fromkeys(probe.route for probe in probes)}
    columns = list(grouped(by_route, lambda route: (route.api, by_route[route])).values())
    rows = [(name, [by_route[routes[0]][index] for routes in columns]) for index, name in enumerate(formats)]
    reasons = grouped((probe for probe in probes if probe.reason), lambda probe: probe.reason)
    return Grid(resource, columns, rows,
                [(reason, [f"{probe.format} on {probe.route}" for probe in group])
                 for reason, group in reasons.items()])


def _cell(probe: FormatProbe) -> Cell:
    if probe.status != "ok":
        return Cell(probe.status, probe.status, probe.reason)
    # Packed formats arrive as one wide channel, which the layout says. Only extra channels move texels.
    if probe.cuda_channels > probe.api_channels > 0:
        return Cell("padded", f"{probe.api_channels} channels arrive as {probe.cuda_channels}",
                    probe.cuda_layout)
    return Cell("ok", probe.cuda_layout or "ok", probe.reason)
