"""The program writes the advice into a result, and the report prints it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from synthetic import case, run

RESULTS = Path(__file__).resolve().parents[2] / "results"

LOAD = {"cuda_ms": 4, "graphics_ms": 2, "cuda_only_us": 4000, "graphics_only_us": 2000}
TURNS = {"to_cuda_us": 200, "cuda_span_us": 4000, "to_graphics_us": 200, "graphics_span_us": 2000}
EMPTY = {"cuda_only_us": 5, "graphics_only_us": 5}


def frame(route="gl/register", micros=6400, **fields):
    row = case(route, frame_us=micros, **{"latency_us": micros, **LOAD, **fields})
    return {**row, "task": "produce/texture2d/rgba8/1920x1080/cuda-ms=4/graphics-ms=2"}


def advise_from(source, target):
    command = [Path(os.environ["BIN"]) / "interopbench", "advise", "--from", source, "--out", target]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def advised(tmp_path):
    def migrate(cases, **fields):
        (tmp_path / "old.json").write_text(json.dumps(run(cases, **fields)))
        done = advise_from(tmp_path / "old.json", tmp_path / "new.json")
        assert done.returncode in (0, 3), done.stderr
        return json.loads((tmp_path / "new.json").read_text())

    return migrate


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    path = tmp_path_factory.mktemp("reference") / "new.json"
    advise_from(RESULTS / "h200-linux.json", path).check_returncode()
    return path


@pytest.mark.parametrize("flags", [[], ["--brief", "-"], ["--markdown", "-"], ["--html", "-"]])
def test_every_form_opens_with_the_cost_its_cause_and_the_cheapest_change(report, advised, flags):
    stalled = frame(micros=6800, **{**TURNS, "cuda_span_us": 4400})
    cases = [stalled, frame(wait="cpu", **TURNS), frame("vulkan/in-queue", 6010)]
    text = report(advised(cases), *flags).prose.replace("&#39;", "'")
    places = [text.index(words) for words in (
        "On gl/register, sharing costs 0.80 ms a frame, which is 12% of this 6.80 ms frame.",
        "The GPU spends 0.40 ms passing from graphics to CUDA and back, and CUDA's turn stalls for 0.40 ms.",
        "The cheapest change that pays is to call cudaStreamSynchronize just before handing back, which "
        "saves 0.40 ms.", "share through vulkan/in-queue")]
    assert places == sorted(places)
    assert "Today: gl/register (surface), 6.80 ms" in text
    assert "With that change: gl/register (surface, wait on the cpu), 6.40 ms" in text


@pytest.mark.parametrize("way", [frame("vulkan/in-queue", 6010), frame(micros=6100, batch=2),
                                 frame("d3d11/dxvk", 6100), frame("vulkan/timeline", 6390)])
def test_an_experiment_a_batch_dxvk_or_noise_never_leads(report, advised, way):
    text = report(advised([frame(), way])).prose
    assert "sharing costs 0.40 ms" in text and "cheapest change" not in text and "is fastest," not in text


def test_a_ring_is_advised_only_on_a_frame_with_work(report, advised):
    empty = [case(frame_us=340, **EMPTY), case("gl/external", frame_us=130, in_flight=3, **EMPTY)]
    assert "No ordinary change" in report(advised(empty)).prose
    loaded = [frame(), frame("gl/external", 6100, in_flight=3, latency_us=7000)]
    prose = report(advised(loaded)).prose
    assert "ring of 3 sets of surfaces, which saves 0.30 ms and adds 0.60 ms of" in prose


@pytest.mark.parametrize("tuning", [{"wait": "cpu"}, {"in_flight": 3}])
def test_a_port_gets_no_credit_for_a_change_that_was_not_tried_at_home(report, advised, tuning):
    cases = [frame("vulkan/timeline", 6800), frame(micros=6800), frame(**tuning)]
    text = report(advised(cases), "--today", "vulkan/timeline").prose
    assert "cheapest change" not in text and "this run did not try the same on vulkan/timeline" in text
    assert "the move alone saves nothing, so first try the rest on vulkan/timeline" in text
    cases.append(frame("vulkan/timeline", 6800, **tuning))
    assert "pays is to share through gl/register and" in report(advised(cases), "--today", "vk").prose


def test_a_method_that_only_another_route_has_is_advised(report, advised):
    cases = [frame(), frame("vulkan/timeline"), frame("vulkan/timeline", 6100, method="kernel-copy")]
    assert "share through vulkan/timeline and use the method kernel-copy" in report(advised(cases)).prose


def test_today_is_the_flag_or_else_what_advise_was_given(report, advised):
    cases = [frame(), frame("gl/staged", 7000), frame("vulkan/timeline")]
    document = advised(cases, today=cases[1]["id"])
    assert "On gl/staged, going through the host costs 1.00 ms" in report(document).prose
    assert "pays is to share through gl/register, which saves 0.60 ms" in report(document).prose
    for typed in ("vulkan/timeline", "VK", " Vulkan/Timeline"):
        assert "On vulkan/timeline, sharing costs 0.40 ms" in report(document, "--today", typed).prose
    refused = report(document, "--today", "gl/regster")
    assert refused.status == 2 and "Choices: gl/register, gl/staged, vulkan/timeline" in refused.err


def test_a_way_with_a_catch_hides_no_ordinary_one(report, reference):
    assert "pays is to share through vulkan/timeline," in report(reference, "--today", "vulkan/staged").prose
    text = report(reference, "--today", "gl/staged").prose
    assert "pays is to share through gl/register," in text and "waits for the rest of its batch" in text


def test_what_could_not_be_judged_is_not_called_unprofitable(report, advised):
    assert "too noisy to tell" in report(advised([frame(), frame(wait="cpu", disturbed="gpu")])).prose
    today = case(status="error")
    assert "has no usable time (error)" in report(advised([today], today=today["id"])).prose


def test_graphics_on_another_device_is_labelled(report, advised):
    assert "On gl/staged across devices," in report(advised([frame("gl/staged", other_device="Intel")])).prose


def test_an_older_file_names_the_migration(report):
    for flags in ([], ["--today", "gl"]):
        result = report(run([frame()]), *flags)
        assert "interopbench advise --from" in result.prose + result.err and "sharing costs" not in result.out


def test_the_terminal_and_the_report_have_the_same_words(report, tmp_path):
    terminal = " ".join(advise_from(RESULTS / "h200-advise.json", tmp_path / "new.json").stdout.split())
    advice, page = json.loads((tmp_path / "new.json").read_text())["advice"][0], report("new.json").prose
    words = advice["summary"] + [change[key] for change in advice["changes"] for key in ("how", "catch")]
    assert len(words) > 6 and all(text in terminal and text in page for text in words)


def test_a_route_that_the_report_has_never_heard_of_shows_its_catch_and_never_leads(report, advised):
    document = advised([frame(), frame("vulkan/in-queue", 6010)])
    renamed = json.loads(json.dumps(document).replace("vulkan/in-queue", "vulkan/novel"))
    text = report(renamed).prose
    assert "No ordinary change" in text and "vulkan/novel has a catch: it rests on experimental" in text
    del renamed["routes"]
    assert "vulkan/novel has a catch: the file does not say" in report(renamed).prose
    assert "vulkan/novel (surface) is fastest" not in text + report(renamed).prose


def assert_holds(new, old, place=""):
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new or not value, f"{place}/{key}"
            assert_holds(new.get(key, value), value, f"{place}/{key}")
    elif isinstance(old, list):
        for index, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{place}/{index}")
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), place


@pytest.mark.parametrize("release, name", [("d7a77b4", "h200-linux.json"), ("5b86ca7", "h100-linux.json")])
def test_the_migration_keeps_all_that_a_release_stored(tmp_path, release, name):
    shown = subprocess.run(["git", "-C", RESULTS, "show", f"{release}:results/{name}"], capture_output=True)
    if shown.returncode:
        pytest.skip(f"it needs the commit {release}")
    (tmp_path / name).write_bytes(shown.stdout)
    advise_from(tmp_path / name, tmp_path / "new.json").check_returncode()
    new = json.loads((tmp_path / "new.json").read_text())
    assert_holds(new, json.loads(shown.stdout))
    assert new["advice"][0]["today"].startswith("produce/surface/gl/register/")


def test_the_switch_in_idle_time_is_drawn_after_the_frame_and_not_counted(report):
    text = report(RESULTS / "h200-advise-late.json").out
    assert "acquired ahead), 2.78 ms" in text and text.count("~~~") == 1
