"""Checks a JSON document against the result file's schema."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for

from .. import catalog
from ..errors import ReportError

SCHEMA_VERSION = 1
# Far above any real figure, and low enough that no arithmetic on such figures overflows.
LARGEST_NUMBER = 1e15
_REMEDY = "Use the file as interopbench wrote it, or repeat the run."


def validate(document: Any) -> None:
    if not isinstance(document, dict) or "schema_version" not in document:
        raise ReportError("is JSON, but not an interopbench result: it has no schema_version. "
                          "Give the file that `interopbench run --out FILE` wrote.")
    version = document["schema_version"]
    if isinstance(version, (int, float)) and version > SCHEMA_VERSION:
        raise ReportError(f"has schema version {version}, and this report reads version {SCHEMA_VERSION}. "
                          "Use the report of the newer interopbench that wrote it.")
    validator = _validator("watch" if is_watch(document) else "result")
    if first := next(validator.iter_errors(document), None):
        error = best_match([first])
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
        message = error.message
        raise _invalid(place.lstrip(".") or "the top level",
                       message if len(message) < 160 else f"{message[:60]} ... {message[-80:]}")
    if not is_watch(document):
        _check_cases(document["cases"])


def is_watch(document: dict[str, Any]) -> bool:
    return document.get("kind") == "watch"


def metrics_of(case: dict[str, Any]) -> dict[str, Any]:
    """Those of a valid case, the usual ones first."""
    metrics = case["metrics"] if case["status"] == "ok" else {}
    return {name: metrics[name] for name in (*catalog.METRICS, *metrics)
            if name in metrics and name.endswith("_us")}


def schema_path(kind: str = "result") -> Path:
    package = Path(__file__).resolve().parents[1]
    # Installed by pip, installed by CMake, and in a checkout.
    for folder in (package, package.parent, package.parents[1] / "results"):
        if (path := folder / f"{kind}.schema.json").is_file():
            return path
    raise ReportError(f"cannot be checked, because {kind}.schema.json is missing. Install the report again.")


@cache
def _validator(kind: str) -> Any:
    schema = json.loads(schema_path(kind).read_bytes())
    return validator_for(schema)(schema)


def _check_cases(cases: list[dict[str, Any]]) -> None:
    ids = set()
    for index, case in enumerate(cases):
        if case["id"] in ids:
            raise _invalid(f"cases[{index}]", f"the id {case['id'][:120]} appears twice")
        ids.add(case["id"])
        for name, metric in metrics_of(case).items():
            if not all(map(_is_round, metric["rounds"])):
                raise _invalid(f"cases[{index}].metrics.{name}.rounds", "a round is not a list of times")
            if metric["ci95"][0] > metric["ci95"][1]:
                raise _invalid(f"cases[{index}].metrics.{name}.ci95", "the interval ends before it starts")


def _is_round(samples: Any) -> bool:
    """Nine values in ten are samples, and a schema that checked them would take most of the report's time."""
    return (isinstance(samples, list) and bool(samples) and set(map(type, samples)) <= {int, float}
            and min(samples) >= 0 and max(samples) <= LARGEST_NUMBER)


def _invalid(place: str, problem: str) -> ReportError:
    return ReportError(f"is not a valid result file. At {place}: {problem}. {_REMEDY}")
