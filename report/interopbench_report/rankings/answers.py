"""Puts a ranking into sentences."""

from dataclasses import dataclass

from .. import catalog
from .margins import is_faster
from ..model import Case
from .ranking import Ranking
from ..wording import listed, longer, micros, number, percent, times


@dataclass(frozen=True)
class Answer:
    ranking: Ranking
    has_cuda: bool

    @property
    def verdict(self) -> str:
        ranking, winner = self.ranking.leading, self.ranking.leading.winner
        cost = f"{micros(winner.time)} {self._unit}"
        among = " of the ordinary ways" if self._faster else ""
        if not ranking.rivals:
            return (f"Only {winner.spec.approach} was measured: {cost}." if ranking is self.ranking
                    else f"{winner.spec.approach} takes {cost}.")
        if ranking.tied:
            names = listed((case.spec.approach for case in (winner, *ranking.tied)), most=3)
            sentence = f"A tie at about {cost}: {names} differ by no more than a machine's noise."
        else:
            sentence = f"{winner.spec.approach} is fastest{among}, at {cost}."
        if runner_up := ranking.runner_up:
            sentence += f" Next, {runner_up.spec.approach} takes {longer(runner_up.time / winner.time)}."
        return sentence

    @property
    def margin(self) -> str:
        """The verdict's margin, for a table."""
        ranking = self.ranking.leading
        if ranking.tied:
            return "tie"
        if not (runner_up := ranking.runner_up):
            return "no rival"
        ratio = runner_up.time / ranking.winner.time
        return f"by {percent(ratio - 1) if ratio < 1.5 else times(ratio)}"

    @property
    def details(self) -> list[tuple[str, str]]:
        """A heading and a sentence for each point that applies."""
        points = [("The catch", self._catch_of(self.ranking.leading.winner)),
                  ("Without a catch", self._without_catch), ("Faster, with a catch", self._faster),
                  ("Best on each API", self._per_api), ("Sharing overhead", self._overhead),
                  ("Where the time goes", self._turns), ("Keeping pace", self._pace),
                  ("Bandwidth", self._bandwidth), ("In the window", self.in_window),
                  ("Registering", self._registering), ("Growth", self._growth),
                  ("Failed", self._failures), ("Not ranked", self._doubts),
                  ("An empty frame", self._emptiness)]
        return [(heading, sentence) for heading, sentence in points if sentence]

    @property
    def brief_catch(self) -> str:
        return "; ".join(self.ranking.leading.winner.spec.catches)

    @property
    def _unit(self) -> str:
        return unit_of(self.ranking.winner)

    @property
    def _faster(self) -> str:
        winner = self.ranking.winner
        if winner.spec.may_lead or not is_faster(winner, self.ranking.leading.winner):
            return ""
        return f"{winner.spec.approach} takes {micros(winner.time)}. {self._catch_of(winner)}"

    @property
    def _registering(self) -> str:
        return " ".join(f"{case.spec.approach}: {micros(time)}." for case in self.ranking.contenders
                        if (time := case.median("register_us")) and not case.spec.route.is_staged)

    @property
    def _growth(self) -> str:
        measured = {case: case.growth for case in self.ranking.contenders if case.growth}
        grown = [f"{case.spec.approach}: {memory / 1e6:,.0f} MB of GPU memory and {handles:,.0f} handles."
                 for case, (memory, handles) in measured.items() if memory > 0 or handles > 0]
        if measured and not grown:
            return "Neither GPU memory nor the number of handles grew."
        return " ".join(grown)

    def _catch_of(self, winner: Case) -> str:
        route = winner.spec.route
        sentences = [f"{route} has a catch: {route.catch}."] if route.catch else []
        # Paced frames go round a ring one at a time.
        if winner.spec.is_pipelined and (winner.spec.batch > 1 or winner.metric_name != "latency_us"):
            latency, untuned = winner.median("latency_us"), self.ranking.untuned(winner)
            usual = untuned.median("latency_us") if untuned else None
            sentences.append(
                f"It queues {winner.spec.in_flight * winner.spec.batch} frames, which adds latency"
                + (f": {micros(latency)} until all are done" if latency else "")
                + (f", against {micros(usual)} for one." if latency and usual else "."))
        return " ".join(sentences)

    @property
    def _without_catch(self) -> str:
        plain, winner = self.ranking.best_without_catch, self.ranking.leading.winner
        if plain is None or plain is winner:
            return ""
        margin = longer(plain.time / winner.time) if is_faster(winner, plain) else "a tie"
        return f"{plain.spec.approach} takes {micros(plain.time)}, {margin}."

    @property
    def _per_api(self) -> str:
        best = self.ranking.leading.best_per_api
        return " ".join(f"{catalog.api_name(case.spec.api)}: {case.spec.approach}, {micros(case.time)}."
                        for case in best if len(best) > 1)

    @property
    def _overhead(self) -> str:
        winner, plain = self.ranking.leading.winner, self.ranking.best_without_catch
        if not self.has_cuda or winner.overhead is None:
            return ""
        phrase = _overhead_phrase(winner, winner.overhead)
        sentence = f"{phrase[0].upper()}{phrase[1:]}."
        if plain is not None and plain is not winner and plain.overhead is not None:
            sentence += f" Without a catch: {_overhead_phrase(plain, plain.overhead)}."
        return sentence

    @property
    def _turns(self) -> str:
        case = self.ranking.best_without_catch or self.ranking.winner
        parts = [f"{name} {micros(time)}" for metric, name in catalog.TURN_METRICS.items()
                 if (time := case.median(metric))]
        return f"On {case.spec.approach}: {', '.join(parts)}." if parts and self.has_cuda else ""

    @property
    def _pace(self) -> str:
        shown = dict.fromkeys([self.ranking.winner, *self.ranking.best_per_api])
        return " ".join(f"{case.spec.approach}: {pace(case)}." for case in shown
                        if case.missed_frames is not None)

    @property
    def _emptiness(self) -> str:
        winner = self.ranking.winner
        if winner.spec.is_loaded or not winner.spec.is_pipelined:
            return ""
        return ("Neither side has work of its own here, and a real frame can rank the ways differently. "
                "'interopbench advise' measures yours.")

    @property
    def _bandwidth(self) -> str:
        winner, limit = self.ranking.winner, self.ranking.limit
        if not winner.gigabytes_per_second or winner.spec.region not in ("", "all"):
            return ""
        cache = f" with a {winner.cache} cache" if winner.cache else ""
        share = f", {percent(limit.time / winner.time)} of a plain linear copy's" if limit else ""
        return f"{number(winner.gigabytes_per_second)} GB/s of payload{cache}{share}."

    @property
    def in_window(self) -> str:
        if not self.ranking.task.window or self.ranking.task.is_paced:
            return ""
        best = self.ranking.best_per_api
        # The notes say where a window is not on a real display.
        notes = dict.fromkeys(note for case in best for note in case.notes)
        return " ".join([*(f"{catalog.api_name(case.spec.api)}: {frame_rates(case)}." for case in best),
                         *notes])

    @property
    def _failures(self) -> str:
        failed = [f"{case.spec.approach}: {case.status}" for case in self.ranking.unranked if case.has_failed]
        return f"{listed(failed)}." if failed else ""

    @property
    def _doubts(self) -> str:
        doubted = [f"{case.spec.approach}: {case.doubt}" for case in self.ranking.unranked if case.doubt]
        return f"{listed(doubted)}." if doubted else ""


def unit_of(case: Case) -> str:
    if case.spec.is_paced:
        return "from a frame's due time to its end"
    return "a copy" if case.metric_name == "copy_us" else "a frame"


def pace(case: Case) -> str:
    late = f"{percent(case.missed_frames)} of frames" if case.missed_frames else "no frame"
    return f"{late} missed" + (f", p99 {micros(case.p99)}" if case.p99 else "")


def frame_rates(case: Case) -> str:
    alone = case.median("graphics_only_us")
    return (f"{number(1e6 / case.time)} fps with the hand-off"
            + (f", {number(1e6 / alone)} without" if alone else ""))


def _overhead_phrase(case: Case, overhead: float) -> str:
    if overhead <= 0:
        return f"none, as the frame takes {micros(-overhead)} less than its two sides do alone"
    if case.spec.is_loaded and case.metric_name != "copy_us":
        return f"{micros(overhead)}, which is {percent(overhead / case.time)} of this frame"
    at_60, at_144 = (percent(overhead * hertz / 1e6) for hertz in (60, 144))
    return f"{micros(overhead)}, which is {at_60} of a frame at 60 Hz and {at_144} at 144 Hz"
