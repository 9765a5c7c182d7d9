"""What every form of the report says, computed once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..rankings.answers import Answer
from ..rankings.api_table import ApiTable, api_table
from ..catalog import API_ALIASES, FAILURES
from ..errors import ReportError
from ..findings.finding import Finding
from ..findings.search import find
from .first_screen import FirstScreen
from .format_grid import Grid, format_grids
from ..rankings.load_sweep import LoadSweep, load_sweep
from ..machines import Machine, group_by_machine
from ..model import Case, Run, grouped
from ..rankings.ranking import rank
from ..input.watched import Watched


@dataclass(frozen=True)
class Section:
    """One machine's part."""

    machine: Machine
    answers: Mapping[str, Sequence[Answer]]  # By workload; the first of each tells most.
    findings: Sequence[Finding]
    grids: Sequence[Grid]
    first_screen: FirstScreen | None
    apis: ApiTable | None
    sweep: LoadSweep | None

    @property
    def failures(self) -> list[Case]:
        return [case for case in self.machine.cases if case.has_failed]

    @property
    def skips(self) -> dict[tuple[str, str], list[Case]]:
        """The cases that did not run, by status and reason."""
        return grouped((case for case in self.machine.cases if case.status != "ok" and not case.has_failed),
                       lambda case: (case.status, case.reason))

    @property
    def failed_formats(self) -> int:
        return sum(probe.status in FAILURES for probe in self.machine.formats)


@dataclass(frozen=True)
class Report:
    runs: Sequence[Run]
    sections: Sequence[Section]
    watched: Sequence[Watched]

    @property
    def side_by_side(self) -> list[tuple[str, list[Case | None]]]:
        """The cases that were timed on several machines, with a column for each machine."""
        columns = [{case.id: case for case in section.machine.cases} for section in self.sections]
        timed = grouped((case for column in columns for case in column.values() if case.is_timed),
                        lambda case: case.id)
        return [(case_id, [column.get(case_id) for column in columns])
                for case_id, cases in timed.items() if len(cases) > 1]


def build_report(runs: Sequence[Run], watched: Sequence[Watched] = (), today: str = "") -> Report:
    """`today` is a route, or an API for its usual route."""
    machines = group_by_machine(runs)
    route = _route_named(today, machines) if today else ""
    # Where its advice follows, a watch file need not say how to get any.
    watched = [replace(it, advise="") if it.steps and any(run.steps == it.steps for run in runs) else it
               for it in watched]
    return Report(runs, [_section(machine, route) for machine in machines], watched)


def _route_named(typed: str, machines: Sequence[Machine]) -> str:
    routes = sorted({advice.today.spec.route for machine in machines for advice in machine.advice})
    api, slash, sharing = typed.strip().lower().replace("_", "-").partition("/")
    name = API_ALIASES.get(api, api) + slash + sharing
    for route in routes:
        if route.id == name or route.is_usual and route.id.startswith(f"{name}/"):
            return route.id
    if routes:
        remedy = f"Choices: {', '.join(route.id for route in routes)}"
    elif any(run.advice is None for machine in machines for run in machine.runs if machine.has_cuda):
        remedy = "`interopbench advise --from FILE --out NEW.json` adds it to an earlier release's file."
    else:
        remedy = "Leave it out."
    raise ReportError(f"--today: these files have no advice for a frame on {typed!r}. {remedy}")


def _section(machine: Machine, today: str) -> Section:
    answers = {workload: [Answer(ranking, machine.has_cuda) for ranking in rankings]
               for workload, rankings in rank(machine).items()}
    advice = next((it for it in machine.advice if today in ("", it.today.spec.route.id)), None)
    if advice and advice.today.spec.is_replay:
        # A ranking would name a winner that this user may not be able to take, or that was withheld.
        answers.pop(advice.today.spec.workload, None)
    return Section(machine, answers, find(machine), format_grids(machine.formats),
                   FirstScreen(machine, advice) if advice else None, api_table(machine), load_sweep(machine))
