"""The terminal (C++) and the report (Python) must judge the same file alike."""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from interopbench_report.views.advice import advice_for
from interopbench_report.input.loading import load_runs
from interopbench_report.views.report import build_report

RESULTS = Path(__file__).resolve().parents[2] / "results"
FILES = sorted(path for path in RESULTS.glob("*.json") if "cases" in json.loads(path.read_text()))
ROW = re.compile(r"  (\S+) +(\w+/\S+(?: on DXVK)?) +(\S+(?: \S+=\S+)*) +[\d.]+ +(?:[\d.]+-[\d.]+|disturbed)"
                 r" *(tie)?")


def shift(case, metric, micros):
    for name in ("p50", "p95", "p99", "min", "max"):
        case["metrics"][metric][name] += micros
    case["metrics"][metric]["ci95"] = [end + micros for end in case["metrics"][metric]["ci95"]]


def as_measured(document):
    pass


def copy_hidden_in_the_map(document):
    for case in document["cases"]:
        if case["region"] == "texel" and case["size"] == [7680, 4320, 1]:
            shift(case, "frame_us", 360)


def texel_as_slow_as_the_whole(document):
    for case in document["cases"]:
        if case["region"] == "texel":
            shift(case, "copy_us", 400)


def flags_alone(document):
    document["cases"] = [case for case in document["cases"]
                         if case["route"] == "gl/register" and case["batch"] == 1]


def jittered(document):
    rng = random.Random(1)
    for case in document["cases"]:
        case["verified_frames"] *= rng.random() > 0.1
        case.pop("overhead_us", None)
        for name, metric in case["metrics"].items():
            shift(case, name, metric["p50"] * rng.uniform(0, 0.05))


def partly_disturbed(document):
    for case in document["cases"][::7]:
        case["disturbed"] = "gpu"


def on_the_cpu(document):
    copy_hidden_in_the_map(document)
    document["environment"]["compute"] = "cpu"


class Verdicts:
    def __init__(self, path, source, change):
        document = json.loads(source.read_text())
        document.pop("today", None)  # With it, the terminal gives advice in place of the tables.
        change(document)
        path.write_text(json.dumps(document))
        self.terminal = subprocess.check_output([os.environ["CLOSING_TABLE"], path], text=True)
        self.report = build_report(load_runs([path])).sections[0]

    def tables(self):
        """Each task's rows, as (place, route, approach, tie, the cell of the overhead)."""
        for block in self.terminal.split("\n\n"):
            title, *lines = block.splitlines()
            if lines and lines[0].lstrip().startswith("#"):
                end = lines[0].find("overhead us") + len("overhead us")
                yield title.replace(": ", " ").replace(" ", "/"), [
                    (*ROW.match(line).groups(), line[end - 11:end].strip() if end > 11 else "")
                    for line in lines[1:] if "/" in line.split()[1]]


def way(case):
    tuning = [part for part in case.id.split("/")[7:] if part not in case.task.split("/")]
    return case.spec.route, " ".join([case.spec.method, *tuning])


@pytest.fixture(params=[as_measured, copy_hidden_in_the_map, texel_as_slow_as_the_whole, flags_alone,
                        jittered, partly_disturbed, on_the_cpu])
def change(request):
    return request.param


@pytest.mark.parametrize("source", FILES, ids=lambda path: path.name)
def test_winners_ties_and_overheads_agree(tmp_path, source, change):
    verdicts = Verdicts(tmp_path / "run.json", source, change)
    rankings = {answer.ranking.winner.task: answer.ranking
                for answers in verdicts.report.answers.values() for answer in answers}
    tables = {task: rows for task, rows in verdicts.tables() if rows[0][0] == "1"}
    assert tables.keys() == rankings.keys()
    for task, ranking in rankings.items():
        rows = {row[1:3]: row for row in tables[task] if row[0].isdigit()}
        assert rows.keys() == set(map(way, ranking.contenders))
        assert rows[way(ranking.winner)][0] == "1"
        assert [case for case in ranking.rivals if rows[way(case)][3]] == ranking.tied
        for case in ranking.contenders:
            shown = rows[way(case)][4]
            has_overhead = case.overhead is not None and case.spec.workload != "copy"
            if has_overhead and verdicts.report.machine.has_cuda:
                assert float(shown) == pytest.approx(case.overhead, rel=0.006, abs=0.006)
            else:
                assert not shown


def test_the_fastest_ordinary_way_agrees(tmp_path, change):
    verdicts = Verdicts(tmp_path / "run.json", RESULTS / "h100-linux.json", change)
    named = {block.partition("\n")[0].replace(": ", " ").replace(" ", "/"): found[1]
             for block in verdicts.terminal.split("\n\n")
             if (found := re.search(r"ordinary way is number (\d+)", block))}
    may_lead = {(case.task, way(case)) for case in verdicts.report.machine.cases if case.spec.may_lead}
    for task, rows in verdicts.tables():
        places = [row[0] for row in rows if row[0].isdigit() and (task, row[1:3]) in may_lead]
        assert named.get(task, "1") == (places[0] if places else "1"), task
    assert named or change is flags_alone


@pytest.mark.parametrize("change", [as_measured, jittered])
def test_the_changes_that_pay_agree(tmp_path, change):
    document = json.loads((RESULTS / "h100-linux.json").read_text())
    document["cases"] = [case for case in document["cases"]
                         if case["workload"] == "produce" and case["size"] == [1920, 1080, 1]]
    change(document)
    path = tmp_path / "run.json"
    path.write_text(json.dumps(document))
    frames = [case for case in build_report(load_runs([path])).sections[0].machine.rankable
              if case.overhead is not None]
    compared = 0
    for today in frames:
        path.write_text(json.dumps({**document, "today": today.id}))
        terminal = subprocess.check_output([os.environ["CLOSING_TABLE"], path], text=True)
        paying = advice_for(today, [case for case in frames if case.task == today.task]).paying
        assert re.findall(r"^  (\w+/.*?)\s+saves \d", terminal, re.M) == [
            " ".join(way(option.way)) for option in paying], today.id
        compared += len(paying)
    assert compared > 50


def test_hidden_copies_agree(tmp_path, change):
    verdicts = Verdicts(tmp_path / "run.json", RESULTS / "h100-linux.json", change)
    evidence = [row for finding in verdicts.report.findings if finding.title == "A hidden copy is suspected"
                for row in finding.evidence]
    assert sorted(re.findall(r"Suspected hidden copy: (\w+)", verdicts.terminal)) == sorted(
        row[1] for row in evidence)
    assert bool(evidence) == (change in (copy_hidden_in_the_map, texel_as_slow_as_the_whole))


def test_channel_warnings_agree(tmp_path):
    verdicts = Verdicts(tmp_path / "run.json", RESULTS / "h100-linux.json", as_measured)
    padded = {name for grid in verdicts.report.grids for name, cells in grid.rows
              if any(cell.status == "padded" for cell in cells)}
    assert set(re.findall(r"Channels differ: (\S+)", verdicts.terminal)) == padded == {"rgb8"}
