"""What a reader sees first, apart from the advice, which tests/consistency has."""

import pytest
from synthetic import case, run


@pytest.fixture(scope="module")
def reference(root):
    return root / "results/h200-linux.json"


def test_the_brief_form_is_the_summary_up_to_its_findings(report, reference):
    assert report(reference).out.startswith(report(reference, "--brief", "-").out + "\nFindings\n")


def test_the_tables_rows_say_what_they_ran(report, reference):
    text = report(reference, "--markdown", "-").out
    assert "| Lost in a frame with work, flat out |" in text
    assert "| method register-every-frame, 1920x1080 rgba8 |" in text
    assert "| method memcpy, 7680x4320 rgba8 |" in text


def test_the_table_has_ties_margins_and_reasons(report):
    cases = [case(frame_us=340), case("vulkan/timeline", frame_us=338), case("d3d11/dxvk", frame_us=400),
             case(workload="depth", method="direct", status="unsupported", reason="It does not register."),
             case("vulkan/timeline", "depth", "direct", frame_us=500)]
    text = report(run(cases)).prose
    assert "OpenGL and Vulkan tie in 1 of 1 row." in text
    assert "produce 340 µs tie 338 µs tie 400 µs +18% method surface, 1920x1080 rgba8" in text
    assert "depth unsupported 500 µs" in text and "OpenGL, for depth: It does not register." in text
    assert "Direct3D 11 on Windows: this run was not on Windows." in text


def test_a_run_without_cuda_makes_no_claim(report):
    text = report(run([case("gl/staged", frame_us=700)], compute="cpu")).prose
    assert "sharing costs" not in text and "not measured" not in text
    assert "Software only" in text and "produce 700 µs" in text


def test_a_busy_cpu_leaves_the_software_table(report):
    busy = case("gl/staged", frame_us=700, disturbed="Other programs used the CPU.")
    assert "produce 700 µs" in report(run([busy], compute="cpu")).prose


def test_a_case_of_one_api_alone_makes_no_hole(report):
    cases = [case(frame_us=340), case("vulkan/timeline", frame_us=338),
             case(workload="handoff", method="empty", frame_us=330)]
    assert "not measured" not in report(run(cases)).prose


def test_one_api_alone_keeps_its_rows(report):
    cases = [case(frame_us=340), case("vulkan/timeline", status="unavailable", reason="It has no driver."),
             case(workload="handoff", method="empty", frame_us=330)]
    assert "handoff 330 µs" in report(run(cases)).prose


def test_the_sweep_shows_where_a_ring_turns_into_a_loss(report, reference):
    ring = next(line for line in report(reference, "--markdown", "-").out.splitlines()
                if line.startswith("| vulkan/timeline (surface, ring of 3)"))
    assert ["worse than no ring" in cell for cell in ring.split("|")[2:5]] == [False, False, True]


def test_a_watched_program_and_its_advice_are_one_story(report, root):
    text = report(root / "results/h200-watch.json", root / "results/h200-like.json").prose
    places = [text.index(words) for words in (
        "11 hand-offs a frame cost you 2.35", "in one call each way, which saves 1.94 ms", "vulkan/timeline")]
    assert places == sorted(places) and "To measure what each change would save" not in text


@pytest.mark.parametrize("name", ["h200-like", "h200-advise"])
def test_a_page_of_advice_does_not_say_that_nothing_was_measured(report, root, name):
    page = report(root / f"results/{name}.json", "--html", "-").out
    assert "Changes that pay" in page and "No case gave a time" not in page
