"""Decides whether one case's time changed between two runs.

Samples of one process are correlated, so the unit is a round's median. Logs make the threshold a ratio.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import stdtr, stdtrit

from .catalog import MIN_MICROS

MIN_ROUNDS = 3
_FALSE_ALARM_RATE = 0.05  # For a whole comparison, not for each case.
# Samples are stored to four digits, so rounds can agree exactly without the time being known exactly.
_ROUNDING_VARIANCE = 1e-3 ** 2 / 12


@dataclass(frozen=True)
class Change:
    """Welch's t on the logs of the rounds' medians."""

    log_ratio: float
    standard_error: float
    degrees_of_freedom: float

    @property
    def p_value(self) -> float:
        return 2 * float(stdtr(self.degrees_of_freedom, -abs(self.log_ratio) / self.standard_error))

    @property
    def log_interval(self) -> tuple[float, float]:
        """At 90%, which makes "inside the threshold" two one-sided tests at 5%."""
        reach = float(stdtrit(self.degrees_of_freedom, 0.95)) * self.standard_error
        return self.log_ratio - reach, self.log_ratio + reach

    def verdict(self, threshold_percent: float, cases_tested: int) -> str:
        threshold = math.log1p(threshold_percent / 100)
        if abs(self.log_ratio) > threshold and self.p_value < _FALSE_ALARM_RATE / cases_tested:
            return "slower" if self.log_ratio > 0 else "faster"
        low, high = self.log_interval
        return "same" if -threshold < low and high < threshold else "inconclusive"


def log_medians(rounds: Sequence[Sequence[float]]) -> list[float]:
    return [math.log(median) for samples in rounds if (median := statistics.median(samples)) >= MIN_MICROS]


def estimate_change(old: Sequence[float], new: Sequence[float]) -> Change | None:
    """From each side's `log_medians`; None with too few rounds."""
    if min(len(old), len(new)) < MIN_ROUNDS:
        return None
    old_part, new_part = (max(statistics.variance(it), _ROUNDING_VARIANCE) / len(it) for it in (old, new))
    variance = old_part + new_part
    freedom = variance ** 2 / (old_part ** 2 / (len(old) - 1) + new_part ** 2 / (len(new) - 1))
    return Change(statistics.fmean(new) - statistics.fmean(old), math.sqrt(variance), freedom)
