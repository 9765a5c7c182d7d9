"""What the files of releases 1.0 and 1.1 leave unsaid. It is frozen: later files say it themselves."""

from collections.abc import Mapping
from typing import Any

from .. import catalog
from ..model import Metric, Spec
from ..wording import counted, millis

_QUEUE_CATCH = ("it rests on experimental NVX extensions, and cannot run precompiled kernels such as "
                "cuBLAS's and cuDNN's")
_ON_DXVK = {"api": "dxvk", "ordinary": False,
            "catch": "it is Direct3D on DXVK under Linux, and says nothing about Windows"}
_ROUTES: dict[str, dict[str, Any]] = {
    "gl/register": {"sharing": "registered", "usual": True},
    "gl/external": {"sharing": "external"},
    "gl/staged": {"sharing": "staged"},
    "vulkan/timeline": {"sharing": "external", "usual": True},
    "vulkan/binary": {"sharing": "external"},
    "vulkan/host-sync": {"sharing": "host-synced"},
    "vulkan/in-queue": {"sharing": "in-queue", "ordinary": False, "catch": _QUEUE_CATCH},
    "vulkan/async-compute": {"sharing": "async-compute", "ordinary": False, "catch": _QUEUE_CATCH},
    "vulkan/staged": {"sharing": "staged"},
    "d3d11/register": {"sharing": "registered", "usual": True},
    "d3d11/dxvk": {"sharing": "external", "usual": True, **_ON_DXVK},
    "d3d11/staged": {"sharing": "staged"},
}


def routes_table(facts: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    table: dict[str, dict[str, Any]] = {name: {"ordinary": True, **row} for name, row in _ROUTES.items()}
    if facts.get("backends.d3d11.vendor") == "DXVK":
        table["d3d11/staged"].update(_ON_DXVK, label="d3d11/staged on DXVK")
    return table


def verdict_fields(spec: Spec, metrics: Mapping[str, Metric]) -> dict[str, Any]:
    """The fields of a case that 1.0 did not write."""
    optional = [("count", spec.surfaces), ("direction", spec.direction), ("region", spec.region),
                ("levels", spec.levels)]
    task = [spec.workload, spec.resource, spec.format, spec.size_text,
            *(f"{axis}={value}" for axis, value in optional if value not in (1, "", "to-surface", "all"))]
    if spec.window:
        task.append("window")
    times = [metrics[name].p50 for name in (spec.frame_metric, *catalog.BASELINES) if name in metrics]
    return {"task": "/".join([*task, *spec.more_task]),
            "role": ("limit" if spec.method == "device-to-device"
                     else "control" if (spec.workload, spec.route.sharing) == ("handoff", "host-synced")
                     else catalog.CONTENDER),
            "ranked_by": "copy_us" if spec.workload == "copy" else spec.frame_metric,
            "overhead_us": times[0] - times[1] - times[2] if len(times) == 3 else None}


def watch_fields(document: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a watch file that 1.1 did not write."""
    medians = {name: metric["p50"] for name, metric in document["metrics"].items()}
    if gaps := medians.get("to_cuda_us", 0) + medians.get("to_graphics_us", 0):
        medians.setdefault("gaps_us", gaps)
    names = {"cuda": "cuda_span_us", "graphics": "graphics_span_us", "gaps": "gaps_us"}
    return {"summary": _watch_summary(document), "frame_us": medians.get("frame_us", 0),
            "parts_us": {part: medians[name] for part, name in names.items() if name in medians}}


def _watch_summary(document: Mapping[str, Any]) -> list[str]:
    if problem := document.get("problem"):
        return [f"Nothing was seen. {problem}"]
    if not document["frames"] or "frame_us" not in document["metrics"]:
        return ["The program had no steady frames to measure."]
    per_frame = document["per_frame"]
    facts = [f"It ran {counted(int(document['frames']), 'steady frame')} of "
             f"{millis(document['metrics']['frame_us']['p50'])}. Hand-offs a frame: "
             f"{per_frame['hand_offs']:g}; shared surfaces: {per_frame['surfaces']:g}."]
    if start := document.get("start_up"):
        facts.append(f"Start-up took {start['seconds']:.2f} s, with {start['register_ms']:.1f} ms for "
                     f"{counted(int(start['registrations']), 'registration')}.")
    return facts
