"""A result file in memory."""

import math
import shlex
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from . import catalog
from .route import Route

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


@dataclass(frozen=True)
class Metric:
    """In microseconds. `low` and `high` bound the median's 95% interval."""

    p50: float
    p95: float
    p99: float
    low: float
    high: float
    rounds: Sequence[Sequence[float]]
    count: int  # The samples taken, of which `rounds` holds some.

    @property
    def has_interval(self) -> bool:
        """Fewer samples cannot bound a median at 95%, and fewer rounds say little of their spread."""
        return self.count >= 6 or len(self.rounds) >= 3

    def overlaps(self, other: "Metric") -> bool:
        return self.low <= other.high and other.low <= self.high


def _phrase(part: str) -> str:
    axis, _, value = part.partition("=")
    return catalog.AXIS_PHRASES[axis].format(value) if axis in catalog.AXIS_PHRASES else part


def _is_load(part: str) -> bool:
    return part.startswith(("cuda-ms=", "graphics-ms="))


class Spec(NamedTuple):
    """The axes of a case, each at the value that an id leaves out."""

    workload: str = ""
    method: str = ""
    route: Route = Route()
    resource: str = ""
    format: str = ""
    size: tuple[int, ...] = ()
    surfaces: int = 1  # The file's `count`, a name that tuples have taken.
    in_flight: int = 1
    batch: int = 1
    access: str = ""
    direction: str = ""
    region: str = ""
    levels: int = 1
    window: bool = False
    # Further axes, as an id spells them, such as "hz=60": those of the task, and those of the approach.
    more_task: tuple[str, ...] = ()
    more_tuning: tuple[str, ...] = ()

    @property
    def api(self) -> str:
        return self.route.api

    @property
    def texels(self) -> int:
        return math.prod(self.size)

    @property
    def size_text(self) -> str:
        return "x".join(map(str, self.size[:2] if self.size[2:] == (1,) else self.size))

    @property
    def is_pipelined(self) -> bool:
        return self.in_flight * self.batch > 1

    @property
    def may_lead(self) -> bool:
        """Most programs cannot take a batch, and a ring that speeds up an empty frame can slow a real one."""
        return not self.route.catch and self.batch == 1 and (self.is_loaded or self.in_flight == 1)

    @property
    def catches(self) -> list[str]:
        catches = [self.route.catch] if self.route.catch else []
        return [*catches, "added latency"] if self.is_pipelined else catches

    @property
    def is_loaded(self) -> bool:
        return any(map(_is_load, self.more_task))

    @property
    def is_replay(self) -> bool:
        return self.workload == "replay"

    @property
    def unloaded(self) -> "Spec":
        return self._replace(more_task=tuple(part for part in self.more_task if not _is_load(part)))

    @property
    def is_paced(self) -> bool:
        return any(part.startswith("hz=") for part in self.more_task)

    @property
    def frame_metric(self) -> str:
        return "latency_us" if self.is_paced else "frame_us"

    @property
    def task(self) -> "Spec":
        """What is to be done, without how."""
        return self._replace(method="", route=Route(), in_flight=1, batch=1, access="", more_tuning=())

    @property
    def untuned(self) -> "Spec":
        return self.task._replace(method=self.method, route=self.route)

    @property
    def parameters(self) -> str:
        parts = [self.size_text, self.format, self.resource]
        if self.surfaces > 1:
            parts.append(f"×{self.surfaces}")
        if self.levels > 1:
            parts.append(f"{self.levels} levels")
        parts.append(self.direction)
        if self.region not in ("", "all"):
            parts.append(f"one {self.region}")
        if self.window:
            parts.append("in a window")
        return ", ".join([" ".join(filter(None, parts)), *map(_phrase, self.more_task)])

    @property
    def tuning(self) -> str:
        parts = []
        if self.in_flight > 1:
            parts.append(f"ring of {self.in_flight}")
        if self.batch > 1:
            parts.append(f"batch of {self.batch}")
        if self.access:
            parts.append(f"access {self.access}")
        return ", ".join([*parts, *map(_phrase, self.more_tuning)])

    @property
    def approach(self) -> str:
        """How the task is done, such as "gl/register (surface, batch of 8)"."""
        return f"{self.route} ({', '.join(filter(None, [self.method, self.tuning]))})"

    @property
    def command(self) -> str:
        if self.is_replay:
            return "interopbench advise --like FILE"
        axes = {"workload": self.workload, "method": self.method, "route": self.route.id,
                "resource": self.resource, "format": self.format, "size": self.size_text}
        optional = [("count", self.surfaces, 0 if self.workload in catalog.COUNTED_WORKLOADS else 1),
                    ("in-flight", self.in_flight, 1), ("batch", self.batch, 1), ("access", self.access, ""),
                    ("direction", self.direction, "to-surface"), ("region", self.region, "all"),
                    ("levels", self.levels, 1)]
        axes.update((axis, str(value)) for axis, value, usual in optional if value != usual)
        words = [word for axis, value in axes.items() if value for word in (f"--{axis}", value)]
        words += [word for axis in self.more_task + self.more_tuning for word in f"--{axis}".split("=", 1)]
        if self.window:
            words.append("--window")
        return shlex.join(["interopbench", "run", *words])


