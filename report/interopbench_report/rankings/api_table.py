"""The APIs side by side, each on its usual route."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from .. import catalog
from ..machines import Machine
from .margins import is_faster
from ..model import Case, Spec, grouped
from ..route import Route
from ..wording import counted, listed, micros, percent

_GAPS = {"to_cuda_us": "True map", "to_graphics_us": "True unmap"}


@dataclass(frozen=True)
class Cell:
    text: str
    mark: str = ""  # "tie", "fastest", or by how much it is slower.
    reason: str = ""  # Why it has no time.
    case: Case | None = None


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    detail: str
    cells: Sequence[Cell]


@dataclass(frozen=True)
class ApiTable:
    routes: Sequence[Route]
    rows: Sequence[Row]

    @property
    def headings(self) -> list[str]:
        return [catalog.api_name(route.api) + (" on Windows" if route.api == "d3d11" else "")
                for route in self.routes]

    @property
    def verdict(self) -> str:
        """Of the first two APIs that can be compared."""
        for (left, one), (right, other) in combinations(enumerate(self.headings), 2):
            pairs = [(a, b) for row in self.rows
                     if (a := row.cells[left].case) and (b := row.cells[right].case)]
            if pairs:
                wins = {one: sum(is_faster(a, b) for a, b in pairs),
                        other: sum(is_faster(b, a) for a, b in pairs)}
                return (f"{one} and {other} tie in {len(pairs) - sum(wins.values())} of "
                        f"{counted(len(pairs), 'row')}"
                        + "".join(f"; {api} is faster in {count}" for api, count in wins.items() if count)
                        + ".")
        return "Only one API was measured."

    @property
    def reasons(self) -> list[str]:
        notes = []
        for column, api in enumerate(self.headings):
            for reason, rows in grouped(self.rows, lambda row: row.cells[column].reason).items():
                where = api if len(rows) == len(self.rows) else f"{api}, for {listed(it.name for it in rows)}"
                if reason:
                    notes.append(f"{where}: {reason.rstrip('.')}.")
        return notes


def api_table(machine: Machine) -> ApiTable | None:
    plain = [case for case in machine.cases if case.spec.route.is_usual
             and case.competes and not case.spec.tuning and not case.spec.is_replay]
    alike = grouped(plain, lambda case: case.spec._replace(route=Route()))

    def best(keep: Callable[[Case], bool]) -> Spec | None:
        """The frame that most APIs ran, and of those the most usual."""
        counts = {spec: count for spec, cases in alike.items()
                  if (count := sum(case.is_rankable and keep(case) for case in cases))}
        return max(counts, key=lambda spec: (counts[spec], *_usualness(spec))) if counts else None

    def row(name: str, title: str, spec: Spec, metric: str = "") -> Row:
        return Row(name, title, f"{spec.workload} by {spec.method}, {spec.parameters}",
                   _cells(machine, alike[spec], metric))

    rows = []
    if spec := best(lambda case: case.spec.is_loaded and case.overhead is not None):
        pace = "paced" if spec.is_paced else "flat out"
        rows.append(row(f"lost, {pace}", f"Lost in a frame with work, {pace}", spec, catalog.OVERHEAD))
    if spec := best(lambda case: _GAPS.keys() <= case.metrics.keys()):
        rows += [row(title.lower(), title, spec, metric) for metric, title in _GAPS.items()]
    for workload in dict.fromkeys(["copy", *catalog.WORKLOAD_TITLES, *(spec.workload for spec in alike)]):
        if spec := best(lambda case: case.spec.workload == workload):
            title = "A copy" if workload == "copy" else catalog.WORKLOAD_TITLES.get(workload, workload)
            # The methods of `lifecycle` do different things, and one of them registers nothing.
            if workload == "lifecycle":
                title += f" ({spec.method})"
            rows.append(row(workload, title, spec))
    return ApiTable(machine.usual_routes, rows) if rows and machine.has_cuda else None


def _usualness(spec: Spec) -> tuple[int, ...]:
    return (not spec.is_loaded, not spec.is_paced, spec.region in ("", "all"),
            -(*catalog.USUAL_METHODS, spec.method).index(spec.method), spec.size == (1920, 1080, 1),
            spec.format == "rgba8", spec.workload == "produce", "cuda-ms=4" in spec.more_task)


def _cells(machine: Machine, cases: Sequence[Case], metric: str) -> list[Cell]:
    by_route = {case.spec.route.id: replace(case, metric_name=metric, overhead=None)
                if metric in case.metrics else case for case in cases}
    timed = [case for case in by_route.values() if case.is_rankable
             and (metric in ("", case.metric_name)
                  or metric == catalog.OVERHEAD and case.overhead is not None)]
    # A route with a catch is set against the others, and never they against it.
    ordinary = [case for case in timed if not case.spec.route.catch]
    cells = []
    for route in machine.usual_routes:
        case = by_route.get(route.id)
        if case is None or case not in timed:
            cells.append(Cell("not measured", reason=_why_not(machine, route, case)))
        else:
            mark = _mark(case, [other for other in ordinary if other is not case], metric)
            cells.append(Cell(micros(_figure(case, metric)), mark, case=case))
    return cells


def _figure(case: Case, metric: str) -> float:
    return case.overhead or 0 if metric == catalog.OVERHEAD else case.time


def _mark(case: Case, others: Sequence[Case], metric: str) -> str:
    if ahead := [_figure(other, metric) for other in others if is_faster(other, case)]:
        behind = _figure(case, metric) - min(ahead)
        return f"+{micros(behind) if metric == catalog.OVERHEAD else percent(behind / min(ahead))}"
    if not all(is_faster(case, other) for other in others):
        return "tie"
    return "fastest" if others and not case.spec.route.catch else ""


def _why_not(machine: Machine, route: Route, case: Case | None) -> str:
    on_windows = machine.runs[0].facts.get("os", "").startswith("Windows")
    if case is not None and case.status == "ok":
        return f"its time is not ranked ({case.doubt})" if case.doubt else "that was not timed apart"
    if route.api == ("dxvk" if on_windows else "d3d11"):
        return f"this run was {'on' if on_windows else 'not on'} Windows"
    attempts = [case] if case else [it for it in machine.cases if it.spec.route.id == route.id]
    if attempts and all(it.status != "ok" for it in attempts):
        return attempts[0].reason
    return "the run has no such case"
