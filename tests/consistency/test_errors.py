"""`doctor --error`, and the manual's list of errors."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def doctor(*words, **environment):
    return subprocess.run([Path(os.environ["BIN"]) / "interopbench", "doctor", *words], capture_output=True,
                          text=True, env={**os.environ, **environment})


@pytest.mark.parametrize("typed, code, call", [
    ("213", 213, ""), (" 213 ", 213, ""), ("0xd5", 213, ""), ("error 213", 213, ""),
    ("cudaErrorNotMappedAsPointer", 213, ""), ("cuda_error_not_mapped", 211, ""),
    ('CUDA error at main.cpp:205 code=219(cudaErrorInvalidGraphicsContext) '
     '"cudaGraphicsGLRegisterBuffer(&r, 1, 0)"',
     219, "cudaGraphicsGLRegisterBuffer"),
    ("viewer.cu(700) : cudaGraphicsMapResources failed with error 400", 400, "cudaGraphicsMapResources"),
    ("RuntimeError: CUDA error: an illegal memory access was encountered\n"
     "For debugging pass CUDA_LAUNCH_BLOCKING=1", 700, ""),
    ("pycuda._driver.LogicError: cuGraphicsResourceGetMappedPointer failed: resource not mapped as pointer",
     213, "cuGraphicsResourceGetMappedPointer"),
    ("cuGraphicsGLRegisterImage failed: OS call failed or operation not supported on this OS",
     304, "cuGraphicsGLRegisterImage"),
    ("(<cudaError_t.cudaErrorUnknown: 999>, None)", 999, ""),
    ("cudaGraphicsGLRegisterImage returns 999", 999, "cudaGraphicsGLRegisterImage"),
    ("cudaGraphicsMapResources: 400", 400, "cudaGraphicsMapResources"), ("failed: invalid value", 1, ""),
    ("CUDA error: operation not supported on global/shared address space", 717, ""),
    ("code=30(cudaErrorUnknown)", 999, "")])
def test_an_error_is_found_in_what_people_paste(typed, code, call):
    done = doctor("--error", typed, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["code"], answer["call"]) == (0, code, call)


@pytest.mark.parametrize("typed", ["12345", "cudaErrorNoSuchThing", "it broke in line 213",
                                   "OpenGL error 1282: unknown error", "9" * 5000])
def test_an_unknown_error_is_called_that(typed):
    done = doctor("--error", typed)
    assert done.returncode == 3 and "is unknown" in " ".join(done.stdout.split())


@pytest.mark.parametrize("code, call, first", [
    (213, "cudaGraphicsResourceGetMappedPointer", "is-texture"),
    (101, "cudaGraphicsD3D11RegisterResource", "wrong-device"),
    (400, "cuGraphicsMapResources", "stale-handle"), (1, "cudaWaitExternalSemaphoresAsync", "wrong-device"),
    (101, "cudaWaitExternalSemaphoresAsync", "wrong-device"),
    (219, "cudaGraphicsMapResources", "no-gl-context"),
    (1, "cuImportExternalMemory", "import-size"), (1, "cudaExternalMemoryGetMappedBuffer", "import-range"),
    (2, "cudaGraphicsGLRegisterBuffer", "no-storage"),
    (20, "cudaExternalMemoryGetMappedMipmappedArray", "channels"),
    (1, "cudaGraphicsGLRegisterImage(&resource, 1, 2, 0)", "format")])
def test_a_call_has_its_own_causes_and_none_of_another_api(code, call, first):
    (meaning,) = json.loads(doctor("--error", str(code), "--call", call, "--json").stdout)["meanings"]
    codes = [cause["code"] for cause in meaning["causes"]]
    assert codes[0] == first and ("GL" not in call or "d3d-resource" not in codes)


def test_a_gl_driver_that_does_not_load_is_named_with_its_library(tmp_path):
    (tmp_path / "10_broken.json").write_text(
        '{"file_format_version": "1.0.0", "ICD": {"library_path": "libgone.so.7"}}')
    answer = json.loads(doctor("--json", __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path)).stdout)
    (staged,) = [route for route in answer["routes"] if route["route"] == "gl/staged"]
    assert staged["finding"]["code"] == "driver-not-loaded" and "libgone.so.7" in staged["finding"]["cause"]


def test_the_manual_lists_each_error_with_its_names_and_likeliest_causes():
    page = (ROOT / "docs/troubleshooting.md").read_text()
    table = (ROOT / "core/src/error_table.hpp").read_text()
    rows = []
    for code in re.findall(r'{(\d+), "cudaError', table):
        answer = json.loads(doctor("--error", code, "--json").stdout)
        names = " ".join(f"`{answer[key]}`" for key in ("runtime_name", "driver_name") if answer[key])
        causes = dict.fromkeys(
            it["meaning"] if it["causes"][0]["code"] == "earlier-fault" else it["causes"][0]["cause"]
            for it in answer["meanings"])
        rows.append(f"| {code} | {names} | {'<br>'.join(causes)} |")
    assert len(rows) > 30 and re.findall(r"^\| \d+ \| `cudaError.*", page, re.M) == rows, "\n".join(rows)
