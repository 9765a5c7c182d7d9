"""Holds two files of `interopbench watch` against each other, part by part."""

import json
from dataclasses import dataclass

from ..input.watched import PARTS, Watched
from ..wording import millis

# Two runs of one program differ by less.
_LEAST_MICROS = 50
# These cost no time, and are regressions however fast the frame is.
_FAULTS = {"failed-call", "leak", "unmapped-array"}


@dataclass(frozen=True)
class WatchComparison:
    old: Watched
    new: Watched
    threshold_percent: float

    @property
    def rows(self) -> list[tuple[str, float, float]]:
        """Each part's name and its two lengths, and then the frame's."""
        parts = [(title, self.old.parts[key].length, self.new.parts[key].length)
                 for key, title in PARTS.items() if key in self.old.parts and key in self.new.parts]
        return [*parts, ("frame", self.old.frame, self.new.frame)]

    @property
    def gone(self) -> list[str]:
        return sorted(_codes(self.old) - _codes(self.new))

    @property
    def come(self) -> list[str]:
        return sorted(_codes(self.new) - _codes(self.old))

    @property
    def doubts(self) -> list[str]:
        doubts = [f"{it.name}: {it.doubt}" for it in (self.old, self.new) if it.doubt]
        return doubts + ["The files come from different GPUs."] * (self.old.gpu != self.new.gpu)

    @property
    def failures(self) -> list[str]:
        failures = [f"The new file has the finding {code}." for code in self.come if code in _FAULTS]
        if self.new.has_crashed and not self.old.has_crashed:
            failures.append("The new program crashed.")
        if not self.doubts and self._growth > self._least_change:
            failures.append(f"{self._subject} is {millis(self._growth)} longer.")
        return failures

    @property
    def conclusion(self) -> str:
        if self.failures or self.doubts:
            return " ".join(["Failed.", *self.failures] if self.failures else ["Not judged.", *self.doubts])
        change = f"{millis(-self._growth)} shorter" if -self._growth > self._least_change else "about as long"
        return f"No regression. {self._subject} is {change}."

    def as_json(self, exit_status: int) -> str:
        return json.dumps({
            "schema_version": 1, "kind": "watch-comparison", "old": self.old.name, "new": self.new.name,
            "threshold_percent": self.threshold_percent, "exit_status": exit_status,
            "failures": self.failures, "doubts": self.doubts, "findings_gone": self.gone,
            "findings_new": self.come,
            "parts": [{"part": name, "old_us": old, "new_us": new} for name, old, new in self.rows]},
            indent=2) + "\n"

    @property
    def _is_paced(self) -> bool:
        """A program that no longer holds its rate is judged by its whole frame."""
        return self.new.hz > 0 and self.new.hz >= 0.98 * self.old.hz

    @property
    def _subject(self) -> str:
        return "The busy part of the frame" if self._is_paced else "The frame"

    def _judged(self, watched: Watched) -> float:
        """A pace hides any change that fits into its idle time."""
        return watched.frame - watched.parts["idle"].length * self._is_paced

    @property
    def _growth(self) -> float:
        return self._judged(self.new) - self._judged(self.old)

    @property
    def _least_change(self) -> float:
        return max(self._judged(self.old) * self.threshold_percent / 100, _LEAST_MICROS)


def _codes(watched: Watched) -> set[str]:
    return {finding.code for finding in watched.findings}
