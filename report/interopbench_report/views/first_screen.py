"""The three sentences with which every form of the report opens, and the changes that pay."""

from dataclasses import dataclass

from .. import catalog
from .advice import EFFORTS, Advice, Option
from ..findings.turns import unshared_controls
from ..machines import Machine
from ..model import Spec
from ..timeline import Timeline, timeline_of
from ..wording import listed, millis, percent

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
        text = f"The frame: {title[:1].lower()}{title[1:]} (method {spec.method}), at {spec.parameters}."
        if not spec.is_loaded:
            text += " It is empty, and a real one can rank the ways differently."
        if self.advice.today not in self.machine.todays:
            text += " Before you change your own frame, measure it with 'interopbench advise'."
        return text

    @property
    def sentences(self) -> list[str]:
        return [self._cost, self._cause, self._remedy]

    @property
    def changes(self) -> list[Change]:
        options = [*self.advice.safe, *(it for it in self.advice.shown if it not in self.advice.safe)]
        return [Change(EFFORTS[option.effort], option.way.spec.approach,
                       _how(self.advice.today.spec, option.way.spec), millis(option.saved),
                       self._catch(option) or "none")
                for option in sorted(options, key=lambda option: option.effort)]

    @property
    def timelines(self) -> list[Timeline]:
        """Today's frame, and that of the advised change or else of the first with a catch."""
        ways = [("Today", self.advice.today), *(("With that change", it.way) for it in self.advice.safe[:1])]
        if not self.advice.safe:
            ways += [("With a catch", it.way) for it in self.advice.shown if not it.way.spec.is_pipelined]
        frames = [timeline_of(f"{role}: {case.spec.approach}" + ", experimental" * case.spec.is_experimental,
                              {name: metric.p50 for name, metric in case.metrics.items()})
                  for role, case in ways]
        return [frame for frame in frames if frame][:2] if frames[0] else []

    @property
    def _cost(self) -> str:
        today, lost = self.advice.today, self.advice.lost
        subject = (f"On {today.spec.approach if today.spec.tuning else today.spec.route}, "
                   + ("going through the host" if today.spec.is_staged else "sharing"))
        late = f", and {percent(today.missed_frames)} of frames are late" if today.missed_frames else ""
        if lost <= 0:
            return f"{subject} costs nothing{late}."
        share = (f"{percent(lost / today.time)} of this {millis(today.time)} frame" if today.spec.is_loaded
                 else f"{percent(lost * 60e-6)} of a frame at 60 Hz and {percent(lost * 144e-6)} at 144 Hz")
        return f"{subject} costs {millis(lost)} a frame, which is {share}{late}."

    @property
    def _cause(self) -> str:
        today = self.advice.today
        if self.advice.lost <= 0:
            return "The frame takes no longer than its two sides do alone, since they run at once."
        if today.spec.is_staged:
            return "This route shares nothing: it copies the data through the host's memory in every frame."
        if today.spec.is_experimental:
            return "This route has no hand-off, and what remains is recording and submitting the commands."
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
        if not self.advice.rivals:
            return "This run has no other usable way to run that frame, so it cannot say what would pay."
        today = self.advice.today
        if not self.advice.safe:
            for option in self.advice.shown:
                way = option.way.spec
                if option.may_pay_here and way.may_lead:
                    return (f"On {way.route} it pays to {_how(today.spec._replace(route=way.route), way)}, "
                            f"but this run did not try that on {today.spec.route}: 'interopbench advise' "
                            "does.")
            return "No ordinary change that was measured pays on this frame" + (
                "; those with a catch are listed below." if self.advice.shown else ".")
        option = self.advice.safe[0]
        own = today.work - option.way.work if option.way.spec.method != today.spec.method else 0
        return (f"The cheapest change that pays is to {_how(today.spec, option.way.spec)}, "
                f"which saves {millis(option.saved)}"
                + f" ({millis(own)} of it the old method's own work)" * (own >= _LEAST_LOSS_MICROS)
                + f" and adds {millis(option.latency_added)} of latency" * _adds_latency(option) + ".")

    def _catch(self, option: Option) -> str:
        today, way = self.advice.today.spec, option.way.spec
        catches = {
            f"the move alone saves nothing, so first try the rest on {today.route}": option.may_pay_here,
            f"it {catalog.IN_QUEUE_CATCH}": way.is_experimental,
            f"it adds {millis(option.latency_added)} of latency": _adds_latency(option) and way.batch == 1,
            "a ring can slow a frame that has more work": way.in_flight > today.in_flight,
            f"the first frame of a batch waits for {way.batch - 1} more": way.batch > today.batch,
            "Vulkan must allocate the surfaces": today.route != way.route == "gl/external",
            "the thread waits while the kernels run, and it slows a frame that does not stall":
                "wait=cpu" in way.more_tuning}
        return "; ".join(catch for catch, applies in catches.items() if applies)


def _how(today: Spec, way: Spec) -> str:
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


def _adds_latency(option: Option) -> bool:
    return option.latency_added >= _LEAST_LOSS_MICROS
