"""Gives one case of two runs its verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..catalog import FAILURES
from ..model import Case
from .trials import Trial, work_of
from .welch import MIN_ROUNDS
from ..wording import micros, percent

REGRESSIONS = ("broken", "slower", "late", "leaks")
UNJUDGED = ("disturbed", "inconclusive")
UNCHANGED = ("same", "untimed")
# In the order in which they are printed.
VERDICTS = (*REGRESSIONS, "lost", *UNJUDGED, "faster", "fixed", "noisy", *UNCHANGED)

# Some cases, such as those that the CPU limits, differ by up to this much between two good runs.
COARSE_PERCENT = 25
# A frame that barely fits its slot is late now and then in one run, and never in the next.
_MORE_LATE_FRAMES = 0.1
# The driver takes memory in pages of 2 MB and opens a few files late, with no leak.
_LEAKED_BYTES = 16e6
_LEAKED_HANDLES = 8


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

    @property
    def order(self) -> tuple[int, bool]:
        return VERDICTS.index(self.verdict), not self.looks_slower


def judge_statuses(name: str, old: str, new: str, reason: str) -> Outcome:
    """For a case without two timings, or a cell of the format table."""
    if new in FAILURES:
        return Outcome(name, "broken", (old, new), remark=reason)
    if old == "ok" != new:
        return Outcome(name, "lost", (old, new), remark=reason)
    return Outcome(name, "fixed" if old in FAILURES and new == "ok" else "untimed", (old, new))


def judge_times(old: Case, new: Case, trials: Sequence[Trial], threshold_percent: float,
                figures_tested: int) -> Outcome:
    """`trials` starts with that of the case's own metric."""
    def outcome(verdict: str, remark: str) -> Outcome:
        return Outcome(old.id, verdict, ("ok", "ok"), trials[0], remark)

    if leak := _leak(old, new):
        return outcome("leaks", leak)
    if busy := old.disturbed or new.disturbed:
        return outcome("disturbed", f"the {busy.upper()} was busy")
    outcomes = [_judge_trial(old.id, trial, threshold_percent, figures_tested) for trial in trials]
    if verdict := _late_verdict(old, new):
        outcomes.append(outcome(verdict, f"late frames rose from {percent(old.missed_frames or 0)} to "
                                         f"{percent(new.missed_frames or 0)}"))
    if 0 in (old.verified_frames, new.verified_frames):
        outcomes.append(outcome("inconclusive", "no frame was verified"))
    # A loaded case is judged on its overhead, which says nothing if the loads were not the same.
    before, after = work_of(old), work_of(new)
    if before and after and abs(math.log(after / before)) > math.log1p(COARSE_PERCENT / 100):
        outcomes.append(outcome("inconclusive", f"its work alone took {micros(before)}, and now "
                                                f"{micros(after)}"))
    worst = min(outcomes, key=lambda it: it.order)
    if worst.verdict == "inconclusive" and (old.lacks_rounds or new.lacks_rounds):
        return outcome("disturbed", "too few quiet rounds")
    return worst


def _judge_trial(case_id: str, trial: Trial, threshold_percent: float, figures_tested: int) -> Outcome:
    verdict = trial.verdict(threshold_percent, figures_tested)
    looks_slower = verdict == "inconclusive" and trial.looks_slower(threshold_percent, COARSE_PERCENT)
    if verdict == "inconclusive" and trial.change and not looks_slower:
        verdict = "noisy"
    remark = trial.description or f"under {MIN_ROUNDS} rounds"
    return Outcome(case_id, verdict, ("ok", "ok"), trial,
                   f"{remark}, looks slower" if looks_slower else remark, looks_slower)


def _leak(old: Case, new: Case) -> str:
    (old_bytes, old_handles), (new_bytes, new_handles) = old.growth or (0, 0), new.growth or (0, 0)
    if new_bytes - old_bytes > _LEAKED_BYTES:
        return f"GPU memory grows by {new_bytes / 1e6:,.0f} MB a round"
    if new_handles - old_handles > _LEAKED_HANDLES:
        return f"{new_handles:,.0f} more handles are open after each round"
    return ""


def _late_verdict(old: Case, new: Case) -> str:
    """Empty unless many more frames are late."""
    before, after = old.missed_frames or 0, new.missed_frames or 0
    if after - before <= _MORE_LATE_FRAMES:
        return ""
    share = (before + after) / 2
    standard_error = math.sqrt(share * (1 - share) * sum(1 / max(it.timing.count, 1) for it in (old, new)))
    return "late" if after - before > 3 * standard_error else "inconclusive"
