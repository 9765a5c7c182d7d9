"""When one case counts as faster than another. The program has this rule too: see tests/consistency."""

from .. import catalog
from ..model import Case

# A quiet machine drifts by this much between two runs.
TIE_SHARE = 0.03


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


def ring_loses(ring: Case, plain: Case) -> bool:
    return is_faster(plain, ring) and ring.time > 1.01 * plain.time


def baselines_noise(case: Case) -> float:
    baselines = [case.metrics[name] for name in catalog.BASELINES if name in case.metrics]
    return sum((alone.high - alone.low) / 2 for alone in baselines if alone.has_interval)
