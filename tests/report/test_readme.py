"""The README's figures are those of the reference results."""

import json
import re

import pytest

FRAME = "produce/surface/{}/texture2d/rgba8/1920x1080"


@pytest.fixture(scope="module")
def readme(root):
    return (root / "README.md").read_text()


@pytest.fixture(scope="module")
def cases(root):
    return {row["id"]: row for row in json.loads((root / "results/h200-linux.json").read_text())["cases"]}


def test_its_table_has_the_measured_times(readme, cases):
    def row(case, metric):
        return [f"{cases[case.format(route)]['metrics'][metric]['p50']:.0f}"
                for route in ("gl/register", "vulkan/timeline", "d3d11/dxvk")]

    lines = readme.partition("| µs | OpenGL")[2].partition("\n\n")[0].splitlines()
    assert [[cell.strip() for cell in line.split("|")[2:5]] for line in lines[2:]] == [
        row(FRAME, "to_cuda_us"), row(FRAME, "to_graphics_us"), row(FRAME, "frame_us"),
        row(FRAME.replace("produce", "consume"), "frame_us"),
        row("copy/memcpy/{}/texture2d/rgba8/7680x4320", "copy_us"),
        row("tiles/one-call/{}/texture2d/rgba8/256x256/count=64", "frame_us")]


def test_its_sentences_have_the_measured_figures(readme, cases, report, root):
    prose, metrics = " ".join(readme.split()), cases[FRAME.format("gl/register")]["metrics"]
    ms = (metrics["to_cuda_us"]["p50"] + metrics["to_graphics_us"]["p50"]) / 1000
    assert float(re.search(r"Its (\S+) ms is", prose)[1]) == pytest.approx(ms, abs=0.01)
    share = re.search(r"About (\d+%) of the hand-off is the GPU", prose)[1]
    assert f"about {share} of an empty hand-off" in report(root / "results/h200-linux.json").prose


def test_the_manuals_links_lead_somewhere(root):
    for page in [root / "README.md", root / "CONTRIBUTING.md", root / "results/README.md",
                 *root.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w-]", "", it.lower().replace(" ", "-"))
                              for it in headings], page.name


def test_it_quotes_the_programs_own_words(readme, root):
    quotes = re.findall(r"\((results/\S+\.txt)\):\n\n```text\n(.*?)```", readme, re.S)
    assert len(quotes) == readme.count("```text") >= 1
    for source, quote in quotes:
        for passage in quote.split("\n\n"):
            assert passage in (root / source).read_text()
