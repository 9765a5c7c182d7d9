"""Looks for every finding, and has those about sizes, methods and flags."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .finding import Finding, case_name
from .turns import context_switches, rings, stall
from ..machines import Machine
from ..rankings.margins import TIE_SHARE, is_faster
from ..model import Case, Spec, grouped
from ..rankings.ranking import fastest
from ..route import Route
from ..wording import counted, listed, micros, percent, span, times

# A trend needs sizes at least this far apart, in texels.
_MIN_SIZE_RATIO = 4
# A cost that varies by less than this over such sizes counts as fixed.
_FIXED_COST_RATIO = 1.25
# Growth below either of these is launch jitter and cache effects, not a copy of the surface.
_HIDDEN_COPY_RATIO = 1.1
_HIDDEN_COPY_MICROS = 5
# A longer row does take longer. This is far slower than any GPU copies one.
_SLOWEST_BYTES_PER_MICRO = 10_000


@dataclass(frozen=True)
class _Remedy:
    """A method that is known to be slow, and those that replace it."""

    title: str
    slow: Sequence[tuple[str, str]]  # Workload and method.
    cures: Sequence[str]
    claim: str
    advice: str


_REMEDIES = (
    _Remedy("The graphics API converts formats slowly", [("readback", "api-convert")],
            ["cuda-convert", "direct"], "Converting in the API's read takes {} as long as packing in CUDA.",
            "Hand the pixels over in the format they have, and convert them in a kernel."),
    _Remedy("One call for many surfaces pays", [("tiles", "one-by-one"), ("slices", "texture")],
            ["one-call"], "Handing surfaces over one by one takes {} as long as one call for all.",
            "Pass all of a frame's surfaces to one hand-off, or pack them into an atlas or a 3D texture."),
    _Remedy("A kernel copies faster than cudaMemcpy", [("copy", "memcpy")], ["kernel-copy"],
            "cudaMemcpy to or from a surface takes {} as long as the copy kernel.",
            "Use the library's copy kernel, or write to the surface in the first place."),
    _Remedy("Registering every frame is slow", [("lifecycle", "register-every-frame")], ["register-once"],
            "A frame that registers its surface takes {} as long as one that reuses it.",
            "Register once, and again only after a resize."),
)


def find(machine: Machine) -> list[Finding]:
    """Findings are claims about CUDA interop, so other machines have none."""
    if not machine.has_cuda:
        return []
    cases = [case for case in machine.rankable if case.competes]
    found = [stall(cases), rings(cases), context_switches(machine.rankable), _fixed_handoff(cases),
             _hidden_copy(cases),
             *(_slow_method(cases, remedy) for remedy in _REMEDIES), _flags(cases), _crossover(cases)]
    return [finding for finding in found if finding]


def _by_size(cases: Iterable[Case]) -> list[list[Case]]:
    """Cases that differ in size alone, smallest first, where the sizes are far enough apart."""
    ordered = sorted(cases, key=lambda case: case.spec.texels)
    return [series for series in grouped(ordered, lambda case: case.spec._replace(size=())).values()
            if series[-1].spec.texels >= _MIN_SIZE_RATIO * series[0].spec.texels]


def _range(values: Sequence[float], spell: Callable[[float], str]) -> str:
    return span((spell(min(values)), spell(max(values))))


def _at_size(case: Case, time: float) -> str:
    return f"{micros(time)} at {case.spec.size_text}"


def _sizeless(spec: Spec) -> str:
    return f"{spec.approach}, {spec._replace(size=()).parameters}"


def _handoff_cost(case: Case) -> float:
    is_bare = case.spec.workload == "handoff" and not case.spec.is_loaded
    return case.time if is_bare else case.overhead or 0


def _fixed_handoff(cases: Sequence[Case]) -> Finding | None:
    ordinary = [case for case in cases if case.spec.route.hands_over and not case.spec.is_pipelined]
    candidates = (_by_size(case for case in ordinary if case.spec.workload == "handoff")
                  or _by_size(case for case in ordinary if case.spec[:2] == ("produce", "surface")))
    fixed = [series for series in candidates
             if max(map(_handoff_cost, series)) < _FIXED_COST_RATIO * min(map(_handoff_cost, series))]
    if not fixed:
        return None
    cost = _range([_handoff_cost(case) for series in fixed for case in series], micros)
    return Finding(
        "The hand-off costs the same at every size",
        f"On {listed(series[0].spec.route.label for series in fixed)}, a hand-off costs {cost}, from the "
        "smallest surface measured to the largest.",
        "A smaller surface will not help. Hand over less often: pass all of a frame's surfaces in one call. "
        "Batches and rings add latency, and a ring can slow a real frame, so try yours with "
        "'interopbench advise'.",
        ["Case", "Smallest", "Largest"],
        [[_sizeless(series[0].spec), *(_at_size(end, _handoff_cost(end)) for end in (series[0], series[-1]))]
         for series in fixed])


def _follows_size(small: Case, large: Case, metric: str) -> bool:
    before, after = small.metrics[metric], large.metrics[metric]
    explained = max(large.payload_bytes - small.payload_bytes, 0) / _SLOWEST_BYTES_PER_MICRO
    return (after.p50 > _HIDDEN_COPY_RATIO * before.p50 and not after.overlaps(before)
            and after.p50 - before.p50 > _HIDDEN_COPY_MICROS + explained)


def _costs_like_whole(part: Case, whole: Case) -> bool:
    # A small surface's copy is all launch time, so it proves nothing.
    return whole.time > 4 * _HIDDEN_COPY_MICROS and part.time > whole.time / 2


def _hidden_copy(cases: Sequence[Case]) -> Finding | None:
    # A staged route copies the whole surface openly.
    copies = {case.spec: case for case in cases
              if case.spec.workload == "copy" and not case.spec.route.is_staged}
    parts = [case for case in copies.values() if case.spec.region in ("row", "texel")]
    suspect: list[list[str]] = []
    cleared: list[list[str]] = []
    for series in _by_size(parts):
        small, large = series[0], series[-1]
        for metric in ("frame_us", "copy_us"):
            if metric in small.metrics and metric in large.metrics:
                (suspect if _follows_size(small, large, metric) else cleared).append(
                    [_sizeless(small.spec), metric,
                     *(_at_size(end, end.metrics[metric].p50) for end in (small, large))])
    for part in parts:
        whole = copies.get(part.spec._replace(region="all"))
        if whole and _costs_like_whole(part, whole):
            suspect.append([_sizeless(part.spec), "copy_us", _at_size(part, part.time),
                            f"{micros(whole.time)} for all of it"])
    columns = ["Case", "Metric", "Time", "Against"]
    if suspect:
        return Finding(
            "A hidden copy is suspected",
            f"In {counted(len(suspect), 'comparison')}, the time to copy one texel or row follows the size "
            "of the surface, not the bytes copied.",
            "Try another format or resource, or a route with imported memory. A profiler's timeline shows "
            "whether the driver copies the surface.", columns, suspect)
    return Finding(
        "No sign of a hidden copy",
        "Copying one texel or row takes about as long in the largest surface as in the smallest.",
        "If a tiny copy looks slow in your program, you are probably timing the hand-off around it.",
        columns, cleared) if cleared else None


def _slow_method(cases: Sequence[Case], remedy: _Remedy) -> Finding | None:
    by_spec = {case.spec: case for case in cases}
    pairs = []
    for slow in (case for case in cases if case.spec[:2] in remedy.slow):
        cures = [by_spec[spec] for method in remedy.cures
                 if (spec := slow.spec._replace(method=method)) in by_spec]
        if cures and slow.time >= 1.5 * (cure := fastest(cures)).time:
            if not slow.timing.overlaps(cure.timing):
                pairs.append((slow.time / cure.time, slow, cure))
    if not pairs:
        return None
    pairs.sort(key=lambda pair: -pair[0])
    return Finding(
        remedy.title, remedy.claim.format(_range([pair[0] for pair in pairs], times)), remedy.advice,
        ["Case", "Slow", "Fast", "Gain"],
        [[f"{slow.spec.route}, {slow.spec.workload} {slow.spec.parameters}",
          *(f"{micros(case.time)} {case.spec.method}" for case in (slow, cure)), times(gain)]
         for gain, slow, cure in pairs])


def _flags(cases: Sequence[Case]) -> Finding | None:
    idle: list[list[str]] = []
    effective: list[list[str]] = []
    changes = []
    shared = (case for case in cases if not case.spec.route.is_staged)
    for variants in grouped(shared, lambda case: case.spec._replace(access="")).values():
        base, *others = sorted(variants, key=lambda case: (case.spec.access != "none", case.spec.access))
        for case in others:
            change = case.time / base.time - 1
            changes.append(abs(change))
            matters = is_faster(case, base) or is_faster(base, case)
            (effective if matters else idle).append(
                [case_name(case),
                 *(f"{micros(it.time)} {it.spec.access or 'default'}" for it in (base, case)),
                 f"{change:+.1%}"])
    columns = ["Case", "From", "To", "Change"]
    if effective:
        return Finding(
            "Access flags matter here",
            f"They change the time in {len(effective)} of {counted(len(changes), 'comparison')}.",
            "Use the faster flag wherever it is true of your kernel.", columns, effective)
    return Finding(
        "Access flags change nothing on routes that share",
        f"In {counted(len(idle), 'comparison')}, no flag moved the time by more than "
        f"{percent(TIE_SHARE)} or the noise; the largest difference was {percent(max(changes))}.",
        "State them where they are true, since another driver may use them, but look elsewhere for speed.",
        columns, idle) if idle else None


def _crossover(cases: Sequence[Case]) -> Finding | None:
    # The question is whether plain sharing is worth the trouble, so tuned and experimental cases stay out.
    plain = [case for case in cases
             if case.spec.workload != "copy" and not (case.spec.tuning or case.spec.route.is_across_devices)]

    def on_any_route(case: Case) -> tuple[str, Spec]:
        return case.spec.api, case.spec._replace(route=Route())

    shared = grouped((case for case in plain if case.spec.route.hands_over), on_any_route)
    rivals = {case: fastest(shared[on_any_route(case)]) for case in plain
              if case.spec.route.is_staged and on_any_route(case) in shared}
    evidence, claims = [], []
    for series in sorted(_by_size(rivals), key=lambda it: (it[0].spec.format != "rgba8", -len(it))):
        losses = [index for index, staged in enumerate(series) if not is_faster(rivals[staged], staged)]
        first_win = losses[-1] + 1 if losses else 0
        if first_win == len(series):
            where = f"at no size up to {series[-1].spec.size_text}"
        else:
            where = f"from {series[first_win].spec.size_text} up" + (
                f", not at {series[first_win - 1].spec.size_text}" if losses else ", the smallest measured")
        spec = series[0].spec
        claims.append(f"For {spec.workload} in {spec.format}, sharing beats {spec.route} {where}.")
        evidence += [[f"{spec.workload} {spec.method} {staged.spec.parameters}",
                      *(f"{micros(case.time)} {case.spec.route}" for case in (staged, rivals[staged]))]
                     for staged in series[max(first_win - 1, 0):first_win + 1]]
    return Finding(
        "Where sharing beats a copy through the host", " ".join(list(dict.fromkeys(claims))[:3]),
        "Where it wins, share. Elsewhere a copy through pinned memory is as good, and simpler.",
        ["Case", "Through the host", "Shared"], evidence) if claims else None
