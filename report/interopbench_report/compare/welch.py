"""Decides whether one figure of a case changed between two runs.

Samples of one process are correlated, so the unit is a round's median.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import stdtr, stdtrit

from ..catalog import MIN_MICROS

MIN_ROUNDS = 3
_FALSE_ALARM_RATE = 0.05  # For a whole comparison, not for each case.
# Samples are stored to four digits, so rounds can agree exactly without the time being known exactly.
_ROUNDING = 1e-3


@dataclass(frozen=True)
class Change:
    """Welch's t on one value for each round."""

    difference: float
    standard_error: float
    degrees_of_freedom: float

    @property
    def p_value(self) -> float:
        return 2 * float(stdtr(self.degrees_of_freedom, -abs(self.difference) / self.standard_error))

    @property
    def interval(self) -> tuple[float, float]:
        """At 90%, which makes "inside the threshold" two one-sided tests at 5%."""
        reach = float(stdtrit(self.degrees_of_freedom, 0.95)) * self.standard_error
        return self.difference - reach, self.difference + reach

    def verdict(self, threshold: float, figures_tested: int) -> str:
        """`threshold` is in the unit of the values."""
        if abs(self.difference) > threshold and self.p_value < _FALSE_ALARM_RATE / figures_tested:
            return "slower" if self.difference > 0 else "faster"
        low, high = self.interval
        return "same" if -threshold < low and high < threshold else "inconclusive"


def medians(rounds: Sequence[Sequence[float]]) -> list[float]:
    return [statistics.median(samples) for samples in rounds]


def log_medians(rounds: Sequence[Sequence[float]]) -> list[float]:
    """Logs make a threshold a ratio."""
    return [math.log(median) for median in medians(rounds) if median >= MIN_MICROS]


def estimate_change(old: Sequence[float], new: Sequence[float], scale: float = 1) -> Change | None:
    """None with too few rounds. `scale` is the size of what was rounded, which for logs is 1."""
    if min(len(old), len(new)) < MIN_ROUNDS:
        return None
    least = (_ROUNDING * scale) ** 2 / 12
    old_part, new_part = (max(statistics.variance(it), least) / len(it) for it in (old, new))
    variance = old_part + new_part
    freedom = variance ** 2 / (old_part ** 2 / (len(old) - 1) + new_part ** 2 / (len(new) - 1))
    return Change(statistics.fmean(new) - statistics.fmean(old), math.sqrt(variance), freedom)
