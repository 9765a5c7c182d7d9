"""The CSV table, the format grid, the headline chart, and where outputs go."""

import csv
import io
import os
import resource
import signal
from xml.etree import ElementTree

import pytest
from synthetic import case, format_rows, full_run, run


def rows(result):
    return list(csv.DictReader(io.StringIO(result.out)))


def chart_texts(result):
    return [element.text for element in ElementTree.fromstring(result.out).findall(".//{*}text")]


def test_csv_has_a_row_a_case_and_no_zero_for_what_was_not_measured(report):
    timed = case(frame_us=40, cuda_only_us=20, graphics_only_us=30)
    table = rows(report(run([timed, case("gl/staged", status="timeout")], not_run=["x"]), "--csv", "-"))
    assert [row["status"] for row in table] == ["ok", "timeout", "not-run"]
    assert [row["frame_us_p50"] for row in table] == ["40.0", "", ""]
    assert float(table[0]["overhead_us"]) == pytest.approx(-10, abs=0.1)
    assert table[0]["copy_us_p50"] == table[2]["width"] == ""


@pytest.mark.parametrize("fields, ending", [
    ({"direction": "to-surface", "region": "all"}, "--size 1920x1080"),
    ({"size": (8, 8, 4), "count": 2, "levels": 3}, "--size 8x8x4 --count 2 --levels 3"),
    ({"in_flight": 3, "batch": 8, "access": "none"}, "1080 --in-flight 3 --batch 8 --access none"),
    ({"direction": "from-surface", "region": "row"}, "1080 --direction from-surface --region row"),
    ({"window": True}, "1080 --window"),
    ({"workload": "tiles"}, "1080 --count 1"),
    ({"access": "a; b"}, "--access 'a; b'"),
])
def test_the_command_repeats_the_case(report, fields, ending):
    command = rows(report(run([case(frame_us=1, **fields)]), "--csv", "-"))[0]["command"]
    assert command.startswith("interopbench run --workload ") and command.endswith(ending)
    assert "--method surface --route gl/register --resource texture2d --format rgba8 --size" in command


@pytest.mark.parametrize("output", ["--html", "--markdown"])
def test_a_format_that_gains_a_channel_is_no_silent_pass(report, output):
    probes = [row for row in format_rows() if row["route"] == "gl/external"]
    assert report(run([], formats=probes), output, "-").out.count("3 channels arrive as 4") == 1


def test_routes_of_one_api_that_agree_share_a_column(report):
    probes = [row for row in format_rows() if row["route"] in ("gl/register", "gl/external", "gl/staged")]
    markdown = report(run([], formats=probes), "--markdown", "-").out
    assert "| texture2d | gl/register | gl/external, gl/staged |" in markdown
    assert "| d32f | unsupported | 1x32 unsigned |" in markdown


def test_markdown_of_a_full_run_fits_in_an_issue(report):
    assert 10_000 < len(report(full_run(), "--markdown", "-").out) < 65_536


def test_the_headline_chart_has_every_route_and_ring_at_1080p(report):
    texts = chart_texts(report(run([
        case(frame_us=300), case("vulkan/timeline", in_flight=3, frame_us=100),
        case("gl/external", size=(8, 8, 1), frame_us=1), case("gl/staged", status="error")]), "--chart", "-"))
    assert [text for text in texts if "/" in text] == ["vulkan/timeline, ring of 3", "gl/register"]
    assert {"100\xa0µs", "300\xa0µs"} <= set(texts)


def test_the_headline_chart_of_a_cpu_run_says_so(report):
    texts = chart_texts(report(run([case("gl/staged", frame_us=9)], compute="cpu"), "--chart", "-"))
    assert any(text.startswith("No CUDA interop") for text in texts)


@pytest.mark.parametrize("runs, cause", [
    ([run([case(frame_us=1)], compute="stand-in")], "stand-in"),
    ([run([case(workload="tiles", frame_us=1)])], "needs verified produce/surface"),
    ([run([case(frame_us=1)]), run([case(frame_us=1)], driver="2.0")], "one machine"),
])
def test_a_refused_chart_leaves_no_output(report, tmp_path, runs, cause):
    result = report(*runs, "--csv", "out.csv", "--chart", "out.svg")
    assert result.status == 2 and cause in result.err and not list(tmp_path.glob("out.*"))


def test_the_same_file_gives_the_same_page(report):
    document = run([case(size=(side, side, 1), frame_us=300) for side in (8, 64)])
    first = report(document, "--html", "-")
    assert "<svg" in first.out and report(document, "--html", "-") == first


@pytest.mark.parametrize("flags, cause", [
    (["--csv", "run0.json"], "would overwrite an input"),
    (["--html", "other.json"], "named like a result file"),
    (["--csv", "same", "--markdown", "same"], "would overwrite the output of --markdown"),
    (["--csv", "run0.json/out.csv"], "cannot write"),
])
def test_a_bad_output_path_is_refused(report, flags, cause):
    result = report(run([]), *flags)
    assert result.status == 2 and cause in result.err
    assert report("run0.json").status == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_another_result_is_safe_under_any_name(report, tmp_path, encoding):
    other = tmp_path / "a.json.old-1"
    other.write_text('{\n  "schema_version": 1}', encoding=encoding)
    result = report(run([]), "--html", other)
    assert result.status == 2 and "would overwrite JSON" in result.err


def test_a_hard_link_to_an_input_is_an_input(report, tmp_path):
    report(run([]))
    os.link(tmp_path / "run0.json", tmp_path / "twin")
    assert "would overwrite an input" in report("run0.json", "--csv", "twin").err


def test_an_earlier_report_is_kept_beside_a_different_one(report, tmp_path):
    for time in (1, 1, 2):
        result = report(run([case(frame_us=time)]), "--csv", "out.csv")
    assert "kept the earlier one as out.csv.old-1" in result.err
    assert sorted(path.name for path in tmp_path.glob("out*")) == ["out.csv", "out.csv.old-1"]


def test_a_failed_write_leaves_the_earlier_report(report, tmp_path):
    report(run([]), "--html", "out.html")
    before = (tmp_path / "out.html").read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        result = report(run([], driver="2.0"), "--html", "out.html")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert result.status == 2 and (tmp_path / "out.html").read_bytes() == before
    assert [path.name for path in tmp_path.glob("out*")] == ["out.html"]


def test_no_file_beside_the_output_is_touched(report, tmp_path):
    (tmp_path / "out.csv.lock").write_text("mine")
    assert report(run([]), "--csv", "out.csv").status == 0
    assert sorted(path.name for path in tmp_path.glob("out.*")) == ["out.csv", "out.csv.lock"]
