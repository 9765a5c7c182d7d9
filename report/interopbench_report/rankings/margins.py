"""When one case counts as faster than another. A test holds these rules and the program's together."""

from .. import catalog
from ..model import Case

# A quiet machine drifts by this much between two runs.
TIE_SHARE = 0.03
# Less is not worth a change.
_WORTH_MICROS = 50
_WORTH_SHARE = 0.01
# A span is always a little longer than the work alone, by its timestamps and by caches that went cold.
_STALL_MICROS = 100
_STALL_SHARE = 0.03


def lead(way: Case, other: Case) -> float:
    """A load's own time differs a little between APIs, which is not sharing's doing. So between loaded ways
    with the same work, only as much counts as both the frames and the overheads show."""
    in_time = other.time - way.time
    if (not way.spec.is_loaded or way.overhead is None or other.overhead is None
            or way.spec.method != other.spec.method):
        return in_time
    return sorted([0, in_time, other.overhead - way.overhead])[1]


def is_faster(way: Case, other: Case) -> bool:
    tie = TIE_SHARE * way.time
    if way.spec.is_loaded and way.overhead is not None and other.overhead is not None:
        tie = max(TIE_SHARE * abs(way.overhead), baselines_noise(way), baselines_noise(other))
    return lead(way, other) > tie and not way.timing.overlaps(other.timing)


def pays(way: Case, other: Case) -> bool:
    return is_faster(way, other) and lead(way, other) > least_worth(other)


def least_worth(case: Case) -> float:
    return max(_WORTH_MICROS, _WORTH_SHARE * case.time)


def stall_in(case: Case, side: str) -> float:
    """How much longer the turn of "cuda" or "graphics" is than its work alone, or zero."""
    span, alone = case.median(f"{side}_span_us"), case.median(f"{side}_only_us")
    takes_turns = "to_cuda_us" in case.metrics or "gaps_us" in case.metrics
    if not (span and alone and takes_turns and case.spec.is_loaded):
        return 0
    return span - alone if span - alone > max(_STALL_MICROS, _STALL_SHARE * alone) else 0


def baselines_noise(case: Case) -> float:
    baselines = [case.metrics[name] for name in catalog.BASELINES if name in case.metrics]
    return sum((alone.high - alone.low) / 2 for alone in baselines if alone.has_interval)
