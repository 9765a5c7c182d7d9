"""Matches two runs case by case."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .. import catalog
from ..errors import ReportError
from ..machines import Machine
from ..model import Case, Run
from .outcomes import COARSE_PERCENT, REGRESSIONS, UNCHANGED, Outcome, judge_statuses, judge_times
from .trials import Trial, main_metric, try_metric
from ..wording import counted, listed

# A metric that nobody asked about is shown only for a large change, since short calls vary much between runs.
_NOTABLE_MICROS = 10
# A quiet machine has a few noisy cases. With more than this share, the runs themselves are too noisy.
_MOST_NOISY = 0.25


@dataclass(frozen=True)
class Rules:
    threshold_percent: float = 5
    metrics: Sequence[str] = ()  # Judged beside each case's own.
    strict: bool = False
    allow_lost: bool = False


@dataclass(frozen=True)
class Comparison:
    old: Run
    new: Run
    rules: Rules
    outcomes: Sequence[Outcome]  # One for each case of both files, and for each case that fails.
    formats: Sequence[Outcome]  # The cells of the format table that fail or were lost.
    other_changes: Sequence[Outcome]  # In further metrics. They fail nothing.
    only_old: Sequence[Case]
    only_new: Sequence[Case]

    @property
    def changes(self) -> list[Outcome]:
        return sorted((it for it in (*self.outcomes, *self.formats) if it.verdict not in UNCHANGED),
                      key=lambda outcome: outcome.order)

    @property
    def changed_facts(self) -> list[tuple[str, str, str]]:
        old, new = ({**run.facts, "warnings": "; ".join(run.warnings)} for run in (self.old, self.new))
        return [(key, old.get(key) or "(none)", new.get(key) or "(none)") for key in {**old, **new}
                if old.get(key, "") != new.get(key, "")]

    @property
    def cautions(self) -> list[str]:
        runs = (self.old, self.new)
        cautions = [banner for run in runs if (banner := Machine([run]).banner)]
        cautions += [f"{run.name} is from an interrupted run." for run in runs if not run.complete]
        if self._count("disturbed"):
            cautions.append("`interopbench run --resume` measures the disturbed cases again.")
        if noisy := self._count("noisy"):
            cautions.append(f"The rounds of {counted(noisy, 'case')} vary by more than the threshold, so a "
                            f"slowdown of up to {COARSE_PERCENT}% could hide there. A higher --rounds "
                            "narrows that.")
        return list(dict.fromkeys(cautions))

    @cached_property
    def counts(self) -> dict[str, int]:
        return Counter(outcome.verdict for outcome in self.outcomes)

    @cached_property
    def failures(self) -> list[str]:
        """Why the new run does not pass."""
        failures = []
        if regressions := sum(outcome.verdict in REGRESSIONS for outcome in self.changes):
            failures.append(counted(regressions, "regression"))
        if self.rules.strict and (disturbed := self._count("disturbed")):
            failures.append(f"{counted(disturbed, 'case')} could not be judged")
        return failures if self.rules.allow_lost else failures + list(self._losses())

    @cached_property
    def doubts(self) -> list[str]:
        """Why the new run cannot be said to pass, even where nothing failed."""
        doubts = []
        judged, noisy = self._count("same", "faster", "slower", "fixed"), self._count("noisy")
        if disturbed := self._count("disturbed"):
            doubts.append(f"other programs disturbed {counted(disturbed, 'case')}")
        if inconclusive := self._count("inconclusive"):
            suspects = sum(outcome.looks_slower for outcome in self.outcomes)
            doubts.append(f"{counted(inconclusive, 'case')} could not be judged"
                          + (f", of which {suspects} looked slower" if suspects else ""))
        if noisy > _MOST_NOISY * (judged + noisy):
            doubts.append(f"the runs are too noisy, in {noisy} of {counted(judged + noisy, 'case')}")
        if not (doubts or judged):
            doubts.append("the files share no timed case")
        return doubts

    @property
    def conclusion(self) -> str:
        if self.failures:
            return "Failed: " + "; ".join(self.failures)
        return "Not judged: " + "; ".join(self.doubts) if self.doubts else "No regression"

    def _count(self, *verdicts: str) -> int:
        return sum(self.counts.get(verdict, 0) for verdict in verdicts)

    def _losses(self) -> Iterator[str]:
        if self.old.compute == "cuda" != self.new.compute:
            yield "CUDA is gone"
        working = {case.spec.route.id for case in self.new.cases if case.status == "ok"}
        lost_ids = {outcome.id for outcome in self.outcomes if outcome.verdict == "lost"}
        # A route that the new run never asked for is not gone.
        refused = {case.spec.route.id for case in self.new.cases
                   if case.status == "unavailable" or case.id in lost_ids}
        if gone := [case.spec.route.label for case in self.old.cases
                    if case.status == "ok" and case.spec.route.id in refused - working]:
            yield f"nothing runs any more on {listed(gone, most=12)}"
        if self.rules.strict or _request(self.old) == _request(self.new):
            lost_ids.update(case.id for case in self.only_old if case.status == "ok")
        if lost_ids:
            yield f"{counted(len(lost_ids), 'case')} that ran did not run again"
        if cells := sum(outcome.verdict == "lost" for outcome in self.formats):
            yield f"{counted(cells, 'format')} can no longer be shared"
        if not self.new.complete:
            yield "the new run is incomplete"


def compare(old: Run, new: Run, rules: Rules) -> Comparison:
    before, after = ({case.id: case for case in run.cases if case.status != catalog.NOT_RUN}
                     for run in (old, new))
    pairs = [(case, after[case.id]) for case in before.values() if case.id in after]
    timed = [(one, other) for one, other in pairs if one.is_timed and other.is_timed]
    obstacle = "" if old.compute == new.compute != "stand-in" else f"{old.compute} against {new.compute}"
    quiet = [pair for pair in timed if not (obstacle or pair[0].disturbed or pair[1].disturbed)]
    _require_metrics(rules.metrics, timed)

    judged = {one.id: _trials(one, other, [main_metric(one, other), *rules.metrics]) for one, other in timed}
    tested = sum(bool(trial.change) for one, _ in quiet for trial in judged[one.id])

    def judge(one: Case, other: Case) -> Outcome:
        statuses, trials = (one.status, other.status), judged.get(one.id)
        if trials and obstacle:
            return Outcome(one.id, "inconclusive", statuses, trials[0], obstacle)
        if trials:
            return judge_times(one, other, trials, rules.threshold_percent, tested)
        if statuses == ("ok", "ok") and (one.is_timed or other.is_timed):
            return Outcome(one.id, "inconclusive", statuses, remark="one file lacks its time")
        return judge_statuses(one.id, *statuses, other.reason)

    only_new = [case for case in after.values() if case.id not in before]
    outcomes = [judge(one, other) for one, other in pairs]
    outcomes += [judge_statuses(case.id, "absent", case.status, case.reason)
                 for case in only_new if case.has_failed]
    outcomes.sort(key=lambda outcome: outcome.order)
    return Comparison(old, new, rules, outcomes, _format_changes(old, new),
                      _other_changes(quiet, outcomes, rules),
                      only_old=[case for case in before.values() if case.id not in after], only_new=only_new)


def _request(run: Run) -> tuple[str, str]:
    """Runs with the same request asked for the same cases, so one that is absent was not left out by choice.
    A suite can change between versions."""
    return re.sub(r" --(out|trace)[ =]('[^']*'|\S+)", "", run.command), run.facts.get("tool.version", "")


def _format_changes(old: Run, new: Run) -> list[Outcome]:
    before = {probe.cell: probe.status for probe in old.formats}
    outcomes = (judge_statuses(f"format {probe.cell}", before.get(probe.cell, "absent"), probe.status,
                               probe.reason) for probe in new.formats)
    return [outcome for outcome in outcomes if outcome.verdict in ("broken", "lost")]


def _trials(old: Case, new: Case, metrics: Sequence[str]) -> list[Trial]:
    return [trial for metric in dict.fromkeys(metrics) if (trial := try_metric(old, new, metric))]


def _require_metrics(metrics: Sequence[str], pairs: Sequence[tuple[Case, Case]]) -> None:
    """A check on a metric that no case has would always pass."""
    shared = {name for old, new in pairs for name in old.metrics.keys() & new.metrics.keys()}
    shared.update(catalog.OVERHEAD for old, new in pairs if try_metric(old, new, catalog.OVERHEAD))
    for metric in metrics:
        if pairs and metric not in shared:
            raise ReportError(f"--metric: no case has {metric!r} in both files. "
                              f"Choices: {', '.join(sorted(shared))}")


def _other_changes(pairs: Sequence[tuple[Case, Case]], outcomes: Sequence[Outcome],
                   rules: Rules) -> list[Outcome]:
    shown = {(outcome.id, outcome.trial.metric) for outcome in outcomes if outcome.trial}
    trials = [(old.id, trial) for old, new in pairs for trial in _trials(old, new, list(old.metrics))
              if (old.id, trial.metric) not in shown and abs(trial.new - trial.old) > _NOTABLE_MICROS]
    threshold = max(rules.threshold_percent, COARSE_PERCENT)
    return sorted((Outcome(case_id, verdict, ("ok", "ok"), trial, trial.description)
                   for case_id, trial in trials
                   if (verdict := trial.verdict(threshold, len(trials))) in ("slower", "faster")),
                  key=lambda outcome: outcome.order)
