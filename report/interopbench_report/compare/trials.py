"""Sets one metric of a case in two runs against each other."""

import math
import statistics
from dataclasses import dataclass

from ..catalog import BASELINES, OVERHEAD
from ..rankings.margins import baselines_noise
from ..model import Case
from .welch import Change, estimate_change, log_medians, medians
from ..wording import micros

# An overhead is a small difference of large times, and drifts with them.
_DRIFT_OF_FRAME = 0.005


@dataclass(frozen=True)
class Trial:
    """`old` and `new` are what the verdict rests on, and can differ a little from a file's p50."""

    metric: str
    old: float
    new: float
    change: Change | None  # Of the logs; for an overhead, which can be negative, of the microseconds.
    noise: float = 0

    def verdict(self, threshold_percent: float, figures_tested: int) -> str:
        if not self.change:
            return "inconclusive"
        return self.change.verdict(self._threshold(threshold_percent), figures_tested)

    def looks_slower(self, threshold_percent: float, coarse_percent: float) -> bool:
        """Short of proof: its whole interval is past the threshold, or its change is past the coarse one.
        With too few rounds for an interval, any change past the threshold is."""
        plain = self.new - self.old if self.metric == OVERHEAD else math.log(self.new / self.old)
        least = self.change.interval[0] if self.change else plain
        return (least > self._threshold(threshold_percent)
                or plain > self._threshold(max(threshold_percent, coarse_percent)))

    def _threshold(self, percent: float) -> float:
        """In the unit of `change`."""
        share = percent / 100
        return max(share * abs(self.old), self.noise) if self.metric == OVERHEAD else math.log1p(share)

    @property
    def description(self) -> str:
        if not self.change:
            return ""
        values = (self.change.difference, *self.change.interval)
        if self.metric == OVERHEAD:
            return "{} ({} to {})".format(*(("+" if value >= 0 else "") + micros(value) for value in values))
        return "{:+.1%} ({:+.1%} to {:+.1%})".format(*(math.expm1(min(value, 100)) for value in values))


def main_metric(old: Case, new: Case) -> str:
    """In a loaded frame, a doubled hand-off would hide behind the loads."""
    return OVERHEAD if old.spec.is_loaded and _overheads(old) and _overheads(new) else old.metric_name


def try_metric(old: Case, new: Case, metric: str) -> Trial | None:
    """None unless both cases have it."""
    if metric == OVERHEAD:
        before, after = _overheads(old), _overheads(new)
        if not (before and after):
            return None
        frame = old.metrics[old.spec.frame_metric].p50
        return Trial(metric, statistics.fmean(before), statistics.fmean(after),
                     estimate_change(before, after, frame),
                     max(_DRIFT_OF_FRAME * frame, min(baselines_noise(old), baselines_noise(new))))
    if metric not in old.metrics or metric not in new.metrics:
        return None
    logs = [log_medians(case.metrics[metric].rounds) for case in (old, new)]
    old_time, new_time = (math.exp(statistics.fmean(values)) if values else case.metrics[metric].p50
                          for case, values in zip((old, new), logs))
    return Trial(metric, old_time, new_time, estimate_change(logs[0], logs[1]))


def work_of(case: Case) -> float:
    """The time of a loaded case's two sides alone, and zero for any other case."""
    if not (case.spec.is_loaded and _overheads(case)):
        return 0
    return sum(statistics.median(medians(case.metrics[name].rounds)) for name in BASELINES)


def _overheads(case: Case) -> list[float]:
    names = (case.spec.frame_metric, *BASELINES)
    if not all(name in case.metrics for name in names):
        return []
    return [frame - cuda - graphics
            for frame, cuda, graphics in zip(*(medians(case.metrics[name].rounds) for name in names))]
