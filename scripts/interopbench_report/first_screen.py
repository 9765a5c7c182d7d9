"""The three sentences with which every form of the report opens, and the changes that pay."""

from dataclasses import dataclass

from . import catalog
from .advice import EFFORTS, Advice, Option
from .frame_findings import unshared_controls
from .machines import Machine
from .timeline import Timeline, timeline_of
from .wording import listed, millis, percent

# A smaller loss is within what the timestamps themselves take.
_LEAST_LOSS_MICROS = 50


@dataclass(frozen=True)
class Change:
    effort: str
    way: str
    how: str
    saves: str
    catch: str


@dataclass(frozen=True)
class FirstScreen:
    machine: Machine
    advice: Advice

    @property
    def subject(self) -> str:
        spec = self.advice.today.spec
        title = catalog.WORKLOAD_TITLES.get(spec.workload, spec.workload)
        return f"The frame: {title[0].lower()}{title[1:]}, at {spec.parameters}." + (
            " It is empty, and a real one can rank the ways differently: `interopbench advise` measures "
            "yours." * (not spec.is_loaded))

    @property
    def sentences(self) -> list[str]:
        return [self._cost, self._cause, self._remedy]

    @property
    def changes(self) -> list[Change]:
        return [Change(EFFORTS[option.effort], option.way.spec.approach, self._how(option),
                       millis(option.saved), self._catch(option) or "none") for option in self.advice.shown]

    @property
    def timelines(self) -> list[Timeline]:
        """Today's frame, and that of the way which saves most."""
        safe = self.advice.safe
        ways = sorted(self.advice.shown, key=lambda option: (option not in safe, -option.saved))
        frames = [timeline_of(f"{role}: {case.spec.approach}" + ", experimental" * case.spec.is_experimental,
                              {name: metric.p50 for name, metric in case.metrics.items()})
                  for role, case in (("Today", self.advice.today), *(("Best", it.way) for it in ways))
                  if case is self.advice.today or not case.spec.is_pipelined]
        return [frame for frame in frames if frame][:2] if frames[0] else []

    @property
    def _cost(self) -> str:
        today, lost = self.advice.today, self.advice.lost
        where = f"On {today.spec.approach if today.spec.tuning else today.spec.route}"
        if lost <= 0:
            return f"{where}, sharing costs nothing: the frame takes no longer than its two sides do alone."
        share = (f"{percent(lost / today.time)} of this {millis(today.time)} frame" if today.spec.is_loaded
                 else f"{percent(lost * 60e-6)} of a frame at 60 Hz and {percent(lost * 144e-6)} at 144 Hz")
        return f"{where}, sharing costs {millis(lost)} a frame, which is {share}."

    @property
    def _cause(self) -> str:
        today = self.advice.today
        if today.spec.is_staged:
            return "This route shares nothing: it copies the data through the host's memory in every frame."
        if self.advice.lost < _LEAST_LOSS_MICROS:
            return "That is too little to place."
        gaps = sum(today.median(name) or 0 for name in ("to_cuda_us", "to_graphics_us", "gaps_us"))
        if not gaps:
            return "The run did not time this frame's two turns apart, so it cannot say where the time goes."
        switching = next((min(unshared / hand_off, 1)
                          for control, hand_off, unshared in unshared_controls(self.machine.rankable)
                          if control.spec.route == today.spec.route), 0)
        return (f"The GPU spends {millis(gaps)} passing from graphics to CUDA and back"
                + ", which is mostly switching contexts, not moving data" * (switching > 0.5)
                + "".join(f", and {side} turn stalls for {millis(stall)}"
                          for side, stall in self.advice.stalls.items()) + ".")

    @property
    def _remedy(self) -> str:
        if not self.advice.safe:
            return "No ordinary change that was measured pays on this frame" + (
                "; those with a catch are listed below." if self.advice.shown else ".")
        option = self.advice.safe[0]
        return (f"The cheapest change that pays is to {self._how(option)}, which saves {millis(option.saved)}"
                + f" and adds {millis(option.latency_added)} of latency" * _adds_latency(option) + ".")

    def _how(self, option: Option) -> str:
        today, way = self.advice.today.spec, option.way.spec
        gained, dropped = (set(one.more_tuning) - set(other.more_tuning)
                           for one, other in ((way, today), (today, way)))
        steps = {
            f"share through {way.route}": way.route != today.route,
            f"use the method {way.method}": way.method != today.method,
            f"go round a ring of {way.in_flight} sets of surfaces": today.in_flight != way.in_flight > 1,
            "drop the ring": today.in_flight != way.in_flight == 1,
            f"hand over {way.batch} frames at a time": today.batch != way.batch > 1,
            "hand over each frame on its own": today.batch != way.batch == 1,
            f"use the access flags {way.access or 'that are true of the frame'}": way.access != today.access,
            "call cudaStreamSynchronize just before handing back": "wait=cpu" in gained,
            "stop waiting for CUDA on the CPU": "wait=cpu" in dropped,
            "copy through page-locked memory": "staging=pageable" in dropped and way.is_staged}
        return listed([step for step, applies in steps.items() if applies] or [f"take {way.approach}"], 9)

    def _catch(self, option: Option) -> str:
        today, way = self.advice.today.spec, option.way.spec
        catches = {
            f"it {catalog.IN_QUEUE_CATCH}": way.is_experimental,
            f"it adds {millis(option.latency_added)} of latency": _adds_latency(option),
            "a ring can slow a frame that has more work": way.in_flight > today.in_flight,
            "the thread waits while the kernels run": "wait=cpu" in way.more_tuning}
        return "; ".join(catch for catch, applies in catches.items() if applies)


def _adds_latency(option: Option) -> bool:
    return option.latency_added >= _LEAST_LOSS_MICROS
