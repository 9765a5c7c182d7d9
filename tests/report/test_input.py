"""Files as people pass them on open the same; other files get a message."""

import json
import random

import jsonschema
import pytest
from interopbench_report.input import reading
from interopbench_report.input.validation import schema_path
from synthetic import case, full_run, run


def sample():
    return run([case(frame_us=330, cuda_only_us=5, graphics_only_us=5), case("gl/staged", frame_us=4000),
                case("gl/external", status="unsupported", reason="Pas de sémaphore")])


def with_extras(value):
    if isinstance(value, dict):
        return {**{key: with_extras(item) for key, item in value.items()}, "added_later": [1, {"a": None}]}
    return [with_extras(item) for item in value] if isinstance(value, list) else value


def edited(path, value, document=None):
    parent = document = document or sample()
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1]] = value
    return document


def paths(value, prefix=()):
    children = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(
        value, list) else ()
    for key, child in children:
        yield (*prefix, key)
        yield from paths(child, (*prefix, key))


TEXT = json.dumps(sample(), indent=4, ensure_ascii=False)
FRAME = ("cases", 0, "metrics", "frame_us")


def test_synthetic_runs_follow_the_unrelaxed_schema():
    validator = jsonschema.Draft202012Validator(json.loads(schema_path().read_bytes()))
    assert [error.message for error in validator.iter_errors(full_run(12))] == []


@pytest.mark.parametrize("content", [
    TEXT.encode("utf-8-sig"), TEXT.encode("utf-16"), TEXT.encode("utf-16-be"),
    TEXT.replace("\n", "\r\n").encode(), json.dumps(sample(), indent="\t", sort_keys=True).encode(),
    json.dumps(json.loads(TEXT, parse_int=float)).encode(), json.dumps(with_extras(sample())).encode(),
], ids=["bom", "utf-16", "utf-16-be", "crlf", "sorted", "whole-floats", "extra-fields"])
def test_a_resaved_file_reads_the_same(report, content):
    expected = report(sample(), "--csv", "-")
    assert "Pas de sémaphore" in expected.out
    assert report(content, "--csv", "-") == expected


@pytest.mark.parametrize("content, cause", [
    (b"", "is empty"),
    (TEXT.encode()[:900], "is cut short"),
    (TEXT.encode("utf-16")[:901], "is cut short"),
    (TEXT.encode("latin-1"), "not UTF-8"),
    (b"id,status\n", "not valid JSON"),
    (b"[1]", "not an interopbench result"),
    ({"context": {}, "benchmarks": []}, "not an interopbench result"),
    ({"schema_version": 2}, "schema version 2"),
    (b"[" * 200_000, "nests deeper"),
    (b"[" * 33 + b"]" * 33, "nests deeper"),
    (b"9" * 5000, "number too long"),
    (edited((*FRAME, "p50"), float("nan")), "holds NaN"),
    (edited((*FRAME, "p50"), "330"), "cases[0].metrics.frame_us.p50"),
    (edited((*FRAME, "p50"), 10 ** 400), "cases[0].metrics.frame_us.p50"),
    (edited((*FRAME, "rounds", 1, 7), "fast"), "cases[0].metrics.frame_us.rounds"),
    (edited((*FRAME, "rounds", 1, 7), -1), "cases[0].metrics.frame_us.rounds"),
    (edited((*FRAME, "ci95"), [2, 1]), "ends before it starts"),
    (edited((*FRAME, "ci95"), [1, 10 ** 400]), "cases[0].metrics.frame_us.ci95"),
    (edited(("cases", 1, "status"), "skipped"), "cases[1].status"),
    (run([case(frame_us=1), case(frame_us=2)]), "appears twice"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_refused_with_its_name_and_the_cause(report, content, cause):
    result = report(content)
    assert (result.status, result.out) == (2, "")
    assert "run0.json" in result.err and cause in result.err


@pytest.mark.parametrize("high", [2.861e15, 1e300])
@pytest.mark.parametrize("name", ["frame_us", "cuda_only_us"])
def test_the_vast_interval_of_two_rounds_far_apart_opens(report, name, high):
    document = edited(("cases", 0, "metrics", name, "ci95"), [1.054e-12, high])
    result = report(document, "--markdown", "-", "--html", "out.html", "--csv", "out.csv")
    assert result.status == 0 and "2 ok, 1 unsupported" in result.prose
    assert ("gl/register (surface) is fastest" in result.prose) == (name != "frame_us")
    assert report("compare", sample(), document).status == 0


def test_an_oversized_file_is_refused(report, tmp_path):
    with open(tmp_path / "large.json", "wb") as file:
        file.truncate((reading.MAX_MEBIBYTES << 20) + 1)
    result = report("large.json")
    assert result.status == 2 and "limit of 256 MiB" in result.err


@pytest.mark.parametrize("path", ["absent.json", "."])
def test_an_unreadable_path_is_refused(report, path):
    result = report(path)
    assert result.status == 2 and f"{path} cannot be read" in result.err


def test_an_interrupted_run_says_so_and_keeps_its_cases(report):
    result = report({**sample(), "complete": False, "not_run": ["copy/memcpy/gl/register"]})
    assert result.status == 0
    assert "interrupted run" in result.prose and "2 ok, 1 unsupported, 1 not-run" in result.prose


def test_any_one_wrong_value_gives_a_report_or_a_message(report):
    rng = random.Random(1)
    values = [None, True, 0, -1, 1e-300, 1e300, 10 ** 15, "", "x", [], [[]], {}]
    for path in rng.sample(list(paths(sample())), 60):
        document = edited(path, rng.choice(values))
        assert report(document, "--markdown", "-", "--csv", "out.csv").status in (0, 2), path
        assert report("compare", sample(), document).status in (0, 1, 2), path
