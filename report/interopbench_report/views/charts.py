"""Chooses and draws the HTML report's charts."""

import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.patches import Patch

from .. import catalog
from . import drawing
from ..rankings.load_sweep import LoadSweep
from ..machines import Machine
from ..model import Case, Spec, grouped
from ..rankings.ranking import Ranking, axis_end
from ..wording import micros, number, percent

# Drawing is the slowest part of the report, and nobody reads a hundred charts: the table has the rest.
_MAX_CHARTS = 4
_MAX_LINES = 10
_MAX_ROWS = 10
_PLOT_WIDTH = drawing.WIDTH - 0.65
_PLOT_HEIGHT = 2.5
_ROW_HEIGHT = 0.43

Subjects = Mapping[Spec, Sequence[Case]]


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str


@dataclass(frozen=True)
class ChartGroup:
    title: str
    guide: str
    charts: Sequence[Chart]
    left_out: int


def chart_groups(machine: Machine, rankings: Sequence[Ranking]) -> list[ChartGroup]:
    cases = [case for ranking in rankings for case in ranking.contenders]
    untuned = [case for case in cases if not case.spec.tuning]

    def rows(keep: Callable[[Case], bool]) -> Subjects:
        return grouped(filter(keep, cases), lambda case: case.spec.task)

    groups = [
        _group("Cost against size", "A flat line is a fixed cost. Both axes are logarithmic.",
               _sweeps(untuned, size=()), _against_size),
        _group("Cost against count", "Surfaces per frame, at one size. Both axes are logarithmic.",
               _sweeps(untuned, surfaces=1), _against_count),
        _group("Where a frame's time goes", "Each side's work was measured alone; sharing is the remainder. "
               "An arrow marks a bar that is cut short.",
               rows(lambda case: machine.has_cuda and _has_baselines(case) and not case.spec.access),
               _breakdown),
        _group("Latency against throughput", "Rings and batches finish each frame later. They speed up empty "
               "frames, and a ring can slow a real one. Numbers are the frames queued; top left is best.",
               _sweeps(filter(_has_latency, cases), in_flight=1, batch=1), _trade_off),
        _group("Latency distributions", "One frame from idle: samples of every round around their median, "
               "with a diamond at the 99th percentile. The axis is logarithmic past 1%.",
               rows(lambda case: _has_latency(case) and not case.spec.tuning), _distribution),
        _group("Copy bandwidth", "Payload bytes over the copy's time, on each method's best route. The "
               "dashed line is the limit: a copy between two linear buffers.",
               {ranking.task: copies for ranking in rankings if (copies := _best_copies(ranking))},
               _bandwidth),
    ]
    return [group for group in groups if group.charts]


def load_chart(sweep: LoadSweep) -> str:
    ways = list(sweep.ways.items())[:_MAX_LINES]
    with drawing.canvas(_PLOT_HEIGHT, _PLOT_WIDTH) as axes:
        axes.axhline(0, color=drawing.GREY, linewidth=0.8)
        for (way, cases), style in zip(ways, drawing.line_styles([cases[0].spec.api for _, cases in ways])):
            axes.plot([case.work / 1000 for case in cases], [(case.overhead or 0) / 1000 for case in cases],
                      label=drawing.label(way), **style)
        drawing.tidy_axis(axes.xaxis, "ms of work, on both sides together")
        drawing.tidy_axis(axes.yaxis, "ms lost a frame")
        drawing.legend_below(axes, columns=1)
        return _embeddable(drawing.to_svg(axes))


def _group(title: str, guide: str, subjects: Subjects, draw: Callable[[Sequence[Case]], str]) -> ChartGroup:
    # Every workload gets a chart before any gets a second.
    richest = sorted(subjects, key=lambda task: (task.format != "rgba8", -len(subjects[task]), -task.texels))
    turns = {task: turn for tasks in grouped(richest, lambda task: task.workload).values()
             for turn, task in enumerate(tasks)}
    chosen = sorted(richest, key=turns.__getitem__)[:_MAX_CHARTS]
    charts = [Chart(_caption(task, subjects[task]), _embeddable(draw(subjects[task]))) for task in chosen]
    return ChartGroup(title, guide, charts, len(subjects) - len(chosen))


def _caption(task: Spec, cases: Sequence[Case]) -> str:
    method = f" ({cases[0].spec.method})" if _share_a_method(cases) else ""
    return f"{task.workload}{method}: {task.parameters}"


