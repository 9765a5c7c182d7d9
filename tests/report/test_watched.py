"""The report on a file of `interopbench watch`."""

import json

import pytest
from synthetic import case, run, watched

FORMS = [[], ["--markdown", "-"], ["--html", "-"]]


@pytest.mark.parametrize("flags", FORMS)
def test_every_form_has_the_loss_the_finding_and_the_command(report, flags):
    text = report(watched(summary=["The program wrote this."]), *flags).prose
    for words in ("The program wrote this.", "cost you 21.00 of your 23.00 ms", "Map them in one call.",
                  "21.00 ms", "interopbench advise --count 64"):
        assert words in text
    assert "20.67" not in text


def test_a_file_with_no_sentences_gives_its_facts(report):
    assert "It ran 300 steady frames of 23.00 ms. Hand-offs a frame: 64" in report(watched()).prose
    assert "signal 11" in report(watched(ending="signal 11")).prose
    unseen = watched(findings=[], frames=0, metrics={}, advise=[], problem="It never used CUDA.")
    assert "Nothing was seen. It never used CUDA." in report(unseen).prose


@pytest.mark.parametrize("flags", FORMS)
def test_it_stands_beside_a_result(report, flags):
    text = report(watched(), run([case(frame_us=300)]), *flags).prose
    assert "many-hand-offs" in text and "300 µs" in text


@pytest.mark.parametrize("flags", FORMS[1:])
def test_its_text_stays_text(report, flags):
    assert "<b>x" not in report(watched(program="<b>x", notes=["<b>x"], advise=["<b>x"]), *flags).out


def test_what_needs_cases_refuses_it(report):
    for arguments in ([watched(), "--csv", "-"], [watched(), "--chart", "-"],
                      ["compare", watched(), run([])]):
        refused = report(*arguments)
        assert refused.status == 2 and "interopbench watch" in refused.err
    assert "At frames" in report(watched(frames="many")).err


def framed(limit="gpu", hz=0, findings=(), **parts):
    parts = {"cuda": 2100, "graphics": 170, "gaps": 650, "stall": 0, "host_copies": 0, "idle": 80, **parts}
    rows = [{"code": code, "evidence": "", "ms_per_frame": 0, "cause": "", "remedy": ""} for code in findings]
    return watched(summary=["Sharing costs this."], frame_us=sum(parts.values()), parts_us=parts, limit=limit,
                   hz=hz, findings=rows)


@pytest.mark.parametrize("flags", FORMS)
def test_the_parts_and_the_other_phases_are_shown(report, flags):
    document = {**framed(), "upper_bounds": ["graphics"], "other_phases": [{"frames": 30, "frame_us": 9000}]}
    text = report(document, *flags).prose
    for words in ("2.10 ms", "at most 0.17 ms", "0.65 ms", "30 frames of 9.00 ms"):
        assert words in text


def test_compare_shows_before_and_after(report):
    files = framed(findings=["late-acquire"]), framed(gaps=290)
    result = report("compare", *files)
    assert result.status == 0
    for words in ("gaps 0.65 ms 0.29 ms -0.36 ms", "gone: late-acquire", "The frame is 0.36 ms shorter"):
        assert words in result.prose
    document = json.loads(report("compare", *files, "--json").out)
    assert {"part": "gaps", "old_us": 650, "new_us": 290} in document["parts"]
    assert report("compare", *files, "--strict").status == 2


@pytest.mark.parametrize("old, new, status", [
    (framed(), framed(gaps=700), 0), (framed(), framed(gaps=1000), 1), (framed(), framed(idle=2000), 1),
    (framed("pace", 144, idle=4000), framed("pace", 144, gaps=1650, idle=3000), 1),
    (framed(), framed(findings=["leak"]), 1), (watched(), framed(), 3),
    (framed(), {**framed(), "untimed": "No timestamps."}, 3),
    (framed(), {**framed(), "disturbance": "Busy."}, 3),
    (framed(), watched(frames=0, metrics={}), 3)])
def test_compare_passes_only_what_it_judged(report, old, new, status):
    assert report("compare", old, new).status == status


@pytest.mark.parametrize("new", [
    framed("cpu", idle=47000), framed("pace", 60, idle=13700),
    {**framed("pace", 144, idle=4000), "ending": "signal 11, Segmentation fault"}])
def test_a_paced_program_that_loses_its_rate_or_crashes_fails(report, new):
    assert report("compare", framed("pace", 144, idle=4000), new).status == 1


@pytest.mark.parametrize("flag, shown", [("--html", "\n    x &lt; y"), ("--markdown", "\n        x < y")])
def test_a_findings_python_stays_code(report, tmp_path, flag, shown):
    document = framed(findings=["stall"])
    document["findings"][0]["python"] = "with it:\n    x < y"
    report(document, flag, tmp_path / "page")
    assert shown in (tmp_path / "page").read_text()
