"""Orders the cases that do the same task."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from .. import catalog
from ..machines import Machine
from .margins import is_faster
from ..model import Case, Spec, grouped

# How far past the middle bar a linear axis may reach before the short bars become unreadable.
_MAX_BAR_RATIO = 4
_SHORTLIST = 14


@dataclass(frozen=True)
class Ranking:
    task: Spec
    contenders: Sequence[Case]  # Verified, fastest first.
    limit: Case | None
    controls: Sequence[Case]  # They leave out a part of the task, to show what that part costs.
    unranked: Sequence[Case]

    @property
    def references(self) -> list[Case]:
        """What is shown beside the contenders, and cannot win."""
        return [*([self.limit] if self.limit else []), *self.controls]

    @cached_property
    def leading(self) -> "Ranking":
        """Among the ways that may lead, where there are any."""
        ordinary = [case for case in self.contenders if case.spec.may_lead]
        return replace(self, contenders=ordinary) if 0 < len(ordinary) < len(self.contenders) else self

    @cached_property
    def candidates(self) -> list[Case]:
        """Leaves out a ring, batch or flag that gains nothing, so that noise cannot recommend it."""
        plain = {case.spec: case for case in self.contenders if not case.spec.tuning}
        return [case for case in self.contenders
                if (base := plain.get(case.spec.untuned, case)) is case or is_faster(case, base)]

    @property
    def winner(self) -> Case:
        return self.candidates[0]

    @cached_property
    def rivals(self) -> list[Case]:
        """The best of every other route and method; where there is none, the winner's other tunings."""
        best = [cases[0] for cases in grouped(self.candidates, _route_and_method).values()]
        return best[1:] or [case for case in self.contenders if case is not self.winner]

    @property
    def tied(self) -> list[Case]:
        return [case for case in self.rivals if not is_faster(self.winner, case)]

    @property
    def runner_up(self) -> Case | None:
        """The fastest rival that is no tie with the winner."""
        return next((case for case in self.rivals if is_faster(self.winner, case)), None)

    @property
    def best_per_api(self) -> list[Case]:
        return [cases[0] for cases in grouped(self.candidates, lambda case: case.spec.api).values()]

    @property
    def best_without_catch(self) -> Case | None:
        return next((case for case in self.candidates if not case.spec.catches), None)

    @property
    def shortlist(self) -> list[Case]:
        """The contenders to show at first: every route's best with and without tuning, then the fastest."""
        kinds = grouped(self.candidates, lambda case: (case.spec.route, case.spec.is_pipelined))
        leaders = [cases[0] for cases in kinds.values()]
        others = [case for case in self.contenders if case not in leaders]
        return sorted(leaders + others[:max(_SHORTLIST - len(leaders), 0)], key=lambda case: case.time)

    @property
    def remainder(self) -> list[Case]:
        shortlist = self.shortlist
        return [case for case in self.contenders if case not in shortlist]

    @property
    def axis_end(self) -> float:
        return axis_end([case.timing.high for case in self.contenders])

    def untuned(self, case: Case) -> Case | None:
        plain = case.spec._replace(in_flight=1, batch=1)
        return next((other for other in self.contenders if other.spec == plain), None)


def axis_end(values: Sequence[float]) -> float:
    """Where a bar chart's axis ends. Longer bars are drawn cut, with their value."""
    reach = _MAX_BAR_RATIO * statistics.median_high(values)
    end = max(value for value in values if value <= reach)
    return end if end == max(values) else end * 1.2


def fastest(cases: Iterable[Case]) -> Case:
    return min(cases, key=lambda case: case.time)


def rank(machine: Machine) -> dict[str, list[Ranking]]:
    """By workload. A workload's first ranking is the one that tells most."""
    if not machine.is_ranked:
        return {}
    # Of a case that was not run, only the id is known.
    described = (case for case in machine.cases if case.spec.workload)
    tasks = grouped(described, lambda case: case.task)
    rankings = sorted(map(_rank_task, tasks.values()), key=lambda it: it.task)
    by_workload = grouped((it for it in rankings if it.contenders), lambda it: it.task.workload)
    for siblings in by_workload.values():
        siblings.insert(0, siblings.pop(siblings.index(max(siblings, key=_interest))))
    order = [*catalog.WORKLOAD_TITLES, *by_workload]
    return {workload: by_workload[workload] for workload in order if workload in by_workload}


def _rank_task(cases: Sequence[Case]) -> Ranking:
    timed = sorted((case for case in cases if case.is_rankable), key=lambda case: case.time)
    limits = [case for case in cases if case.is_limit and case.doubt in ("", "unverified") and case.is_timed]
    return Ranking(cases[0].spec.task, contenders=[case for case in timed if case.competes],
                   limit=fastest(limits) if limits else None,
                   controls=[case for case in timed if case.role == "control"],
                   unranked=[case for case in cases if not case.is_rankable and case not in limits])


def _route_and_method(case: Case) -> tuple[str, str]:
    return case.spec.route.label, case.spec.method


def _interest(ranking: Ranking) -> tuple[int, ...]:
    task = ranking.task
    # A copy shows its bandwidth only when it is large.
    usual_size = task.size == (1920, 1080, 1) and task.workload != "copy"
    # An empty frame's winner must not pass for a real frame's.
    return (task.is_loaded, task.region in ("", "all"), len(ranking.contenders), task.format == "rgba8",
            usual_size, task.texels * task.surfaces, task.direction != "from-surface")
