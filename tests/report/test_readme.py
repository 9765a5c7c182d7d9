"""The README's figures are those of the reference results."""

import json
import re

import pytest

FRAME = "produce/surface/{}/texture2d/rgba8/1920x1080"
AHEAD = "/hz=144/wait=cpu/acquire=ahead"
LOAD = "/cuda-ms=4/graphics-ms=2"


@pytest.fixture(scope="module")
def readme(root):
    return (root / "README.md").read_text()


@pytest.fixture(scope="module")
def cases(root):
    """Where several files have a case, the last one's is taken."""
    return {row["id"]: row for name in ("advise", "linux", "acquire")
            for row in json.loads((root / f"results/h100-{name}.json").read_text())["cases"]}


def test_its_table_has_the_measured_losses(readme, cases):
    def lost(route, ring="", pace=""):
        ms = round(cases[FRAME.format(route) + ring + LOAD + pace]["overhead_us"] / 1000, 2)
        return f"{ms + 0.0:.2f}"

    def both(route, ring=""):
        return [lost(route, ring), lost(route, ring, "/hz=144")]

    lines = readme.partition("| way | ms lost")[2].partition("\n\n")[0].splitlines()
    assert [[cell.strip(" *") for cell in line.split("|")[2:4]] for line in lines[2:]] == [
        both("gl/register"), ["", lost("gl/register", pace="/hz=144/wait=cpu")],
        ["", lost("gl/register", pace=AHEAD)], both("vulkan/timeline"),
        ["", lost("vulkan/timeline", pace=AHEAD)], both("vulkan/timeline", "/in-flight=3"),
        both("vulkan/in-queue"), both("vulkan/async-compute", "/in-flight=2")]


def test_its_sentences_have_the_measured_figures(readme, cases, report, root):
    def median(route, metric, load=""):
        return cases[FRAME.format(route) + load]["metrics"][metric]["p50"]

    prose = " ".join(readme.split())
    for gap in ("to_cuda_us", "to_graphics_us"):
        ms = median("vulkan/timeline", gap, LOAD) / 1000
        assert float(re.search(r"take about (\S+) ms each", prose)[1]) == pytest.approx(ms, abs=0.01)
    share = re.search(r"About (\d+%) of the hand-off is the GPU", prose)[1]
    assert f"about {share} of an empty hand-off" in report(root / "results/h100-linux.json").prose
    longer = median("d3d11/dxvk", "frame_us") / median("gl/register", "frame_us") - 1
    assert f"takes {longer:.0%} longer than OpenGL" in prose


def test_it_quotes_the_programs_own_words(readme, root):
    quotes = re.findall(r"\((results/\S+\.txt)\):\n\n```text\n(.*?)```", readme, re.S)
    assert len(quotes) == readme.count("```text") == 2
    for source, quote in quotes:
        for passage in quote.split("\n\n"):
            assert passage in (root / source).read_text()
