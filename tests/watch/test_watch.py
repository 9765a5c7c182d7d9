"""`interopbench watch` as its user meets it. CUDA's part is played by a stand-in, and graphics' by Mesa."""

import collections
import json
import os
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import jsonschema
import pytest

BIN = Path(os.environ["BIN"])
WATCH = [str(BIN / "interopbench"), "watch"]
MESA = BIN / "interopbench_mesa_program"
RESULTS = Path(__file__).resolve().parents[2] / "results"
SCHEMA, FRAME_SCHEMA = (json.loads((RESULTS / f"{kind}.schema.json").read_text())
                        for kind in ("watch", "frame"))
traced = pytest.mark.skipif(not MESA.exists(), reason="this build has no tracer, which needs CUPTI's headers")
on_display = pytest.mark.skipif("DISPLAY" not in os.environ, reason="there is no display")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def watch(*words, flags=("--out", "w.json"), program=WATCH, stdin="", **environment):
    result = subprocess.run([*program, *flags, "--", *words], input=stdin, capture_output=True, text=True,
                            env={**os.environ, **environment}, timeout=120)
    result.prose = " ".join(result.stderr.split())
    return result


def seen():
    document = json.loads(Path("w.json").read_text())
    jsonschema.validate(document, SCHEMA)
    return document


def test_streams_arguments_and_status_pass_through():
    result = watch("sh", "-c", 'cat; printf "[%s]" "$@"; echo oops >&2; exit 42', "sh", "a b", "--out", "",
                   stdin="typed")
    assert (result.returncode, result.stdout) == (42, "typed[a b][--out][]")
    assert "oops" in result.stderr.splitlines() and "Nothing was seen" in result.prose


def test_the_dashes_may_be_left_out_and_no_file_is_made_of_nothing():
    result = subprocess.run([*WATCH, "--seconds", "5", "echo", "--out", "x"], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "--out x\n") and not os.listdir()


def test_a_program_that_cannot_start_has_the_shells_status():
    Path("plain").write_text("")
    assert watch("./plain").returncode == 126
    result = watch("no-such-program")
    assert result.returncode == 127 and "'no-such-program' cannot start: No such file" in result.prose


def test_bad_usage_starts_nothing():
    Path("notes").write_text("mine")
    for flags in (["--out", "notes"], ["--seconds", "soon"], ["--secnds", "1"], ["--out"]):
        assert watch("touch", "ran", flags=flags).returncode == 2
    assert watch().returncode == 2 and os.listdir() == ["notes"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGHUP])
def test_a_signal_reaches_the_program(number):
    script = f"trap 'exit 9' {int(number)}; echo ready; while :; do sleep 0.05; done"
    with subprocess.Popen([*WATCH, "sh", "-c", script], stdout=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(60) == 9


def test_ctrl_c_reaches_the_program_once():
    script = "trap 'n=$((n+1))' INT; n=0; echo ready; while [ $n = 0 ]; do :; done; sleep 0.3; exit $n"
    process, terminal = pty.fork()
    if process == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execv(WATCH[0], [*WATCH, "sh", "-c", script])
    with os.fdopen(terminal, "r+b", buffering=0) as file:
        while b"ready" not in file.readline():
            pass
        file.write(b"\x03")
        assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == 1


def test_ctrl_c_reaches_a_program_with_a_process_group_of_its_own():
    process, terminal = pty.fork()
    if process == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execv(WATCH[0], [*WATCH, "timeout", "100", "sh", "-c", "echo ready; exec sleep 100"])
    with os.fdopen(terminal, "r+b", buffering=0) as file:
        while b"ready" not in file.readline():
            pass
        file.write(b"\x03")
        assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) in (130, -signal.SIGINT)