def _share_a_method(cases: Sequence[Case]) -> bool:
    return len({case.spec.method for case in cases}) == 1


def _embeddable(svg: str) -> str:
    """Matplotlib gives every chart the same group ids, and a style sheet that would apply to the page."""
    return re.sub(r"<style.*?</style>", "", re.sub(r'<g id="[^"]*"', "<g", svg), flags=re.S)


def _has_baselines(case: Case) -> bool:
    return case.metric_name != "copy_us" and {"cuda_only_us", "graphics_only_us"} <= case.metrics.keys()


def _has_latency(case: Case) -> bool:
    return "latency_us" in case.metrics and "frame_us" in case.metrics and not case.spec.access


def _sweeps(cases: Iterable[Case], **without_axis: Any) -> Subjects:
    """The cases that belong to a line along one axis, by what the lines of a chart have in common."""
    lines = grouped(cases, lambda case: case.spec._replace(**without_axis)).values()
    return grouped((case for line in lines if len(line) > 1 for case in line),
                   lambda case: case.spec.task._replace(**without_axis))


def _line_chart(lines: Mapping[str, Sequence[Case]], point: Callable[[Case], tuple[float, float]],
                titles: tuple[str, str], note: Callable[[Case], str] = lambda case: "") -> str:
    names = sorted(lines)[:_MAX_LINES]
    with drawing.canvas(_PLOT_HEIGHT, _PLOT_WIDTH) as axes:
        for name, style in zip(names, drawing.line_styles([lines[name][0].spec.api for name in names])):
            axes.plot(*zip(*map(point, lines[name])), label=drawing.label(name), **style)
            for case in filter(note, lines[name]):
                axes.annotate(note(case), point(case), (6, -10), textcoords="offset points", fontsize=8)
        axes.set(xscale="log", yscale="log", xmargin=0.08, ymargin=0.1)
        # Without room, a flat line's noise would fill the chart and look like a trend.
        low, high = axes.get_ylim()
        if high < 3 * low:
            axes.set_ylim(low / 1.7, high * 1.7)
        drawing.tidy_axis(axes.xaxis, titles[0])
        drawing.tidy_axis(axes.yaxis, titles[1])
        drawing.legend_below(axes, columns=2 if max(map(len, names)) < 24 else 1)
        return drawing.to_svg(axes)


def _sweep_chart(cases: Sequence[Case], position: Callable[[Spec], int], title: str) -> str:
    one_method = _share_a_method(cases)
    lines = grouped(sorted(cases, key=lambda case: position(case.spec)),
                    lambda case: case.spec.route.label if one_method else case.spec.approach)
    unit = "µs a copy" if cases[0].metric_name == "copy_us" else "µs a frame"
    return _line_chart(lines, lambda case: (position(case.spec), case.time), (title, unit))


def _against_size(cases: Sequence[Case]) -> str:
    return _sweep_chart(cases, lambda spec: spec.texels, "texels in the surface")


def _against_count(cases: Sequence[Case]) -> str:
    return _sweep_chart(cases, lambda spec: spec.surfaces, "surfaces a frame")


def _trade_off(cases: Sequence[Case]) -> str:
    lines: dict[str, list[Case]] = {}
    one_method = _share_a_method(cases)
    for plain, group in grouped(cases, lambda case: case.spec._replace(in_flight=1, batch=1)).items():
        group.sort(key=lambda case: case.spec.in_flight * case.spec.batch)
        start = [case for case in group if not case.spec.is_pipelined]
        kinds = grouped(group[len(start):], lambda case: "ring" if case.spec.batch == 1
                        else "batch" if case.spec.in_flight == 1 else "both")
        for kind, tuned in kinds.items():
            lines[f"{plain.route if one_method else plain.approach}, {kind}"] = start + tuned
    return _line_chart(
        lines, lambda case: (case.metrics["latency_us"].p50, 1e6 / case.metrics["frame_us"].p50),
        ("µs until the queued frames are done", "frames a second"),
        lambda case: str(case.spec.in_flight * case.spec.batch) if case.spec.is_pipelined else "")


def _varied(cases: Sequence[Case]) -> list[Case]:
    """As many as fit, fastest first; every route gets an untuned row before any gets a second."""
    by_route = grouped(sorted(cases, key=lambda case: case.spec.is_pipelined), lambda case: case.spec.route)
    turns = {case: turn for group in by_route.values() for turn, case in enumerate(group)}
    return sorted(sorted(cases, key=turns.__getitem__)[:_MAX_ROWS], key=lambda case: case.time)


