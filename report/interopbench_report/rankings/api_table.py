"""The APIs side by side, each on its usual route, or with no GPU through the host."""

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
    left_out: Sequence[str]  # Why each API that has no column was not measured.
    is_software: bool

    @property
    def headings(self) -> list[str]:
        return [_heading(route, self.is_software) for route in self.routes]

    @property
    def verdict(self) -> str:
        """Of the first two APIs that can be compared."""
        if self.is_software:
            return "Software only: the CPU stands in for CUDA, so this says nothing about a GPU."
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
    def legend(self) -> str:
        names = {row.name for row in self.rows}
        marks = {cell.mark for row in self.rows for cell in row.cells}
        return " ".join(sentence for applies, sentence in [
            (True, "A workload's row has the time of its whole frame."),
            ("copy" in names, "That of a copy has the copy alone."),
            ("true map" in names, "The true map and unmap are the gaps on the GPU before CUDA's turn and "
                                  "before graphics', of which the calls themselves show little."),
            ("tie" in marks, "A tie is a difference within the machine's noise."),
            (any(mark.startswith("+") for mark in marks), "A + is the margin behind the fastest API."),
            (any(route.api == "dxvk" for route in self.routes),
             "DXVK is Direct3D on Linux, and says nothing about Windows.")] if applies)

    @property
    def reasons(self) -> list[str]:
        notes = list(self.left_out)
        for column, api in enumerate(self.headings):
            for reason, rows in grouped(self.rows, lambda row: row.cells[column].reason).items():
                if reason:
                    notes.append(f"{api}, for {listed(it.name for it in rows)}: {reason.rstrip('.')}.")
        return notes


def _heading(route: Route, is_software: bool) -> str:
    return catalog.api_name(route.api) + (" on Windows" if route.api == "d3d11" and not is_software else "")


def _routes_of(machine: Machine) -> list[Route]:
    if machine.has_cuda:
        return machine.usual_routes
    return list(dict.fromkeys(case.spec.route for case in machine.cases if case.spec.route.is_staged))


def api_table(machine: Machine) -> ApiTable | None:
    routes = _routes_of(machine)
    plain = [case for case in machine.cases if case.spec.route in routes
             and case.competes and not case.spec.tuning and not case.spec.is_replay]
    alike = grouped(plain, lambda case: case.spec._replace(route=Route()))
    if any(sum(case.is_timed for case in cases) > 1 for cases in alike.values()):
        # A case that only one API was asked to run compares nothing.
        alike = {spec: cases for spec, cases in alike.items() if len(cases) > 1}

    def best(keep: Callable[[Case], bool]) -> Spec | None:
        """The frame that most APIs ran, and of those the most usual."""
        counts = {spec: count for spec, cases in alike.items()
                  if (count := sum(_is_shown(machine, case) and keep(case) for case in cases))}
        return max(counts, key=lambda spec: (counts[spec], *_usualness(spec))) if counts else None

    def row(name: str, title: str, spec: Spec, metric: str = "") -> Row:
        parameters = spec.parameters.replace(" texture2d", "").replace(" to-surface", "")
        ran = f"method {spec.method}, {parameters}"
        return Row(name, title, f"{spec.workload}, {ran}" if metric else ran,
                   _cells(machine, routes, alike[spec], metric))

    rows = []
    if spec := best(lambda case: machine.has_cuda and case.spec.is_loaded and case.overhead is not None):
        pace = "paced" if spec.is_paced else "flat out"
        rows.append(row(f"lost, {pace}", f"Lost in a frame with work, {pace}", spec, catalog.OVERHEAD))
    if spec := best(lambda case: machine.has_cuda and _GAPS.keys() <= case.metrics.keys()):
        rows += [row(title.lower(), title, spec, metric) for metric, title in _GAPS.items()]
    for workload in dict.fromkeys(["copy", *catalog.WORKLOAD_TITLES, *(spec.workload for spec in alike)]):
        if spec := best(lambda case: case.spec.workload == workload):
            title = "A copy" if workload == "copy" else catalog.WORKLOAD_TITLES.get(workload, workload)
            rows.append(row(workload, title, spec))
    if not rows or not machine.is_ranked:
        return None
    kept = [column for column in range(len(routes)) if any(it.cells[column].case for it in rows)]
    left_out = [f"{_heading(route, not machine.has_cuda)}: {rows[-1].cells[column].reason.rstrip('.')}."
                for column, route in enumerate(routes) if column not in kept]
    return ApiTable([routes[column] for column in kept],
                    [replace(it, cells=[it.cells[column] for column in kept]) for it in rows],
                    left_out, not machine.has_cuda)


def _is_shown(machine: Machine, case: Case) -> bool:
    """Software is ranked against nothing, so a busy CPU takes none of its times away."""
    return case.is_rankable or not machine.has_cuda and case.is_timed and case.verified_frames != 0


def _usualness(spec: Spec) -> tuple[int, ...]:
    return (not spec.is_loaded, not spec.is_paced, spec.region in ("", "all"),
            -(*catalog.USUAL_METHODS, spec.method).index(spec.method), spec.size == (1920, 1080, 1),
            spec.format == "rgba8", spec.workload == "produce", "cuda-ms=4" in spec.more_task)


def _cells(machine: Machine, routes: Sequence[Route], cases: Sequence[Case], metric: str) -> list[Cell]:
    by_route = {case.spec.route.id: replace(case, metric_name=metric, overhead=None)
                if metric in case.metrics else case for case in cases}
    timed = [case for case in by_route.values() if _is_shown(machine, case)
             and (metric in ("", case.metric_name)
                  or metric == catalog.OVERHEAD and case.overhead is not None)]
    # A route with a catch is set against the others, and never they against it.
    ordinary = [case for case in timed if not case.spec.route.catch]
    cells = []
    for route in routes:
        case = by_route.get(route.id)
        if case is None or case not in timed:
            text = case.status if case and case.status != "ok" else "not measured"
            cells.append(Cell(text, reason=_why_not(machine, route, case)))
        else:
            others = [other for other in ordinary if other is not case]
            mark = _mark(case, others, metric) if machine.has_cuda else ""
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
    if machine.has_cuda and route.api == ("dxvk" if on_windows else "d3d11"):
        return f"this run was {'on' if on_windows else 'not on'} Windows"
    attempts = [case] if case else [it for it in machine.cases if it.spec.route.id == route.id]
    if attempts and all(it.status != "ok" for it in attempts):
        return attempts[0].reason
    return "the run has no such case"
