"""What every form of the report says, computed once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .answers import Answer
from .catalog import FAILURES
from .finding import Finding
from .findings import find
from .format_grid import Grid, format_grids
from .machines import Machine, group_by_machine
from .model import Case, Run, grouped
from .ranking import rank


@dataclass(frozen=True)
class Section:
    """One machine's part."""

    machine: Machine
    answers: Mapping[str, Sequence[Answer]]  # By workload; the first of each tells most.
    findings: Sequence[Finding]
    grids: Sequence[Grid]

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

    @property
    def side_by_side(self) -> list[tuple[str, list[Case | None]]]:
        """The cases that were timed on several machines, with a column for each machine."""
        columns = [{case.id: case for case in section.machine.cases} for section in self.sections]
        timed = grouped((case for column in columns for case in column.values() if case.is_timed),
                        lambda case: case.id)
        return [(case_id, [column.get(case_id) for column in columns])
                for case_id, cases in timed.items() if len(cases) > 1]


def build_report(runs: Sequence[Run]) -> Report:
    return Report(runs, [_section(machine) for machine in group_by_machine(runs)])


def _section(machine: Machine) -> Section:
    answers = {workload: [Answer(ranking, machine.has_cuda) for ranking in rankings]
               for workload, rankings in rank(machine).items()}
    return Section(machine, answers, find(machine), format_grids(machine.formats))
