"""What each way loses as a frame's work grows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..machines import Machine
from .margins import ring_loses
from ..model import Case, Spec, grouped
from ..wording import millis


@dataclass(frozen=True)
class LoadSweep:
    frame: Spec
    loads: Sequence[Spec]  # The tasks, from the least work on.
    ways: Mapping[str, Sequence[Case]]  # Each in that order.

    @property
    def headings(self) -> list[str]:
        return [task.parameters.removeprefix(self.frame.parameters).strip(", ") or "no work"
                for task in self.loads]

    @property
    def rows(self) -> list[list[str]]:
        return [[way, *(next((self._loss(case) for case in cases if case.spec.task == task), "")
                        for task in self.loads)] for way, cases in self.ways.items()]

    def is_ring_at_a_loss(self, case: Case) -> bool:
        plain = case.spec._replace(in_flight=1)
        return any(other.spec == plain and ring_loses(case, other)
                   for cases in self.ways.values() for other in cases)

    def _loss(self, case: Case) -> str:
        loss = millis(case.overhead or 0)
        return f"{loss}, worse than no ring" if self.is_ring_at_a_loss(case) else loss


def load_sweep(machine: Machine) -> LoadSweep | None:
    """Of the frame, run flat out, that has the most loaded cases."""
    frames = sorted((case for case in machine.rankable if case.competes and case.overhead is not None
                     and not (case.spec.is_paced or case.spec.route.is_staged or case.spec.batch > 1)),
                    key=lambda case: case.work)
    lines = [line for line in grouped(frames, lambda case: case.spec.unloaded).values() if len(line) > 1]
    sweeps = grouped(lines, lambda line: line[0].spec.unloaded.task)
    if not sweeps or not machine.has_cuda:
        return None
    frame = max(sweeps, key=lambda task: sum(map(len, sweeps[task])))
    tasks = grouped((case for line in sweeps[frame] for case in line), lambda case: case.spec.task)
    return LoadSweep(frame, sorted(tasks, key=lambda task: tasks[task][0].work),
                     dict(sorted((line[0].spec.approach, line) for line in sweeps[frame])))
