"""A file from a later release has axes and metrics that this report has never heard of."""

import csv
import io

from synthetic import case, metric, run

TASK = "produce/texture2d/rgba8/1920x1080"


def with_axis(record, axis, **fields):
    return {**record, "id": f"{record['id']}/{axis}", **fields}


def test_an_axis_of_the_task_keeps_unlike_work_apart(report):
    for fields in ({}, {"task": f"{TASK}/warps=1000"}):
        heavy = with_axis(case("vulkan/timeline", frame_us=1330), "warps=1000", **fields)
        text = report(run([case(frame_us=330), heavy]), "--markdown", "-").prose
        assert "as long" not in text
        assert "texture2d, warps=1000" in text


def test_an_axis_of_the_approach_competes_and_is_named(report):
    tuned = with_axis(case(frame_us=100), "turbo=on", task=TASK)
    document = run([case(frame_us=330), tuned])
    assert "gl/register (surface, turbo=on) is fastest" in report(document).prose
    assert "--turbo on" in report(document, "--csv", "-").out


def test_the_file_says_what_is_ranked_and_how(report):
    cases = [case(frame_us=1, spin_us=50, ranked_by="spin_us"),
             case("gl/external", frame_us=2, spin_us=10, ranked_by="spin_us"),
             case("vulkan/timeline", spin_us=1, ranked_by="spin_us", role="control")]
    assert "gl/external (surface) is fastest, at 10.0" in report(run(cases)).prose


def test_an_unknown_metric_is_shown_and_a_malformed_one_passed_over(report):
    record = {**case(frame_us=330), "overhead_us": -7.5}
    record["metrics"].update(spin_us=metric(42), junk=[1], odd={"p50": "x"})
    document = run([record], metrics={"spin_us": "a spin"})
    row, = csv.DictReader(io.StringIO(report(document, "--csv", "-").out))
    assert (row["spin_us_p50"], row["overhead_us"]) == ("42.0", "-7.5")
    assert 'title="a spin">spin_us <b>42.0' in report(document, "--html", "-").out


def test_the_csv_has_lifecycles_growth(report):
    grown = case(workload="lifecycle", method="resize", frame_us=9, growth={"gpu_bytes": 4096, "handles": 2})
    rows = csv.DictReader(io.StringIO(report(run([grown, case(frame_us=9)]), "--csv", "-").out))
    assert [(row["gpu_bytes_grown"], row["handles_grown"]) for row in rows] == [("4096", "2"), ("", "")]
