"""Findings about the two sides' turns: why they cost, and what work and pace do to them."""

from collections.abc import Sequence

from .finding import Finding, case_name
from ..rankings.margins import is_faster, ring_loses
from ..model import Case
from ..wording import counted, listed, micros, percent


def _unshared_controls(cases: Sequence[Case]) -> list[tuple[Case, float, float]]:
    """Each control, with the overhead of the empty hand-off and its own."""
    by_spec = {case.spec: case for case in cases if case.competes}
    return [(control, empty.overhead, control.overhead) for control in cases
            if control.spec[:2] == ("handoff", "unshared") and not control.spec.more_task
            and not control.spec.route.is_staged and control.overhead is not None
            and (empty := by_spec.get(control.spec._replace(method="empty")))
            and empty.overhead is not None and empty.overhead > 0]


def context_switches(cases: Sequence[Case]) -> Finding | None:
    if not (pairs := _unshared_controls(cases)):
        return None
    shares = [min(max(unshared / hand_off, 0), 1) for _, hand_off, unshared in pairs]
    return Finding(
        "What a hand-off's time is spent on",
        f"On {pairs[0][0].spec.route}, about {shares[0]:.0%} of an empty hand-off is the GPU switching "
        "between CUDA's context and graphics': taking turns costs that much even with nothing shared.",
        "No other format, size or flag removes that share. Only fewer turns do, or kernels that run inside a "
        "Vulkan queue.",
        ["Case", "Lost in an empty hand-off", "Lost with nothing shared", "Share"],
        [[case_name(control), micros(hand_off), micros(unshared), f"{share:.0%}"]
         for (control, hand_off, unshared), share in zip(pairs, shares)])


def stall(cases: Sequence[Case]) -> Finding | None:
    by_spec = {case.spec: case for case in cases}
    stalled = [case for case in cases if not (case.spec.tuning or case.spec.route.is_staged) and case.stall]
    if not stalled:
        return None
    waiting = {case: by_spec.get(case.spec._replace(more_tuning=("wait=cpu",))) for case in stalled}
    cured = [case for case, other in waiting.items() if other and is_faster(other, case)]
    return Finding(
        "CUDA's turn stalls",
        f"In {counted(len(stalled), 'case')}, CUDA's turn takes up to "
        f"{micros(max(case.stall for case in stalled))} longer than the same kernels alone.",
        f"On {listed(case.spec.route.label for case in cured)}, calling cudaStreamSynchronize just before "
        "handing back (--wait cpu) pays at the loads below. It costs time in a frame that does not stall, "
        "and can beside another process that draws. 'interopbench advise' also tries acquiring ahead."
        if cured else "No case here shows a remedy. 'interopbench advise' tries those that are known.",
        ["Case", "Stall", "Frame", "With --wait cpu"],
        [[case_name(case), micros(case.stall), micros(case.time),
          micros(other.time) if other else "not measured"] for case, other in waiting.items()])


def rings(cases: Sequence[Case]) -> Finding | None:
    by_spec = {case.spec: case for case in cases}
    pairs = [(ring, plain) for ring in cases if ring.spec.in_flight > 1 and ring.spec.is_loaded
             and (plain := by_spec.get(ring.spec._replace(in_flight=1)))]
    losses = [ring.time / plain.time - 1 for ring, plain in pairs if ring_loses(ring, plain)]
    if not losses:
        return None
    return Finding(
        "A ring slows a real frame",
        f"In {len(losses)} of {counted(len(pairs), 'comparison')} with work on both sides, a ring of "
        f"surfaces made the frame longer, by up to {percent(max(losses))}.",
        "Take a ring only where 'interopbench advise' shows that it pays at your own load.",
        ["Case", "No ring", "Ring"],
        [[case_name(ring), micros(plain.time), f"{micros(ring.time)}, {ring.spec.tuning}"]
         for ring, plain in pairs])
