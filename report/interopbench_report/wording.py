"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Iterable


def number(value: float) -> str:
    """Three significant digits, or the whole number where that is longer."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{min(max(decimals, 0), 3)}f}"


def micros(value: float) -> str:
    return f"{number(value)}\N{NO-BREAK SPACE}µs"


def millis(microseconds: float) -> str:
    return f"{round(microseconds / 1000, 2) + 0.0:,.2f}\N{NO-BREAK SPACE}ms"


def percent(fraction: float) -> str:
    if 0 < fraction < 0.0005:
        return "<0.1%"
    return f"{fraction:.1%}" if abs(fraction) < 0.1 else f"{fraction:,.0%}"


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 10 else f"{ratio:,.0f}×"


def longer(ratio: float) -> str:
    """Completes "takes ..."."""
    return f"{percent(ratio - 1)} longer" if ratio < 1.5 else f"{times(ratio)} as long"


def span(texts: tuple[str, str]) -> str:
    return texts[0] if texts[0] == texts[1] else f"{texts[0]} to {texts[1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Iterable[str], most: int = 4) -> str:
    names = list(dict.fromkeys(items))
    if len(names) > most:
        names[most - 1:] = [f"{len(names) - most + 1} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
