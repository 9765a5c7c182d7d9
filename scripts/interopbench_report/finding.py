"""A pattern across cases, with its evidence and what to do about it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    title: str
    claim: str
    advice: str
    columns: Sequence[str]
    evidence: Sequence[Sequence[str]]
