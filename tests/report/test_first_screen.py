"""What a reader sees first, apart from the advice, which tests/consistency has."""

import pytest
from synthetic import case, run


@pytest.fixture(scope="module")
def h100(root):
    return root / "results/h100-linux.json"


def test_the_brief_form_is_the_summary_up_to_its_findings(report, h100):
    assert report(h100).out.startswith(report(h100, "--brief", "-").out + "\nFindings\n")


def test_the_tables_rows_say_what_they_ran(report, h100):
    text = report(h100, "--markdown", "-").out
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


def test_the_sweep_shows_where_a_ring_turns_into_a_loss(report, h100):
    ring = next(line for line in report(h100, "--markdown", "-").out.splitlines()
                if line.startswith("| vulkan/timeline (surface, ring of 3)"))
    assert ["worse than no ring" in cell for cell in ring.split("|")[2:5]] == [False, False, True]