def _breakdown(cases: Sequence[Case]) -> str:
    shown = _varied(cases)
    end = axis_end([case.time for case in shown])
    sides = {"cuda_only_us": {"label": "CUDA alone", "facecolor": drawing.GREY},
             "graphics_only_us": {"label": "graphics alone", "facecolor": drawing.GREY, "alpha": 0.4}}
    with drawing.canvas(_ROW_HEIGHT * (len(shown) + 0.4)) as axes:
        for row, case in enumerate(shown):
            left, colour = 0.0, drawing.colour(case.spec.api)
            for metric, style in sides.items():
                # Where the sides overlap, their sum is longer than the frame.
                width = min(case.metrics[metric].p50, case.time - left)
                axes.barh(row, width, 0.36, left, **style)
                left += width
            axes.barh(row, case.time - left, 0.36, left, color=colour)
            if case.time > end:
                drawing.mark_cut(axes, row, case.spec.api, 11)
            drawing.caption_row(axes, row, case.spec.approach, micros(case.time))
        drawing.bar_rows(axes, len(shown), end, "µs a frame")
        keys = [Patch(**style) for style in sides.values()]
        keys += [Patch(color=drawing.colour(api), label=drawing.label(f"sharing, {catalog.api_name(api)}"))
                 for api in sorted({case.spec.api for case in shown})]
        drawing.legend_below(axes, handles=keys)
        return drawing.to_svg(axes)


def _distribution(cases: Sequence[Case]) -> str:
    shown = sorted(_varied(cases), key=lambda case: case.metrics["latency_us"].p50)
    with drawing.canvas(_ROW_HEIGHT * (len(shown) + 0.4)) as axes:
        extremes = [-1.0, 1.0]
        for row, case in enumerate(shown):
            latency, colour = case.metrics["latency_us"], drawing.colour(case.spec.api)
            samples = sorted(sample for samples in latency.rounds for sample in samples)
            kept = [*samples[::len(samples) // 60 + 1], samples[-1]]
            *dots, p99 = (100 * (sample / latency.p50 - 1) for sample in (*kept, latency.p99))
            jitter = random.Random(row)
            axes.plot(dots, [row + jitter.uniform(-0.1, 0.17) for _ in dots], ".", color=colour, alpha=0.6,
                      markeredgewidth=0, markersize=7)
            axes.plot(p99, row + 0.03, "D", color=colour, markerfacecolor="none", markersize=7)
            drawing.caption_row(axes, row, case.spec.approach, micros(latency.p50))
            extremes += [dots[0], dots[-1], p99]
        drawing.bar_rows(axes, len(shown), 1, "% from the row's median")
        # One stall would squeeze every other sample into a line.
        axes.set_xscale("symlog", linthresh=1, linscale=0.7)
        axes.set_xlim(min(extremes) * 1.3, max(extremes) * 1.3)
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:+g}" if value else "0")
        return drawing.to_svg(axes)


def _best_copies(ranking: Ranking) -> list[Case]:
    if ranking.task.region not in ("", "all"):
        return []
    best = [cases[0] for cases in grouped(ranking.contenders, lambda case: case.spec.method).values()]
    return [case for case in (*best[:_MAX_ROWS], ranking.limit) if case and case.gigabytes_per_second]


def _bandwidth(cases: Sequence[Case]) -> str:
    speeds = {case: case.gigabytes_per_second or 0 for case in cases}
    limit = next((speeds[case] for case in cases if case.is_limit), None)
    with drawing.canvas(_ROW_HEIGHT * (len(cases) + 0.4)) as axes:
        for row, (case, speed) in enumerate(speeds.items()):
            is_limit = case.is_limit
            axes.barh(row, speed, 0.36, color=drawing.GREY if is_limit else drawing.colour(case.spec.api))
            name = f"{case.spec.method} (the limit)" if is_limit else case.spec.approach
            share = f" ({percent(speed / limit)})" if limit and not is_limit else ""
            drawing.caption_row(axes, row, name, number(speed) + share)
            if limit and not is_limit:
                axes.plot([limit] * 2, [row - 0.2, row + 0.3], "--", color=drawing.GREY, linewidth=1.2)
        caches = "/".join(sorted({case.cache for case in cases if case.cache}))
        drawing.bar_rows(axes, len(cases), max(speeds.values()) * 1.02,
                         drawing.label(f"GB/s, {caches} cache" if caches else "GB/s"))
        return drawing.to_svg(axes)
