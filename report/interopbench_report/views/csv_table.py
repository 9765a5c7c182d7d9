"""One row a case, for a spreadsheet."""

import csv
import io
from collections.abc import Sequence

from .. import catalog
from ..escaping import spreadsheet
from ..model import Case, Run, Spec

_STATISTICS = {"p50": "p50", "p95": "p95", "p99": "p99", "ci95_low": "low", "ci95_high": "high"}


def render_csv(runs: Sequence[Run]) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    more = list(dict.fromkeys(name for run in runs for case in run.cases for name in case.metrics
                              if name not in catalog.METRICS))
    writer.writerow(map(spreadsheet, _row(runs[0], Case("", Spec(), catalog.NOT_RUN), more)))
    writer.writerows([spreadsheet(cell) if isinstance(cell, str) else cell for cell in row.values()]
                     for row in (_row(run, case, more) for run in runs for case in run.cases))
    return output.getvalue()


def _row(run: Run, case: Case, more_metrics: Sequence[str]) -> dict[str, str | float | None]:
    """None, which leaves the cell empty, wherever nothing was measured."""
    spec = case.spec
    width, height, depth = spec.size or (0, 0, 0)
    axes: dict[str, str | float | None] = {
        "workload": spec.workload, "method": spec.method, "route": spec.route.label,
        "resource": spec.resource, "format": spec.format, "width": width, "height": height, "depth": depth,
        "count": spec.surfaces, "in_flight": spec.in_flight, "batch": spec.batch, "access": spec.access,
        "direction": spec.direction, "region": spec.region, "levels": spec.levels,
        "window": str(spec.window).lower(), "payload_bytes": case.payload_bytes}
    was_run = case.status != catalog.NOT_RUN
    overhead = case.overhead if run.compute == "cuda" else None
    gpu_bytes, handles = case.growth or (None, None)
    return {
        "file": run.name, "compute": run.compute, "gpu": run.facts.get("gpu.name"),
        "driver": run.facts.get("gpu.driver"), "id": case.id, **(axes if was_run else dict.fromkeys(axes)),
        "cache": case.cache, "status": case.status, "reason": case.reason,
        "verified_frames": case.verified_frames, "stopped_by": case.stopped_by,
        **_statistics(case, catalog.METRICS),
        "overhead_us": _rounded(overhead), "copy_gb_per_s": _rounded(case.gigabytes_per_second),
        "notes": "; ".join(case.notes), "driver_messages": "; ".join(case.driver_messages),
        "command": spec.command if was_run else None, "task": case.task,
        "more_axes": " ".join(spec.more_task + spec.more_tuning), "missed_frames": case.missed_frames,
        "gpu_bytes_grown": gpu_bytes if run.compute == "cuda" else None, "handles_grown": handles,
        **_statistics(case, more_metrics), "not_ranked": case.doubt}


def _statistics(case: Case, metrics: Sequence[str]) -> dict[str, float | None]:
    cells = {f"{name}_{column}": getattr(case.metrics[name], field) if name in case.metrics else None
             for name in metrics for column, field in _STATISTICS.items()}
    cells.update({f"{name}_ci95_{end}": None for name in metrics for end in ("low", "high")
                  if name in case.metrics and not case.metrics[name].has_interval})
    if case.is_timed and case.metric_name in metrics:
        cells[f"{case.metric_name}_p99"] = case.p99
    return cells


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