@dataclass(frozen=True, eq=False)
class Case:
    id: str
    spec: Spec
    status: str
    reason: str = ""
    task: str = ""  # Cases with the same task compete.
    role: str = catalog.CONTENDER
    metric_name: str = "frame_us"  # The metric on which it is ranked and compared.
    overhead: float | None = None  # What sharing adds to a frame. Negative where the two sides overlap.
    stall: float = 0  # How much longer CUDA's turn is than its kernels alone.
    missed_frames: float | None = None  # Of a paced case, from 0 to 1.
    payload_bytes: int = 0
    cache: str = ""
    verified_frames: int | None = None
    stopped_by: str = ""
    disturbed: str = ""  # "gpu" or "cpu", where other programs kept it busy in every round.
    lacks_rounds: bool = False  # Other programs spoiled some, which were not measured again.
    growth: tuple[float, float] | None = None  # Of GPU memory in bytes, and of handles, over a round.
    notes: Sequence[str] = ()
    driver_messages: Sequence[str] = ()
    turns: Sequence[tuple[str, float, float]] = ()  # Of a replay's frame: each one's side, start and length.
    metrics: Mapping[str, Metric] = field(default_factory=dict)  # Empty unless the status is ok.

    @property
    def has_failed(self) -> bool:
        return self.status in catalog.FAILURES

    @property
    def competes(self) -> bool:
        return self.role == catalog.CONTENDER

    @property
    def is_limit(self) -> bool:
        return self.role == "limit"

    @property
    def is_timed(self) -> bool:
        return self.metric_name in self.metrics

    @property
    def doubt(self) -> str:
        """Why its time cannot be ranked, if it has one."""
        if not self.is_timed:
            return ""
        if self.verified_frames == 0:
            return "unverified"
        return "disturbed" if self.disturbed else "" if self.timing.has_interval else "too few samples"

    @property
    def standing(self) -> str:
        return self.doubt or self.status

    @property
    def is_rankable(self) -> bool:
        return self.is_timed and not self.doubt

    @property
    def timing(self) -> Metric:
        return self.metrics[self.metric_name]

    @property
    def time(self) -> float:
        return self.timing.p50

    @property
    def p99(self) -> float | None:
        """None where a paced case has too few frames for one."""
        return None if self.spec.is_paced and self.timing.count < catalog.FRAMES_FOR_P99 else self.timing.p99

    @property
    def work(self) -> float:
        """Both sides alone."""
        return self.time - (self.overhead or 0)

    def median(self, metric: str) -> float | None:
        return self.metrics[metric].p50 if metric in self.metrics else None

    @property
    def gigabytes_per_second(self) -> float | None:
        copy = self.median("copy_us")
        return self.payload_bytes / copy / 1000 if copy and self.payload_bytes else None


@dataclass(frozen=True)
class FormatProbe:
    route: Route
    resource: str
    format: str
    status: str
    reason: str
    cuda_layout: str
    api_channels: int
    cuda_channels: int

    @property
    def cell(self) -> str:
        return f"{self.route}/{self.resource}/{self.format}"


@dataclass(frozen=True)
class Change:
    way: Case
    effort: str
    how: str
    saves: float
    catch: str
    python: Sequence[str] = ()  # Lines of code.


@dataclass(frozen=True)
class Advice:
    today: Case
    summary: Sequence[str]
    changes: Sequence[Change]  # Those that pay, in order of effort.
    recommended: Case | None
    on_each_api: Sequence[Case]  # A replay's unchanged frame.


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    started: str
    complete: bool
    # The tool, the settings and the environment by dotted path, such as "gpu.driver".
    facts: Mapping[str, str]
    command: str
    warnings: Sequence[str]
    routes: Sequence[Route]
    cases: Sequence[Case]
    advice: Sequence[Advice] | None  # For one frame of each route, today's first. None in older files.
    formats: Sequence[FormatProbe]
    meanings: Mapping[str, str]  # What each metric is the time of, where the file says.
    today: str  # From `advise`: the id of the case that the others are set against.
    steps: object  # Those of the frame that it replays, or None.

    @property
    def compute(self) -> str:
        return self.facts["compute"]