def test_killing_watch_ends_the_program():
    script = "echo ready; exec sleep 1000"
    with subprocess.Popen([*WATCH, "sh", "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        assert process.communicate(timeout=60)[0] == b""


def test_a_reader_sees_the_end_of_the_programs_output_while_it_runs():
    with subprocess.Popen([*WATCH, "sh", "-c", "echo all; exec >&-; read last"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.read() == b"all\n" and process.poll() is None


@traced
def test_a_folder_that_cannot_be_written_does_not_lose_the_result(tmp_path, monkeypatch):
    monkeypatch.chdir("/proc")
    result = watch(MESA, flags=[], TMPDIR=str(tmp_path))
    (saved,) = tmp_path.glob("*.json")
    assert saved.name in result.stderr and json.loads(saved.read_text())["all_frames"] == 40


@traced
def test_another_hook_on_dlsym_still_works():
    Path("overlay.c").write_text("""#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <string.h>
        static int answer(void) { return 42; }
        void* dlsym(void* library, const char* name) {
          void* (*real)(void*, const char*) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
          return strcmp(name, "overlay") == 0 ? (void*)answer : real(library, name);
        }""")
    subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-o", "overlay.so", "overlay.c"], check=True)
    script = "import ctypes; print(ctypes.CDLL('libm.so.6').overlay())"
    assert watch("/usr/bin/python3", "-c", script, LD_PRELOAD="./overlay.so").stdout == "42\n"


@pytest.mark.parametrize("words, name", [(["-u", "-W", "ignore", "a/viewer.py", "b"], "viewer.py"),
                                         (["-m", "this"], "this"), (["-c", "pass"], "python3")])
def test_a_python_program_is_named_by_its_script(words, name):
    watch("/usr/bin/python3", *words)
    assert seen()["program"] == name


def test_the_program_inherits_signals_and_descriptors_as_it_would_alone():
    words = ["sh", "-c", "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd"]
    assert watch(*words).stdout == subprocess.check_output(words, text=True)


def test_seconds_ends_the_recording_and_not_the_program():
    script = "until [ -s w.json ]; do sleep 0.05; done; exit 7"
    result = watch("sh", "-c", script, flags=["--seconds", "0.1", "--out", "w.json"])
    assert result.returncode == 7 and seen()["ending"] == "still running"


@traced
@pytest.mark.parametrize("words, frames_from", [
    (["egl"], "presents"), (["headless"], "hand-offs"), pytest.param(["glx"], "presents", marks=on_display)])
def test_frames_are_seen_and_the_programs_gl_is_left_alone(words, frames_from):
    result = watch(MESA, *words, "/home/someone/secret", flags=["--out", "w.json", "--trace", "t.json"])
    assert result.returncode == 0, result.stderr
    document = seen()
    assert (document["api"], document["frames_from"], document["findings"]) == ("gl", frames_from, [])
    assert 39 <= document["all_frames"] <= 41 and document["per_frame"]["hand_offs"] == 1
    assert document["shared"] == [{"resource": "texture2d", "format": "rgba16f", "size": [48, 32, 1],
                                   "bytes": 12288, "count": 1}]
    assert document["metrics"]["cuda_span_us"]["p50"] == 300
    assert {"graphics_span_us", "gaps_us"} <= document["metrics"].keys()
    assert sum(document["parts_us"].values()) == pytest.approx(document["frame_us"], abs=0.1)
    jsonschema.validate({"frame": document["frame"]}, FRAME_SCHEMA)
    assert document["advise"] == ["interopbench", "advise", "--like", "w.json"]
    assert "interopbench advise --like w.json" in result.stderr
    tracks = {event["args"]["name"] for event in json.loads(Path("t.json").read_text())["traceEvents"]
              if event["name"] == "thread_name"}
    assert tracks == {"CPU", "CUDA", "graphics"}
    for name in ("w.json", "t.json"):
        assert "secret" not in Path(name).read_text() and str(BIN) not in Path(name).read_text()


@traced
def test_a_context_that_takes_the_place_of_another_is_left_alone():
    assert watch(MESA, "new-context").returncode == 0 and seen()["all_frames"] == 80


@traced
@pytest.mark.parametrize("word, status", [("crash", -signal.SIGABRT), ("_exit", 5)])
def test_what_was_seen_outlasts_the_program(word, status):
    assert watch(MESA, word).returncode == status and seen()["all_frames"] == 40


@traced
def test_a_child_process_is_followed():
    assert watch("sh", "-c", f"'{MESA}' & wait").returncode == 0
    assert (seen()["program"], seen()["all_frames"]) == ("sh", 40)


@traced
def test_a_failed_call_names_the_renderer():
    assert "OpenGL context is on" in watch(MESA, "refused").prose
    evidence = seen()["findings"][0]["evidence"]
    assert evidence == "cuGraphicsGLRegisterImage gave error 999 (CUDA_ERROR_UNKNOWN), once."


@traced
def test_a_program_with_no_cuda_is_told_so():
    assert "CUDA was not seen" in watch("true").prose and seen()["api"] == "none"


@traced
@pytest.mark.parametrize("variable", ["STAND_IN_CUPTI_HELD", "CUDA_INJECTION64_PATH"])
def test_another_profiler_is_named_and_the_program_runs(variable):
    result = watch(MESA, **{variable: "theirs.so"})
    assert result.returncode == 0 and "Another profiler" in result.prose


@traced
def test_an_installation_may_have_spaces_in_its_path_or_no_tracer(tmp_path):
    program = [tmp_path / "a b:c/bin/interopbench", "watch"]
    program[0].parent.mkdir(parents=True)
    shutil.copy(WATCH[0], program[0])
    assert "interopbench-watch cannot start" in watch(MESA, program=program).prose
    shutil.copy(BIN / "interopbench-watch", program[0].parent)
    assert "has no tracer" in watch(MESA, program=program).prose
    shutil.copytree(BIN.parent / "lib", tmp_path / "a b:c/lib")
    assert watch(MESA, program=program).returncode == 0 and seen()["all_frames"] == 40


@traced
def test_a_program_that_asks_for_glx_does_not_find_ours():
    script = "import ctypes; print(hasattr(ctypes.CDLL(None), 'glXSwapBuffers'))"
    assert watch("/usr/bin/python3", "-c", script).stdout == "False\n"


@traced
def test_a_python_module_keeps_an_egl_of_its_own():
    Path("egl.c").write_text("int eglSwapBuffers(void* display, void* surface) { return 41; }")
    Path("module.c").write_text("""#include <dlfcn.h>
        int eglSwapBuffers(void*, void*);
        int swap(void) { return eglSwapBuffers(0, 0); }
        int find(void) { return dlsym(0, "eglSwapBuffers") != 0; }""")
    compiler = ["cc", "-shared", "-fPIC", "-O2", "-o"]
    subprocess.run([*compiler, "libEGL-copy.so", "egl.c"], check=True)
    subprocess.run([*compiler, "module.so", "module.c", "./libEGL-copy.so"], check=True)
    script = "import ctypes; module = ctypes.CDLL('./module.so'); print(module.swap(), module.find())"
    assert watch("/usr/bin/python3", "-c", script).stdout == "41 1\n"


def record(*words):
    """The stamps, submits, presents and transfers, each with two numbers."""
    result = subprocess.run([BIN / "interopbench_events", "record", "events", *words], timeout=60,
                            capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    lines = subprocess.check_output([BIN / "interopbench_events", "list", "events"], text=True).splitlines()
    events = collections.defaultdict(list)
    for kind, first, second in map(str.split, lines):
        events[kind].append((int(first), int(second)))
    return events


@traced
def test_stamps_that_no_map_follows_are_read_at_unregistration():
    """A frame's map, finish, unmap, readback and present each have two, as has the registration."""
    assert len(record(MESA)["stamp"]) == 2 * 5 * 40 + 3


@traced
@pytest.mark.parametrize("window", [[], pytest.param(["--window"], marks=on_display)])
def test_the_layer_stamps_each_batch_and_the_pixels_stay_right(window):
    events = record(BIN / "interopbench-vulkan", "run", "--in-process", "--route", "vulkan/staged",
                    "--workload", "display", "--method", "surface", "--size", "64x64", "--rounds", "1",
                    *window)
    assert json.loads(next(Path().glob("*.json")).read_text())["cases"][0]["status"] == "ok"
    assert len(events["submit"]) > 20 and bool(events["present"]) == bool(window)
    assert Path("events").stat().st_size < 4000 * len(events["submit"]), "a spin's polls are one event"
    stamps = dict(events["stamp"])
    times = [stamps[number] for numbers in events["submit"] for number in numbers]
    assert times == sorted(times)


@traced
def test_the_layer_waits_for_no_batch_and_lets_the_program_destroy_its_instance():
    events = record(BIN / "interopbench_vulkan_program")
    assert len(events["submit"]) >= 300 and len(events["stamp"]) >= 600


@traced
def test_the_layer_is_clean_under_validation(monkeypatch):
    """With validation below the layer, so that it sees the layer's own calls."""
    monkeypatch.setenv("BOTH", "VK_LAYER_INTEROPBENCH_watch:VK_LAYER_KHRONOS_validation")
    command = (f"VK_INSTANCE_LAYERS=$BOTH '{BIN}/interopbench-vulkan' run --in-process --route vulkan/staged "
               "--method surface --size 8x8 --rounds 1 >log 2>&1")
    assert len(record("sh", "-c", command)["stamp"]) > 20
    assert "VUID" not in Path("log").read_text()
