"""One chart that stands alone, for a README: the plainest workload on every route."""

from collections.abc import Sequence

from . import drawing
from ..errors import ReportError
from ..machines import Machine
from ..model import Case, Spec, grouped
from ..rankings.ranking import axis_end
from ..wording import micros

_MAX_ROWS = 24


def headline_svg(machines: Sequence[Machine]) -> str:
    if len(machines) > 1:
        raise ReportError("--chart ranks routes, so its files must come from one machine and driver. "
                          "Draw one chart for each.")
    machine = machines[0]
    if not machine.is_ranked:
        raise ReportError(f"{machine.files} comes from a stand-in for CUDA, which is never ranked. "
                          "Give --chart a real run.")
    cases = _headline_cases(machine)
    task, end = cases[0].spec.task, axis_end([case.timing.high for case in cases])
    with drawing.canvas(0.29 * (len(cases) + 0.4), width=4.6) as axes:
        for row, case in enumerate(cases):
            colour, timing = drawing.colour(case.spec.api), case.timing
            axes.barh(row, case.time, 0.66, color=colour, alpha=0.6 if case.spec.is_pipelined else 1)
            if case.time > end:
                drawing.mark_cut(axes, row, case.spec.api, 14)
            else:
                axes.plot([timing.low, timing.high], [row, row], "|-", color=drawing.GREY, linewidth=1)
            axes.annotate(micros(case.time), (min(timing.high, end), row), va="center", fontweight="bold",
                          xytext=(15 if case.time > end else 6, 0), textcoords="offset points")
        drawing.bar_rows(axes, len(cases), end, _axis_title(cases, end))
        axes.set_yticks(range(len(cases)), [drawing.label(_row_name(case.spec)) for case in cases])
        axes.tick_params(axis="y", length=0)
        writer = "CUDA writes" if machine.has_cuda else "No CUDA interop: the CPU writes"
        axes.set_title(f"{writer} {drawing.label(task.parameters)}, graphics reads it\n"
                       f"{drawing.label(machine.name, 70)}", x=0.3, fontsize=11.5, fontweight="bold",
                       linespacing=1.5)
        return drawing.to_svg(axes)


def _headline_cases(machine: Machine) -> list[Case]:
    """A real frame at 1080p in RGBA8 where the run has one, else the parameters with the most cases."""
    tasks = grouped((case for case in machine.rankable
                     if case.spec[:2] == ("produce", "surface") and not case.spec.access),
                    lambda case: case.spec.task)
    if not tasks:
        raise ReportError(f"--chart needs verified produce/surface cases, and {machine.files} has none. "
                          "Measure them with `interopbench run --workload produce --method surface`.")
    task = max(tasks, key=lambda task: (task.is_loaded, task.size == (1920, 1080, 1), task.format == "rgba8",
                                        len(tasks[task]), task.resource == "texture2d"))
    untuned_first = sorted(tasks[task], key=lambda case: (case.spec.is_pipelined, case.time))
    return sorted(untuned_first[:_MAX_ROWS], key=lambda case: case.time)


def _axis_title(cases: Sequence[Case], end: float) -> str:
    keys = []
    if any(case.spec.is_pipelined for case in cases):
        keys.append("Faded bars add latency.")
    if cases[-1].time > end:
        keys.append("Arrows are cut short.")
    return f"µs a frame, with 95% intervals; shorter is better\n{' '.join(keys)}".strip()


def _row_name(spec: Spec) -> str:
    name = ", ".join(filter(None, [spec.route.label, spec.tuning]))
    return f"{name} (has a catch)" if spec.route.catch else name
