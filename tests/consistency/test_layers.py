"""A folder of the harness includes only those that its CMake target names."""

import os
import re
from pathlib import Path

HARNESS = Path(__file__).resolve().parents[2] / "harness"


def test_each_folder_is_a_layer_and_includes_only_what_it_declares():
    allowed = {}
    for line in Path(os.environ["LAYERS"]).read_text().splitlines():
        layer, *targets = line.split(";")
        below = (allowed.get(target.removeprefix("interopbench_"), set()) for target in targets)
        allowed[layer] = {layer}.union(*below)
    assert allowed.keys() == {path.name for path in HARNESS.iterdir() if path.is_dir()}
    for path in HARNESS.rglob("*.?pp"):
        included = set(re.findall(r'#include "(\w+)/', path.read_text())) - {"interopbench", "route"}
        assert included <= allowed[path.relative_to(HARNESS).parts[0]], path
