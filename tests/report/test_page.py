"""The HTML report in a real browser."""

import json

import pytest
from browser import emulate, start_chromium
from interopbench_report.cli import main
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select
from synthetic import case, full_run, run, watched

CASES = 240


@pytest.fixture(scope="module")
def page_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    document = full_run(CASES - 1)
    document["cases"].append(case("gl/external", method="upload", status="wrong-data", reason="Stale frame."))
    (folder / "run.json").write_text(json.dumps(document))
    assert main([str(folder / "run.json"), "--html", str(folder / "report.html")]) == 0
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def chromium():
    browser = start_chromium()
    if browser is None:
        pytest.skip("needs chromium and chromedriver on PATH")
    yield browser
    browser.quit()


@pytest.fixture
def page(chromium, page_url):
    emulate(chromium, 1280)
    chromium.get_log("performance")
    chromium.get(page_url)
    yield chromium
    assert chromium.get_log("browser") == []


def column(page, index):
    return page.execute_script("return [...document.querySelectorAll('#case-table tbody tr:not([hidden])')]"
                               ".map(row => row.cells[arguments[0]].dataset.value)", index)


def test_the_page_fetches_nothing(page, page_url):
    events = [json.loads(entry["message"])["message"] for entry in page.get_log("performance")]
    urls = {event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in urls if not url.startswith("data:")} == {page_url}


def test_every_kind_of_chart_is_drawn(page):
    titles = [element.text for element in page.find_elements(By.XPATH, "//section[.//figure]/h3")]
    assert titles == ["Cost against size", "Cost against count", "Where a frame's time goes",
                      "Latency against throughput", "Latency distributions", "Copy bandwidth"]


def test_sorting_is_numeric_and_leaves_the_unmeasured_last(page):
    for descending in (False, True):
        page.find_element(By.XPATH, "//button[text()='Time']").click()
        values = column(page, 1)
        times = sorted(filter(None, values), key=float, reverse=descending)
        assert 0 < len(times) < CASES and values == times + [""] * (CASES - len(times))


def test_filtering_by_words(page):
    expected = [name for name in column(page, 0) if "tiles" in name and "vulkan" in name]
    page.find_element(By.ID, "filter").send_keys("Vulkan tiles")
    assert expected and column(page, 0) == expected
    assert page.find_element(By.ID, "shown").text == f"{len(expected)} of {CASES}"


def test_filtering_by_status(page):
    Select(page.find_element(By.ID, "status")).select_by_visible_text("wrong-data")
    assert column(page, 0) == ["produce/upload/gl/external/texture2d/rgba8/1920x1080"]


def test_a_phone_need_not_scroll_sideways(page):
    emulate(page, 360)
    assert page.execute_script("document.querySelectorAll('details').forEach(it => it.open = true);"
                               "return document.documentElement.scrollWidth") <= 360


def test_chart_text_follows_the_colour_scheme(page):
    inks = set()
    for scheme in ("light", "dark"):
        emulate(page, 1280, scheme)
        fill, ink = page.execute_script("return [getComputedStyle(document.querySelector('svg text')).fill,"
                                        "getComputedStyle(document.body).color]")
        assert fill == ink
        inks.add(ink)
    assert len(inks) == 2


@pytest.mark.parametrize("kind", ["h200-linux", "h200-advise-late", "h200-watch", "watch", "no GPU"])
def test_other_kinds_of_page_fit_wide_and_narrow(chromium, root, tmp_path, kind):
    documents = {"watch": watched(), "no GPU": run([case("gl/staged", frame_us=50)], compute="cpu")}
    source = tmp_path / "run.json" if kind in documents else root / f"results/{kind}.json"
    if kind in documents:
        source.write_text(json.dumps(documents[kind]))
    assert main([str(source), "--html", str(tmp_path / "report.html")]) == 0
    for width, scheme in ((1280, "light"), (360, "dark")):
        emulate(chromium, width, scheme)
        chromium.get((tmp_path / "report.html").as_uri())
        assert chromium.execute_script("return document.documentElement.scrollWidth") <= width
        assert chromium.get_log("browser") == []
        first_screen = {"h200-linux": [".apis tbody tr:last-child"],
                        "h200-advise-late": [".headline", ".timeline"]}
        if width > 1000:
            for part in first_screen.get(kind, []):
                assert chromium.find_element(By.CSS_SELECTOR, part).rect["y"] < 900
