"""A pattern across cases, with its evidence and what to do about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Case


@dataclass(frozen=True)
class Finding:
    title: str
    claim: str
    advice: str
    columns: Sequence[str]
    evidence: Sequence[Sequence[str]]


def case_name(case: Case) -> str:
    """For a row of evidence."""
    return f"{case.spec.route}, {case.spec.workload} {case.spec.method} {case.spec.parameters}"
