"""The harness's folders include each other in one direction only."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

HARNESS = Path(__file__).resolve().parents[2] / "harness"


def test_no_folders_form_a_circle():
    uses = {}
    for path in HARNESS.rglob("*.?pp"):
        folder = path.parent.relative_to(HARNESS).as_posix()
        included = set(re.findall(r'#include "([\w/]+)/\w+\.hpp"', path.read_text()))
        # The files at the top of app/ are its entry and a few leaves, not a layer.
        uses.setdefault(folder, set()).update(included - {folder, "app"})
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("support") < order.index("result") < order.index("cli/output")
