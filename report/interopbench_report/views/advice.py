"""What leaving today's way would save. A test holds these rules and the program's together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .. import catalog
from ..machines import Machine
from ..rankings.margins import lead, least_worth, pays, stall_in
from ..model import Case, Spec, grouped

EFFORTS = ("One line", "Other sharing, same API", "Another API")
# Nobody waits a whole frame longer to save a hundredth of one.
_SAVING_PER_LATENCY = 0.05


@dataclass(frozen=True)
class Option:
    way: Case
    effort: int  # An index into EFFORTS.
    saved: float
    latency_added: float
    may_pay_here: bool  # Its saving is that of a ring, batch or flag that was not tried on today's route.


@dataclass(frozen=True)
class Advice:
    today: Case
    lost: float
    paying: Sequence[Option]  # By effort, then from the largest saving on.
    rivals: int  # The other ways that could be judged.

    @property
    def stalls(self) -> dict[str, float]:
        sides = {"CUDA's": stall_in(self.today, "cuda"), "graphics'": stall_in(self.today, "graphics")}
        return {side: stall for side, stall in sides.items() if stall}

    @property
    def shown(self) -> list[Option]:
        """Nobody would move a program to Direct3D on Linux."""
        return [option for option in self.paying
                if option.way.spec.api != "dxvk" or self.today.spec.api == "dxvk"]

    @cached_property
    def safe(self) -> list[Option]:
        """Those that may lead, and the easiest first. Of two that save as much, it has fewer changes."""
        today = self.today.spec
        safe = [option for option in self.shown if not option.may_pay_here and (
            option.way.spec.may_lead or option.way.spec.api == "dxvk" and not option.way.spec.is_pipelined)]
        return sorted(safe, key=lambda option: (
            option.effort, any(it.effort == option.effort and pays(it.way, option.way) for it in safe),
            sum(mine != theirs for mine, theirs in zip(today, option.way.spec)),
            option.way.spec.route not in catalog.USUAL_ROUTES.values(), -option.saved))


def advise(machine: Machine, route: str) -> Advice | None:
    """For the frame on that route which tells most. With no route, it is the one that `advise` was given."""
    frames = machine.frames
    tasks = grouped(frames, lambda case: case.task)
    named = machine.todays
    if route:
        on_route = [case for case in frames if case.spec.route_id == route]
    elif named:
        on_route = [case for case in frames if case in named]
    else:
        routes = grouped(frames, lambda case: case.spec.route_id)
        usual = next((name for name in (*catalog.USUAL_ROUTES.values(), *routes) if name in routes), "")
        on_route = routes.get(usual, [])
    if not on_route or not machine.has_cuda:
        return None
    today = max(on_route, key=lambda case: (
        case in named, not case.spec.tuning, case.spec.is_loaded, case.spec.workload == "produce",
        case.spec.method == "surface", case.spec.is_paced, len(tasks[case.task])))
    return advice_for(today, tasks[today.task])


def advice_for(today: Case, ways: Sequence[Case]) -> Advice:
    options = [Option(way, _effort(today.spec, way.spec), lead(way, today), _latency_added(way, today),
                      _may_pay_here(way, today, ways))
               for way in ways if way is not today and pays(way, today)]
    paying = [option for option in options
              if _is_worth_its_latency(option.way, today)
              and not any(_replaces(other, option, today) for other in options if other is not option)]
    paying.sort(key=lambda option: (option.effort, -option.saved))
    return Advice(today, today.overhead or 0, paying, len(ways) - 1)


def _effort(today: Spec, way: Spec) -> int:
    def without_one_liners(spec: Spec) -> Spec:
        return spec._replace(access="", more_tuning=tuple(set(spec.more_tuning) - {"wait=cpu"}))

    if way.route.partition("/")[0] != today.route.partition("/")[0]:
        return 2
    return 0 if without_one_liners(way) == without_one_liners(today) else 1


def _may_pay_here(way: Case, today: Case, ways: Sequence[Case]) -> bool:
    # Only routes with a hand-off gain alike from a ring or a flag, and today's may lack another method.
    if way.spec.method != today.spec.method or any(
            case.spec.is_staged or case.spec.is_experimental for case in (way, today)):
        return False
    by_spec = {case.spec: case for case in ways}
    move_alone = by_spec.get(today.spec._replace(route=way.spec.route))
    return (move_alone is not None and not pays(move_alone, today)
            and way.spec._replace(route=today.spec.route) not in by_spec)


def _latency_added(way: Case, other: Case) -> float:
    return (way.median("latency_us") or 0) - (other.median("latency_us") or 0)


def _is_worth_its_latency(way: Case, other: Case) -> bool:
    return lead(way, other) > _SAVING_PER_LATENCY * _latency_added(way, other)


def _replaces(other: Option, option: Option, today: Case) -> bool:
    """Whether a plainer, easier or prompter way gives as much."""
    if other.effort > option.effort or other.way.spec.is_exotic and not option.way.spec.is_exotic:
        return False
    slack = least_worth(today)
    is_plainer = other.way.spec == option.way.spec.untuned
    is_easier = other.effort < option.effort and other.latency_added <= max(option.latency_added, 0) + slack
    if (is_plainer or is_easier) and not pays(option.way, other.way):
        return True
    return (option.latency_added > 0 and other.latency_added < option.latency_added - slack
            and not _is_worth_its_latency(option.way, other.way))
