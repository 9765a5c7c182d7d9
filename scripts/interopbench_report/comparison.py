"""Matches two runs case by case."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from . import catalog
from .errors import ReportError
from .machines import Machine
from .model import Case, Run
from .trials import Trial, main_metric, try_metric
from .verdicts import MIN_ROUNDS
from .wording import counted, listed, micros

# In the order in which they are printed. The last two are only counted.
_VERDICTS = ("broken", "slower", "lost", "faster", "fixed", "disturbed", "inconclusive", "same", "untimed")
# A metric that nobody asked about is shown only for a large change, since short calls vary much between runs.
_NOTABLE_PERCENT = 25
_NOTABLE_MICROS = 10


@dataclass(frozen=True)
class Rules:
    threshold_percent: float = 5
    metrics: Sequence[str] = ()  # Judged beside each case's own.
    strict: bool = False
    allow_lost: bool = False


@dataclass(frozen=True)
class Outcome:
    id: str
    verdict: str
    statuses: tuple[str, str]
    trial: Trial | None = None
    remark: str = ""
    looks_slower: bool = False  # Of an inconclusive one.

    @property
    def shown(self) -> tuple[str, str]:
        return (micros(self.trial.old), micros(self.trial.new)) if self.trial else self.statuses


@dataclass(frozen=True)
class Comparison:
    old: Run
    new: Run
    rules: Rules
    outcomes: Sequence[Outcome]  # One a case.
    other_changes: Sequence[Outcome]  # In further metrics. They fail nothing.
    only_old: Sequence[Case]
    only_new: Sequence[Case]

    @property
    def changes(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.verdict not in _VERDICTS[-2:]]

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
        if disturbed := self.counts.get("disturbed"):
            cautions.append(f"Other programs disturbed {counted(disturbed, 'case')}, which cannot be judged. "
                            "`interopbench run --resume` measures them again.")
        if not self._has_judged_a_time:
            cautions.append("No case's time could be judged, so a slowdown would have gone unseen.")
        return list(dict.fromkeys(cautions))

    @cached_property
    def counts(self) -> dict[str, int]:
        return Counter(outcome.verdict for outcome in self.outcomes)

    @property
    def has_compared(self) -> bool:
        """A machine that is always busy must not pass for ever."""
        verdicts = self.counts.keys()
        return bool(verdicts - {"disturbed", "untimed"} if "disturbed" in verdicts else verdicts)

    @cached_property
    def failures(self) -> list[str]:
        """Why the new run does not pass."""
        regressions = self.counts.get("slower", 0) + self.counts.get("broken", 0)
        failures = [counted(regressions, "regression")] * (regressions > 0)
        lost = self.counts.get("lost", 0) + sum(case.status == "ok" for case in self.only_old)
        failures += [f"{counted(lost, 'case')} that ran did not run again"] * (self.rules.strict and lost > 0)
        if self.rules.strict and (disturbed := self.counts.get("disturbed")):
            failures.append(f"{counted(disturbed, 'case')} could not be judged")
        return failures if self.rules.allow_lost else failures + list(self._losses())

    @property
    def conclusion(self) -> str:
        if self.failures:
            return "Failed: " + "; ".join(self.failures)
        if not self.has_compared:
            return "Nothing was compared"
        if suspects := sum(outcome.looks_slower for outcome in self.outcomes):
            return (f"Nothing failed, but {counted(suspects, 'case')} looked slower. Measure again with a "
                    "higher --rounds to settle that")
        if disturbed := self.counts.get("disturbed"):
            return f"Nothing failed, but {counted(disturbed, 'case')} could not be judged"
        return "No regression" if self._has_judged_a_time else "Nothing failed, but no time could be judged"

    @property
    def _has_judged_a_time(self) -> bool:
        return any(outcome.verdict in ("same", "faster", "slower") for outcome in self.outcomes)

    def _losses(self) -> Iterator[str]:
        if self.old.compute == "cuda" != self.new.compute:
            yield "CUDA is gone"
        working = {case.spec.route_id for case in self.new.cases if case.status == "ok"}
        # A route that the new run never asked for is not gone.
        refused = {case.spec.route_id for case in self.new.cases
                   if case.status == "unavailable" or case.id in self._lost_ids}
        if gone := [case.spec.route for case in self.old.cases
                    if case.status == "ok" and case.spec.route_id in refused - working]:
            yield f"nothing runs any more on {listed(gone, most=12)}"
        if not self.new.complete:
            yield "the new run is incomplete"

    @cached_property
    def _lost_ids(self) -> set[str]:
        return {outcome.id for outcome in self.outcomes if outcome.verdict == "lost"}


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
        if not trials:
            verdict = _status_verdict(one, other)
            return Outcome(one.id, verdict, statuses, remark=other.reason * (verdict in ("broken", "lost")))
        if obstacle:
            return Outcome(one.id, "inconclusive", statuses, trials[0], obstacle)
        if busy := one.disturbed or other.disturbed:
            return Outcome(one.id, "disturbed", statuses, trials[0], f"the {busy.upper()} was busy")
        worst = min((_judge_trial(one.id, trial, rules, tested) for trial in trials),
                    key=lambda outcome: (_order(outcome), not outcome.looks_slower))
        if worst.verdict == "inconclusive" and (one.lacks_rounds or other.lacks_rounds):
            return Outcome(one.id, "disturbed", statuses, worst.trial, "too few quiet rounds")
        return worst

    outcomes = sorted((judge(one, other) for one, other in pairs), key=_order)
    return Comparison(old, new, rules, outcomes, _other_changes(quiet, outcomes, rules),
                      only_old=[case for case in before.values() if case.id not in after],
                      only_new=[case for case in after.values() if case.id not in before])


def _judge_trial(case_id: str, trial: Trial, rules: Rules, tested: int) -> Outcome:
    verdict = trial.verdict(rules.threshold_percent, tested)
    looks_slower = verdict == "inconclusive" and trial.looks_slower(rules.threshold_percent)
    remark = (trial.description or f"under {MIN_ROUNDS} rounds") + ", looks slower" * looks_slower
    return Outcome(case_id, verdict, ("ok", "ok"), trial, remark, looks_slower)


def _order(outcome: Outcome) -> int:
    return _VERDICTS.index(outcome.verdict)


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
    threshold = max(rules.threshold_percent, _NOTABLE_PERCENT)
    return sorted((Outcome(case_id, verdict, ("ok", "ok"), trial, trial.description)
                   for case_id, trial in trials
                   if (verdict := trial.verdict(threshold, len(trials))) in ("slower", "faster")), key=_order)


def _status_verdict(old: Case, new: Case) -> str:
    if old.status == "ok" and new.status != "ok":
        return "broken" if new.has_failed else "lost"
    return "fixed" if old.has_failed and new.status == "ok" else "untimed"
