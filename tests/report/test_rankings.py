"""The report's side of tests/consistency/rankings.json. The program's is harness/ranking_test.cpp."""

import itertools
import json
from pathlib import Path

import pytest
from synthetic import case, metric, run

from interopbench_report.input.loading import load_files
from interopbench_report.machines import Machine
from interopbench_report.rankings.margins import is_faster
from interopbench_report.rankings.ranking import rank

TABLE = json.loads((Path(__file__).parents[1] / "consistency/rankings.json").read_text())


def record(way, load):
    times = {"cuda_only_us": [4000] * 3, "graphics_only_us": [2000] * 3} if load else {}
    times.update((name, value) for name, value in way.items() if name.endswith("_us"))
    parts = [part.split("=") for part in (way.get("tuning", "") + load).split("/")[1:]]
    axes = {axis.replace("-", "_"): int(value) if value.isdigit() else value for axis, value in parts}
    metrics = {name: {**metric(p50), "ci95": [low, high]} for name, (low, p50, high) in times.items()}
    return case(way["route"], **axes, **metrics)


@pytest.mark.parametrize("row", TABLE, ids=lambda row: row["rule"])
def test_it_ranks_as_the_shared_table_says(tmp_path, row):
    path = tmp_path / "run.json"
    path.write_text(json.dumps(run([record(way, row.get("load", "")) for way in row["ways"]])))
    machine = Machine(load_files([path])[0])
    cases, (ranking,) = machine.cases, rank(machine)["produce"]
    pairs = itertools.permutations(range(len(cases)), 2)
    assert [[a, b] for a, b in pairs if is_faster(cases[a], cases[b])] == row["faster"]
    assert (ranking.winner, ranking.leading.winner) == (cases[row["winner"]], cases[row["leader"]])
