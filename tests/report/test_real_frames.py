"""Loaded and paced cases, and the findings that come from the GPU's timestamps."""

import csv
import io

import pytest
from synthetic import case, metric, run

LOADED = "produce/texture2d/rgba8/1920x1080/cuda-ms=4/graphics-ms=2"
ALONE = {"cuda_only_us": 4000, "graphics_only_us": 2000}


def loaded(route="gl/register", **fields):
    return case(route, cuda_ms=4, graphics_ms=2, task=LOADED, **ALONE, **fields)


def paced(latency, frames=200, span=4010, missed=0, **fields):
    record = case(cuda_ms=4, graphics_ms=2, hz=144, task=f"{LOADED}/hz=144", ranked_by="latency_us",
                  latency_us={**metric(latency), "counts": [frames // 5] * 5}, missed_frames=missed,
                  to_cuda_us=160, cuda_span_us=span, to_graphics_us=170, graphics_span_us=2005, **ALONE,
                  **fields)
    return {**record, "overhead_us": latency - 6000}


def test_a_real_frame_leads_and_an_empty_one_says_what_it_is(report):
    empty = [case(frame_us=330), case("gl/external", frame_us=331),
             case("gl/external", in_flight=3, frame_us=120)]
    assert "Neither side has work of its own" in report(run(empty)).prose
    text = report(run([*empty, loaded(frame_us=6330)])).prose
    assert "4 ms of CUDA, 2 ms of drawing" in text and "5.2% of this frame" in text
    assert "ring of 3" not in text


@pytest.mark.parametrize("frames, shown", [(200, True), (195, False)])
def test_a_p99_needs_200_frames(report, frames, shown):
    document = run([paced(6400, frames, missed=0.25)])
    text = report(document).prose
    assert "25% of frames missed" in text and "the true map 160" in text
    assert ("p99" in text) == shown
    row, = csv.DictReader(io.StringIO(report(document, "--csv", "-").out))
    assert (bool(row["latency_us_p99"]), row["missed_frames"], row["frame_us_p50"]) == (shown, "0.25", "")
    assert "25% of frames missed" in report(document, "--html", "-").out


@pytest.mark.parametrize("waiting, advised", [(6380, True), (6790, False)])
def test_a_stall_gets_its_remedy_only_where_that_was_faster(report, waiting, advised):
    stalled = {**paced(6750, span=4370), "stall_us": 370}
    text = report(run([stalled, paced(waiting, wait="cpu")]), "--markdown", "-").prose
    assert "up to 370" in text
    assert ("cudaStreamSynchronize" in text) == advised


def test_no_stall_is_found_in_a_healthy_frame(report):
    assert "stalls" not in report(run([paced(6380)])).prose


@pytest.mark.parametrize("ring, found", [(6780, True), (6120, False)])
def test_a_ring_that_loses_is_a_finding_and_never_wins(report, ring, found):
    text = report(run([loaded(frame_us=6330), loaded(in_flight=3, frame_us=ring)])).prose
    assert ("A ring slows a real frame" in text) == found
    assert ("ring of 3) is fastest" in text) != found


def test_controls_explain_the_hand_off_and_win_nothing(report):
    def handoff(route, method, time, **fields):
        return case(route, "handoff", method, frame_us=time, cuda_only_us=5, graphics_only_us=5, **fields)

    text = report(run([handoff("gl/register", "empty", 330), handoff("vulkan/host-sync", "empty", 28),
                       handoff("gl/register", "unshared", 298, role="control")]), "--markdown", "-").prose
    assert "Only gl/register (empty) was measured" in text and text.count(", the control") == 2
    assert "about 90% of an empty hand-off" in text
