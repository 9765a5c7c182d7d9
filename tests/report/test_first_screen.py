"""What a reader sees first: three sentences, the APIs side by side, and one frame's timeline."""

import pytest
from synthetic import case, run

LOAD = {"cuda_ms": 4, "graphics_ms": 2, "cuda_only_us": 4000, "graphics_only_us": 2000}
TURNS = {"to_cuda_us": 200, "cuda_span_us": 4000, "to_graphics_us": 200, "graphics_span_us": 2000}
EMPTY = {"cuda_only_us": 5, "graphics_only_us": 5}


def frame(route="gl/register", micros=6400, **fields):
    row = case(route, frame_us=micros, **{"latency_us": micros, **LOAD, **fields})
    return {**row, "task": "produce/texture2d/rgba8/1920x1080/cuda-ms=4/graphics-ms=2"}


@pytest.fixture(scope="module")
def h100(root):
    return root / "results/h100-linux.json"


@pytest.mark.parametrize("flags", [[], ["--brief", "-"], ["--markdown", "-"], ["--html", "-"]])
def test_every_form_opens_with_the_cost_its_cause_and_the_cheapest_change(report, flags):
    stalled = frame(micros=6800, **{**TURNS, "cuda_span_us": 4400})
    cases = [stalled, frame(wait="cpu", **TURNS), frame("vulkan/in-queue", 6010)]
    text = report(run(cases), *flags).prose.replace("&#39;", "'")
    places = [text.index(words) for words in (
        "On gl/register, sharing costs 0.80 ms a frame, which is 12% of this 6.80 ms frame.",
        "The GPU spends 0.40 ms passing from graphics to CUDA and back, and CUDA's turn stalls for 0.40 ms.",
        "The cheapest change that pays is to call cudaStreamSynchronize just before handing back, which "
        "saves 0.40 ms.", "share through vulkan/in-queue")]
    assert places == sorted(places)
    assert "Today: gl/register (surface), 6.80 ms" in text
    assert "With that change: gl/register (surface, wait on the cpu), 6.40 ms" in text


def test_the_brief_form_is_the_summary_up_to_its_findings(report, h100):
    assert report(h100).out.startswith(report(h100, "--brief", "-").out + "\nFindings\n")


@pytest.mark.parametrize("way", [frame("vulkan/in-queue", 6010), frame(micros=6100, batch=2),
                                 frame("d3d11/dxvk", 6100), frame("vulkan/timeline", 6390)])
def test_an_experiment_a_batch_dxvk_or_noise_never_leads(report, way):
    text = report(run([frame(), way])).prose
    assert "No ordinary change that was measured pays on this frame" in text
    assert "is fastest," not in text


def test_a_ring_is_advised_only_on_a_frame_with_work(report):
    empty = [case(frame_us=340, **EMPTY), case("gl/external", frame_us=130, in_flight=3, **EMPTY)]
    assert "No ordinary change" in report(run(empty)).prose
    loaded = [frame(), frame("gl/external", 6100, in_flight=3, latency_us=7000)]
    assert "ring of 3 sets of surfaces, which saves 0.30 ms and adds 0.60 ms of" in report(run(loaded)).prose


@pytest.mark.parametrize("tuning", [{"wait": "cpu"}, {"in_flight": 3}])
def test_a_port_gets_no_credit_for_a_change_that_was_not_tried_at_home(report, tuning):
    cases = [frame("vulkan/timeline", 6800), frame(micros=6800), frame(**tuning)]
    text = report(run(cases), "--today", "vulkan/timeline").prose
    assert "cheapest change" not in text and "this run did not try that on vulkan/timeline" in text
    assert "the move alone saves nothing, so first try the rest on vulkan/timeline" in text
    cases.append(frame("vulkan/timeline", 6800, **tuning))
    assert "pays is to share through gl/register and" in report(run(cases), "--today", "vk").prose


def test_a_method_that_only_another_route_has_is_advised(report):
    cases = [frame(), frame("vulkan/timeline"), frame("vulkan/timeline", 6100, method="direct")]
    assert "pays is to share through vulkan/timeline and use the method direct" in report(run(cases)).prose


def test_the_tables_rows_say_what_they_ran(report, h100):
    text = report(h100, "--markdown", "-").out
    assert "| Lost in a frame with work, flat out |" in text
    assert "| Registering and resizing (register-every-frame) |" in text


def test_today_is_the_flag_or_else_what_advise_was_given(report):
    cases = [frame(), frame("gl/staged", 7000), frame("vulkan/timeline")]
    document = run(cases, today=cases[1]["id"])
    assert "On gl/staged, going through the host costs 1.00 ms" in report(document).prose
    assert "pays is to share through gl/register, which saves 0.60 ms" in report(document).prose
    for typed in ("vulkan/timeline", "VK", " Vulkan/Timeline"):
        assert "On vulkan/timeline, sharing costs 0.40 ms" in report(document, "--today", typed).prose
    refused = report(document, "--today", "gl/regster")
    assert refused.status == 2 and "Choices: gl/register, gl/staged, vulkan/timeline" in refused.err


def test_the_table_has_ties_margins_and_reasons(report):
    cases = [case(frame_us=340), case("vulkan/timeline", frame_us=338), case("d3d11/dxvk", frame_us=400),
             case(workload="depth", method="direct", status="unsupported", reason="It does not register."),
             case("vulkan/timeline", "depth", "direct", frame_us=500)]
    text = report(run(cases)).prose
    assert "OpenGL and Vulkan tie in 1 of 1 row." in text
    assert "produce 340 µs tie 338 µs tie not measured 400 µs +18%" in text
    assert "OpenGL, for depth: It does not register." in text
    assert "Direct3D 11 on Windows: this run was not on Windows." in text


def test_a_way_with_a_catch_hides_no_ordinary_one(report, h100):
    assert "pays is to share through vulkan/timeline," in report(h100, "--today", "vulkan/staged").prose
    text = report(h100, "--today", "gl/staged").prose
    assert "pays is to share through gl/register," in text and "waits for 7 more" in text


def test_what_could_not_be_judged_is_not_called_unprofitable(report):
    assert "no other usable way" in report(run([frame(), frame(wait="cpu", disturbed="gpu")])).prose
    today = frame(disturbed="gpu")
    assert "has no usable time (disturbed)" in report(run([today], today=today["id"])).prose


def test_graphics_on_another_device_is_labelled(report):
    assert "On gl/staged across devices," in report(run([frame("gl/staged", other_device="Intel")])).prose


def test_a_run_without_cuda_makes_no_claim(report):
    text = report(run([frame("gl/staged")], compute="cpu")).prose
    assert "sharing costs" not in text and "not measured" not in text


def test_the_sweep_shows_where_a_ring_turns_into_a_loss(report, h100):
    ring = next(line for line in report(h100, "--markdown", "-").out.splitlines()
                if line.startswith("| vulkan/timeline (surface, ring of 3)"))
    assert ["worse than no ring" in cell for cell in ring.split("|")[2:5]] == [False, False, True]
