"""What is ranked, and what the sentences say."""

import pytest
from synthetic import case, metric, run

BASELINES = {"cuda_only_us": 20, "graphics_only_us": 30}


def test_the_winner_has_a_margin_and_each_api_its_best(report):
    prose = report(run([case(frame_us=300), case("gl/staged", frame_us=4000),
                        case("vulkan/timeline", frame_us=600)])).prose
    assert "gl/register (surface) is fastest, at 300 µs a frame" in prose
    assert "vulkan/timeline (surface) takes 2.0× as long" in prose
    assert "OpenGL: gl/register (surface), 300 µs. Vulkan: vulkan/timeline (surface), 600 µs" in prose


def test_overlapping_intervals_are_a_tie(report):
    prose = report(run([case(frame_us=metric(300, spread=0.05)), case("gl/staged", frame_us=4000),
                        case("vulkan/timeline", frame_us=metric(310, spread=0.05))])).prose
    assert "A tie" in prose and "is fastest" not in prose and "Next, gl/staged" in prose


def test_overhead_is_given_as_a_share_of_a_frame(report):
    prose = report(run([case(frame_us=550, **BASELINES)])).prose
    assert "500 µs, which is 3.0% of a frame at 60 Hz and 7.2% at 144 Hz" in prose


def test_overlapping_sides_have_no_overhead(report):
    assert "None, as the frame takes 10.0 µs less" in report(run([case(frame_us=40, **BASELINES)])).prose


def test_a_way_with_a_catch_follows_the_best_that_has_none(report):
    prose = report(run([case("vulkan/in-queue", batch=8, frame_us=10, latency_us=90),
                        case("vulkan/in-queue", frame_us=20, latency_us=30), case(frame_us=300)])).prose
    assert "experimental NVX extensions" in prose
    assert "90.0 µs until all are done, against 30.0 µs for one" in prose
    assert "gl/register (surface) takes 300 µs a frame. Faster, with a catch: vulkan/in-queue" in prose


@pytest.mark.parametrize("tuning", [{"in_flight": 3}, {"access": "none"}])
def test_tuning_that_gains_nothing_is_not_recommended(report, tuning):
    cases = [case(frame_us=300), case(frame_us=299.5, **tuning), case("gl/staged", frame_us=900)]
    assert "gl/register (surface) is fastest" in report(run(cases)).prose


def test_other_parameters_do_not_compete(report):
    prose = report(run([case(frame_us=300), case("gl/staged", size=(64, 64, 1), frame_us=50)])).prose
    assert "Only gl/register (surface) was measured" in prose


def test_the_copy_limit_is_a_yardstick_and_never_the_winner(report):
    copy = {"workload": "copy", "region": "all", "payload_bytes": 10 ** 8, "cache": "cold"}
    prose = report(run([case(method="device-to-device", copy_us=90, **copy),
                        case(method="kernel-copy", copy_us=100, frame_us=900, **copy),
                        case(method="memcpy", copy_us=300, frame_us=800, **copy)])).prose
    assert "gl/register (kernel-copy) is fastest, at 100 µs a copy" in prose
    assert "GB/s of payload with a cold cache, 90% of a plain linear copy's" in prose


def test_a_window_gives_frame_rates_with_and_without_the_hand_off(report):
    window = case(workload="display", window=True, frame_us=5000, graphics_only_us=2000, notes=["Xvfb."])
    assert "200 fps with the hand-off, 500 without. Xvfb." in report(run([window])).prose


@pytest.mark.parametrize("status", ["wrong-data", "error", "timeout", "unsupported", "unavailable"])
def test_a_case_that_is_not_ok_is_named_and_not_ranked_even_with_timings(report, status):
    prose = report(run([case(frame_us=300), case("gl/external", status=status, frame_us=1)])).prose
    assert "Only gl/register" in prose and f"1 ok, 1 {status}" in prose


def test_an_unverified_case_is_not_ranked(report):
    prose = report(run([case(frame_us=300), case("gl/external", frame_us=1, verified_frames=0)])).prose
    assert "Only gl/register" in prose and "no frame was verified: 1 case" in prose


@pytest.mark.parametrize("output", [(), ("--html", "-"), ("--markdown", "-")])
def test_cpu_results_have_a_banner_and_no_interop_cost(report, output):
    prose = report(run([case("gl/staged", frame_us=550, **BASELINES)], compute="cpu"), *output).prose
    assert "CPU only: no CUDA ran" in prose
    assert "Sharing overhead" not in prose and "CUDA alone" not in prose


@pytest.mark.parametrize("output", [(), ("--html", "-"), ("--markdown", "-")])
def test_a_stand_in_is_never_ranked(report, output):
    cases = [case("d3d11/register", frame_us=5), case("d3d11/staged", frame_us=50)]
    prose = report(run(cases, compute="stand-in"), *output).prose
    assert "nothing is ranked" in prose and "fastest" not in prose and "<svg" not in prose


@pytest.mark.parametrize("output", [(), ("--html", "-"), ("--markdown", "-")])
def test_direct3d_on_dxvk_is_never_named_like_windows(report, output):
    document = run([case("d3d11/staged", frame_us=5), case("gl/staged", frame_us=50)])
    backends = document["environment"]["backends"]
    backends["d3d11"] = {**backends["gl"], "vendor": "DXVK"}
    prose = report(document, *output).prose
    assert "d3d11/staged on DXVK (surface) takes 5.00" in prose and "d3d11/staged (" not in prose
    assert "says nothing about Windows" in prose


def test_files_of_one_machine_are_ranked_together(report):
    gl = run([case(frame_us=300), case("vulkan/timeline", status="unavailable")])
    vulkan = run([case(status="unavailable"), case("vulkan/timeline", frame_us=600)])
    del gl["environment"]["backends"]["vulkan"], vulkan["environment"]["backends"]["gl"]
    assert "gl/register (surface) is fastest" in report(gl, vulkan).prose


def test_of_a_repeated_case_the_latest_counts(report):
    later = run([case(frame_us=500)], started="2001-01-01T00:00:00Z")
    prose = report(later, run([case(frame_us=300)])).prose
    assert "was measured: 500 µs" in prose and "the latest counts" in prose


def test_different_drivers_stand_side_by_side(report):
    one = run([case(frame_us=300), case(size=(8, 8, 1), frame_us=200)])
    other = run([case("vulkan/timeline", frame_us=600), case(size=(8, 8, 1), frame_us=100)], driver="2.0")
    prose = report(one, other, "--markdown", "-").prose
    assert "is fastest" not in prose and "rgba8/8x8 | 200 µs | 100 µs |" in prose


def test_a_margin_under_three_percent_is_a_tie(report):
    def verdict(time):
        return report(run([case(frame_us=metric(340, spread=0)),
                           case("vulkan/timeline", frame_us=metric(time, spread=0))])).prose

    assert "A tie" in verdict(349) and "is fastest" in verdict(352)


@pytest.mark.parametrize("fields, cause", [
    ({"frame_us": 100, "disturbed": "gpu"}, "other programs kept the GPU or the CPU busy"),
    ({"frame_us": {**metric(100), "rounds": [[100]], "counts": [1], "ci95": [100, 100]}}, "too few samples")])
def test_a_doubtful_case_is_named_and_wins_nothing(report, fields, cause):
    prose = report(run([case(**fields), case("gl/staged", frame_us=900)])).prose
    assert cause in prose and "produce/surface/gl/register/" in prose
    assert "gl/register (surface) is fastest" not in prose
