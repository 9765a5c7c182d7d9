"""Sorts files by where they were measured. Cases are ranked only within one machine."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from . import catalog
from .model import Advice, Case, FormatProbe, Run
from .route import Route
from .wording import counted, listed

_IDENTITY = ("compute", "os", "cpu", "gpu.name", "gpu.driver", "gpu.uuid", "gpu.hardware_scheduling",
             "tool.version")
_BACKEND_IDENTITY = ("name", "driver")

_BANNERS = {
    "cpu": "CPU only: no CUDA ran. These are timings of the kernels' CPU twins with copies through host "
           "memory. They say nothing about the cost of CUDA interop.",
    "stand-in": "Stand-in: a test double replaced the CUDA runtime. Its timings mean nothing, so nothing is "
                "ranked.",
}

_DOUBTS = {"unverified": "no frame was verified",
           "disturbed": "other programs kept the GPU or the CPU busy in every round",
           "too few samples": "there are too few samples for an interval"}


@dataclass(frozen=True, eq=False)
class Machine:
    runs: list[Run]

    @property
    def has_cuda(self) -> bool:
        return self.runs[0].compute == "cuda"

    @property
    def is_ranked(self) -> bool:
        return self.runs[0].compute != "stand-in"

    @property
    def banner(self) -> str:
        return _BANNERS.get(self.runs[0].compute, "")

    @property
    def name(self) -> str:
        facts = self.runs[0].facts
        if not self.has_cuda:
            return f"{facts.get('cpu') or 'Unknown CPU'} ({'CPU only' if self.is_ranked else 'stand-in'})"
        driver = facts.get("gpu.driver")
        return (facts.get("gpu.name") or "Unknown GPU") + (f", driver {driver}" if driver else "")

    @property
    def files(self) -> str:
        return listed(run.name for run in self.runs)

    @cached_property
    def cases(self) -> list[Case]:
        """Of a case that several files hold, the latest attempt."""
        latest: dict[str, Case] = {}
        for run in self._oldest_first:
            latest.update((case.id, case) for case in run.cases
                          if _was_attempted(case.status) or case.id not in latest)
        return list(latest.values())

    @cached_property
    def rankable(self) -> list[Case]:
        return [case for case in self.cases if case.is_rankable and self.is_ranked]

    @property
    def usual_routes(self) -> list[Route]:
        return list(dict.fromkeys(route for run in self.runs for route in run.routes if route.is_usual))

    @property
    def advice(self) -> list[Advice]:
        """That of `advise` comes before that of `run`, and the newer before the older."""
        runs = sorted(self.runs, key=lambda run: (bool(run.today), run.started), reverse=True)
        return [advice for run in runs for advice in run.advice or () if self.has_cuda]

    @property
    def formats(self) -> list[FormatProbe]:
        latest: dict[str, FormatProbe] = {}
        for probe in (probe for run in self._oldest_first for probe in run.formats):
            if _was_attempted(probe.status) or probe.cell not in latest:
                latest[probe.cell] = probe
        return list(latest.values())

    @property
    def status_counts(self) -> dict[str, int]:
        counts = Counter(case.status for case in self.cases)
        return {status: counts[status] for status in catalog.STATUSES if counts[status]}

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before believing the ranking."""
        cautions = [f"{run.name} is from an interrupted run: cases may be missing or have few rounds."
                    for run in self.runs if not run.complete]
        cautions += [f"Today's frame, {case.id}, has no usable time ({case.standing}), so there is no advice."
                     for run in self.runs if run.advice == [] for case in run.cases if case.id == run.today]
        cautions += [f"{run.name} holds no advice, since an earlier release wrote it. To add it, run "
                     f"`interopbench advise --from {shlex.quote(run.name)} --out NEW.json`."
                     for run in self.runs if run.advice is None and self.has_cuda and run.cases]
        attempts = Counter(case.id for run in self.runs for case in run.cases if _was_attempted(case.status))
        if repeated := sum(count > 1 for count in attempts.values()):
            cautions.append(f"Several files repeat {counted(repeated, 'case')}; the latest counts. "
                            "`compare` shows what changed between two runs.")
        if single := sum(len(case.timing.rounds) == 1 for case in self.rankable):
            cautions.append(f"{counted(single, 'case')} had one round, which hides the spread between "
                            "processes: small margins may be noise.")
        if ids := [case.id for case in self.rankable if case.lacks_rounds]:
            cautions.append(f"Ranked on fewer rounds, because other programs spoiled the rest: "
                            f"{counted(len(ids), 'case')}, namely {listed(ids)}. "
                            "`interopbench run --resume` measures those rounds again.")
        for doubt, cause in _DOUBTS.items():
            if ids := [case.id for case in self.cases if case.doubt == doubt]:
                cautions.append(f"Not ranked, because {cause}: {counted(len(ids), 'case')}, "
                                f"namely {listed(ids)}.")
        software = [name for api, name in catalog.API_NAMES.items()
                    if any(run.facts.get(f"backends.{api}.software") == "true" for run in self.runs)]
        if software:
            cautions.append(f"{listed(software)} ran on a software renderer, which says nothing about a GPU.")
        return cautions

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for run in self.runs for warning in run.warnings))

    @property
    def _oldest_first(self) -> list[Run]:
        return sorted(self.runs, key=lambda run: run.started)


def group_by_machine(runs: Sequence[Run]) -> list[Machine]:
    groups: list[list[Run]] = []
    for run in runs:
        home = next((group for group in groups if all(_same_setup(run, other) for other in group)), None)
        if home is None:
            groups.append([run])
        else:
            home.append(run)
    return [Machine(group) for group in groups]


def _was_attempted(status: str) -> bool:
    return status not in ("unavailable", catalog.NOT_RUN)


def _same_setup(one: Run, other: Run) -> bool:
    # A file from one backend's executable describes that backend alone.
    common_backend_facts = [key for key in one.facts.keys() & other.facts.keys()
                            if key.startswith("backends.") and key.rpartition(".")[2] in _BACKEND_IDENTITY]
    return all(one.facts.get(key) == other.facts.get(key) for key in (*_IDENTITY, *common_backend_facts))
