"""The advice with which every form of the report opens. The program decided it, and put it into words."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import catalog
from ..machines import Machine
from ..model import Advice, Case, Change
from ..timeline import Timeline, timeline_of, timeline_of_turns
from ..wording import millis


@dataclass(frozen=True)
class FirstScreen:
    machine: Machine
    advice: Advice

    @property
    def subject(self) -> str:
        spec = self.advice.today.spec
        if spec.is_replay:
            apis = "; ".join(f"{case.spec.route} {millis(case.time)}" for case in self.advice.on_each_api)
            return "The frame is replayed from its steps." + f" On each API it takes: {apis}." * bool(apis)
        title = catalog.WORKLOAD_TITLES.get(spec.workload, spec.workload)
        text = f"The frame: {title[:1].lower()}{title[1:]} (method {spec.method}), at {spec.parameters}."
        if not spec.is_loaded:
            text += " It is empty, and a real one can rank the ways differently."
        if all(run.today != self.advice.today.id for run in self.machine.runs):
            text += " Before you change your own frame, measure it with 'interopbench advise'."
        return text

    @property
    def sentences(self) -> list[str]:
        return list(self.advice.summary)

    @property
    def changes(self) -> Sequence[Change]:
        return self.advice.changes

    @property
    def timelines(self) -> list[Timeline]:
        """Today's frame, and that of the advised change or else of the first with a catch."""
        today = _timeline("Today", self.advice.today)
        if self.advice.recommended:
            others = [_timeline("With that change", self.advice.recommended)]
        else:
            others = [_timeline("With a catch", change.way) for change in self.changes
                      if not change.way.spec.is_pipelined]
        return [today, *filter(None, others)][:2] if today else []


def _timeline(role: str, case: Case) -> Timeline | None:
    if case.spec.is_replay and case.is_timed:
        return timeline_of_turns(f"{role}: {case.spec.approach}", case.turns, case.time)
    medians = {name: metric.p50 for name, metric in case.metrics.items()}
    return timeline_of(f"{role}: {case.spec.approach}", medians)
