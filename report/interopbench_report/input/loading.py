"""Builds the model from result files. No text gets past here without being made printable."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import catalog
from ..errors import ReportError
from ..escaping import code_lines, printable
from ..model import Advice, Case, Change, FormatProbe, Metric, Run, Spec, grouped
from ..route import Route
from . import released
from .reading import read_json
from .validation import LARGEST_NUMBER, is_watch, metrics_of, validate
from .watched import Watched, watched_from

_UNKNOWN_CATCH = "the file does not say what this route asks of a program"


def load_files(paths: Sequence[Path]) -> tuple[list[Run], list[Watched]]:
    runs, watched = [], []
    for path, name in zip(paths, _public_names(paths)):
        try:
            document = read_json(path)
            validate(document)
        except ReportError as error:
            raise ReportError(f"{path} {error}") from None
        if is_watch(document):
            watched.append(watched_from(document, name))
        else:
            runs.append(_run(document, name))
    return runs, watched


def _public_names(paths: Sequence[Path]) -> list[str]:
    """A report gets passed on, so it names no folder. Files of one name are numbered in the order given."""
    namesakes = grouped(dict.fromkeys(paths), lambda path: path.name)
    return [printable(path.name if len(namesakes[path.name]) == 1
                      else f"{path.name} ({namesakes[path.name].index(path) + 1})") for path in paths]


def _run(document: dict[str, Any], name: str) -> Run:
    environment = document["environment"]
    described = {key: value for key, value in environment.items() if key != "warnings"}
    facts = {**dict(_flatten(described)), **dict(_flatten(document["tool"], "tool.")),
             **dict(_flatten(document.get("settings", {}), "settings.")), "compute": environment["compute"]}
    routes = released.routes_table(facts)
    for route, row in document.get("routes", {}).items():
        routes[route] = {**routes.get(route, {}), **row}
    planned_rounds = document.get("settings", {}).get("rounds")
    cases = [_case(case, routes, planned_rounds) for case in document["cases"]]
    not_run = dict.fromkeys(_texts(document, "not_run"))
    for case in cases:
        not_run.pop(case.id, None)
    cases += [Case(case_id, Spec(), catalog.NOT_RUN, "The run ended before this case finished a round.")
              for case_id in not_run]
    by_id = {case.id: case for case in cases}
    return Run(name=name, started=_text(document, "started"), complete=document["complete"], facts=facts,
               command=shlex.join(_texts(document, "command")), warnings=_texts(environment, "warnings"),
               routes=[_route(route, routes) for route in routes], cases=cases,
               advice=_advice(document["advice"], by_id) if "advice" in document else None,
               formats=[_format_probe(row, routes) for row in document.get("formats", [])],
               meanings=dict(_flatten(document.get("metrics", {}))), today=_text(document, "today"),
               steps=document.get("frame", {}).get("steps"))


def _route(name: str, routes: Mapping[str, Any]) -> Route:
    row: dict[str, Any] = {"label": name, "api": name.partition("/")[0], **routes.get(name, {})}
    catch = "" if row.get("ordinary") else _text(row, "catch") or _UNKNOWN_CATCH
    return Route(_text(row, "label"), printable(name), _text(row, "api"), _text(row, "sharing"),
                 row.get("usual", False), catch)


def _advice(entries: list[dict[str, Any]], cases: Mapping[str, Case]) -> list[Advice]:
    """Scripts cut cases out of files, and advice that rests on such a case is left out."""
    advice = []
    for entry in entries:
        if {_text(entry, "today"), *(_text(row, "case") for row in entry["changes"])} <= cases.keys():
            changes = [Change(cases[_text(row, "case")], _text(row, "effort"), _text(row, "how"),
                              row["saves_us"], _text(row, "catch"), code_lines(row.get("python", "")))
                       for row in entry["changes"]]
            advice.append(Advice(cases[_text(entry, "today")], _texts(entry, "summary"), changes,
                                 cases.get(_text(entry, "recommended")),
                                 [cases[name] for name in _texts(entry, "on_each_api")
                                  if name in cases and cases[name].is_timed]))
    return advice


def _case(case: dict[str, Any], routes: Mapping[str, Any], planned_rounds: int | None) -> Case:
    route = _route(case["route"], routes)
    if case.get("other_device"):
        route = replace(route, label=f"{route} across devices", is_across_devices=True)
    spec = _spec(case, route)
    metrics = {name: _metric(metric) for name, metric in metrics_of(case).items()
               if metric["p50"] >= catalog.MIN_MICROS}
    case = {**released.verdict_fields(spec, metrics), **case}
    timing = metrics.get(_text(case, "ranked_by"))
    is_short = timing is not None and (planned_rounds is None or len(timing.rounds) < planned_rounds)
    return Case(id=_text(case, "id"), spec=spec, status=case["status"], reason=_text(case, "reason"),
                task=_text(case, "task"), role=_text(case, "role"), metric_name=_text(case, "ranked_by"),
                overhead=case["overhead_us"] if metrics else None, stall=case.get("stall_us", 0),
                missed_frames=case.get("missed_frames") if metrics else None,
                payload_bytes=int(case.get("payload_bytes", 0)), cache=_text(case, "cache"),
                verified_frames=int(case["verified_frames"]) if "verified_frames" in case else None,
                stopped_by=_text(case, "stopped_by"), disturbed=_text(case, "disturbed"),
                lacks_rounds=is_short and bool(case.get("disturbed_rounds")) and not case.get("disturbed"),
                growth=(growth["gpu_bytes"], growth["handles"]) if (growth := case.get("growth")) else None,
                notes=_texts(case, "notes"),
                turns=[(turn["track"], turn["begin_us"], turn["duration_us"])
                       for turn in case.get("turns", [])],
                driver_messages=_texts(case, "driver_messages"),
                metrics={printable(name): metric for name, metric in metrics.items()})


def _spec(case: dict[str, Any], route: Route) -> Spec:
    names = ("workload", "method", "resource", "format", "access", "direction", "region")
    axes: dict[str, Any] = {name: _text(case, name) for name in names}
    axes["route"] = route
    axes.update((name, int(case.get(name, 1))) for name in ("in_flight", "batch", "levels"))
    more = [part for part in _text(case, "id").split("/")[7:]
            if (name := part.partition("=")[0].replace("-", "_")) not in (*axes, "count", "window")
            and name.isidentifier()]
    # Unless the file says otherwise, an axis belongs to the task: then unlike work is never ranked together.
    of_task = _text(case, "task").split("/") if "task" in case else more
    return Spec(size=tuple(map(int, case["size"])), surfaces=int(case.get("count", 1)),
                window=case.get("window", False), more_task=tuple(part for part in more if part in of_task),
                more_tuning=tuple(part for part in more if part not in of_task), **axes)


def _metric(metric: dict[str, Any]) -> Metric:
    p50, p95, p99 = (float(metric[name]) for name in ("p50", "p95", "p99"))
    low, high = (min(float(end), LARGEST_NUMBER) for end in metric["ci95"])
    return Metric(p50, p95, p99, min(low, p50), max(high, p50), metric["rounds"],
                  int(sum(metric.get("counts") or map(len, metric["rounds"]))))


def _format_probe(row: dict[str, Any], routes: Mapping[str, Any]) -> FormatProbe:
    return FormatProbe(route=_route(row["route"], routes), resource=_text(row, "resource"),
                       format=_text(row, "format"), status=row["status"], reason=_text(row, "reason"),
                       cuda_layout=_text(row, "cuda_layout"), api_channels=int(row.get("api_channels", 0)),
                       cuda_channels=int(row.get("cuda_channels", 0)))


def _text(parent: dict[str, Any], key: str) -> str:
    return printable(parent.get(key, ""))


def _texts(parent: dict[str, Any], key: str) -> list[str]:
    return [printable(text) for text in parent.get(key, [])]


def _flatten(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            items = value if isinstance(value, list) else [value]
            yield printable(prefix + key), printable(", ".join(map(_spell, items)))


def _spell(value: Any) -> str:
    # Tools that rewrite JSON turn 5.0 into 5, which is no change of environment.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
