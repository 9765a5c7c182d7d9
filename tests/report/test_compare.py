"""Regression checks that catch a slowdown and do not cry wolf."""

import copy
import itertools
import json
import random

import pytest
from cut_fixture import FIXTURES, cut
from interopbench_report.compare.welch import estimate_change
from scipy import stats
from synthetic import case, full_run, metric, run

HEADLINE = "produce/surface/gl/register/texture2d/rgba8/1920x1080"


def verdicts(result):
    return {case["id"]: case["verdict"] for case in json.loads(result.out)["cases"]}


@pytest.fixture
def compare(report):
    return lambda *arguments: report("compare", *arguments, "--json")


def timed(median, seed, **options):
    return run([case(frame_us=metric(median, random.Random(seed), **options))])


@pytest.fixture(params=["synthetic", "gpu"])
def back_to_back(request):
    if request.param == "synthetic":
        return [cut(full_run(40, seed)) for seed in range(5)]
    paths = sorted(FIXTURES.glob("run-*.json"))
    if not paths:
        pytest.skip("no runs from a GPU in fixtures/; cut_fixture.py makes them")
    return [json.loads(path.read_bytes()) for path in paths]


def test_back_to_back_runs_raise_no_alarm(compare, back_to_back):
    assert len(back_to_back) >= 5
    for old, new in itertools.combinations(back_to_back, 2):
        result = compare(old, new)
        judged = [verdict for verdict in verdicts(result).values() if verdict != "untimed"]
        assert result.status == 0 and set(judged) <= {"same", "noisy"}
        assert judged.count("same") >= 0.9 * len(judged) > 0


def test_a_tenth_added_to_one_case_is_caught(compare, back_to_back):
    old, new = back_to_back[:2]
    frame = next(it for it in new["cases"] if it["id"] == HEADLINE)["metrics"]["frame_us"]
    frame["rounds"] = [[sample * 1.1 for sample in samples] for samples in frame["rounds"]]
    result = compare(old, new)
    assert result.status == 1
    assert [name for name, verdict in verdicts(result).items() if verdict == "slower"] == [HEADLINE]


def test_a_cut_run_compares_as_the_whole_does(report):
    old, new = full_run(10, seed=1), full_run(10, seed=2)
    assert report("compare", cut(old), cut(new)) == report("compare", old, new)


@pytest.mark.parametrize("new, flags, verdict, status", [
    (timed(110, 2), [], "slower", 1),
    (timed(90, 2), [], "faster", 0),
    (timed(103, 2), [], "same", 0),
    (timed(103, 2), ["--threshold", "2"], "slower", 1),
    (timed(110, 2), ["--threshold", "20%"], "same", 0),
    (timed(100, 2, spread=0.2), [], "noisy", 3),
    (timed(200, 2, rounds=2), [], "inconclusive", 3),
    (run([case(frame_us=900)], compute="cpu"), ["--allow-lost"], "inconclusive", 3),
    (run([case(frame_us=100, verified_frames=0)]), [], "inconclusive", 3),
    (run([case(latency_us=100)]), [], "inconclusive", 3),
    (run([case(frame_us=100, growth={"gpu_bytes": 4e9, "handles": 0})]), [], "leaks", 1),
    (run([case(frame_us=100, growth={"gpu_bytes": 0, "handles": 40})]), [], "leaks", 1),
    (run([case(frame_us=100, growth={"gpu_bytes": 2 << 20, "handles": 1})]), [], "same", 0),
    (run([case(frame_us=900, disturbed="cpu")]), [], "disturbed", 3),
    (run([case(frame_us=900, disturbed="cpu")]), ["--strict"], "disturbed", 1),
    (run([case(status="wrong-data")]), [], "broken", 1),
    (run([case(status="error")]), [], "broken", 1),
    (run([case(status="timeout")]), [], "broken", 1),
    (run([case(status="unavailable")]), [], "lost", 1),
    (run([case(status="unavailable")]), ["--allow-lost"], "lost", 3),
])
def test_verdict_and_exit_status(compare, new, flags, verdict, status):
    result = compare(timed(100, 1), new, *flags)
    assert (verdicts(result), result.status) == ({HEADLINE: verdict}, status)


def spoiled(median, quiet_rounds):
    return run([case(frame_us=metric(median, random.Random(2), rounds=quiet_rounds), disturbed_rounds=3)],
               settings={"rounds": 5})


@pytest.mark.parametrize("new, verdict, statuses", [(spoiled(300, 2), "disturbed", [3, 1]),
                                                    (spoiled(300, 4), "slower", [1, 1]),
                                                    (spoiled(100, 4), "same", [0, 0])])
def test_spoiled_rounds_are_blamed_where_too_few_are_left(compare, new, verdict, statuses):
    results = [compare(timed(100, 1), new, *flags) for flags in ([], ["--strict"])]
    assert verdicts(results[0]) == {HEADLINE: verdict}
    assert [result.status for result in results] == statuses


def test_the_report_names_spoiled_rounds_unless_they_were_measured_again(report):
    assert ["spoiled the rest" in report(spoiled(100, rounds)).prose for rounds in (2, 5)] == [True, False]


@pytest.mark.parametrize("frame, ending", [
    ({"frame_us": 100}, "No regression."),
    ({"frame_us": {**metric(250), "rounds": [[150], [250], [400]]}}, "of which 1 looked slower."),
    ({"frame_us": metric(300, rounds=2)}, "of which 1 looked slower."),
    ({"frame_us": metric(100, rounds=2)}, "Not judged: 1 case could not be judged."),
    ({"frame_us": 300, "disturbed": "gpu"}, "Not judged: other programs disturbed 1 case."),
])
def test_a_doubt_is_not_called_no_regression(report, frame, ending):
    old, new = (run([case(**fields), case(format="r8", frame_us=9)]) for fields in ({"frame_us": 100}, frame))
    result = report("compare", old, new)
    assert result.prose.endswith(ending)
    assert result.status == (0 if ending == "No regression." else 3)


@pytest.fixture
def reference(root):
    return json.loads((root / "results/h200-linux.json").read_bytes())


def test_the_reference_passes_against_itself_and_no_case_of_it_when_doubled(compare, reference):
    assert compare(reference, reference).status == 0
    doubled = copy.deepcopy(reference)
    for figures in (figures for row in doubled["cases"] for figures in row["metrics"].values()):
        figures["rounds"] = [[2 * sample for sample in samples] for samples in figures["rounds"]]
    found = verdicts(compare(reference, doubled))
    assert {found[row["id"]] for row in reference["cases"] if row["metrics"]} <= {"slower", "inconclusive"}


@pytest.mark.parametrize("missed, frames, verdict", [(0.4, 200, "late"), (0.08, 200, "same"),
                                                     (0.4, 5, "inconclusive")])
def test_late_frames_are_judged(compare, missed, frames, verdict):
    latency = {**metric(6000), "counts": [frames // 5] * 5}
    old, new = (run([case(hz=144, latency_us=latency, missed_frames=share)]) for share in (0.02, missed))
    assert list(verdicts(compare(old, new)).values()) == [verdict]


@pytest.mark.parametrize("before", [[], ["unsupported"], ["error"], ["ok"]])
def test_whatever_fails_in_the_new_file_fails_the_comparison(report, before):
    def cell(status):
        return {"route": "gl/register", "resource": "cube", "format": "r8", "status": status, "reason": "x"}

    good = case(frame_us=100)
    old = run([good, *(case(format="r8", status=status) for status in before)],
              formats=[cell(status) for status in before])
    for new in (run([good, case(format="r8", status="wrong-data")]),
                run(old["cases"][:1], formats=[cell("wrong-data")])):
        result = report("compare", old, new, "--allow-lost")
        assert result.status == 1 and result.prose.endswith("Failed: 1 regression.")


def test_a_format_that_no_longer_shares_is_lost(report):
    cell = {"route": "gl/register", "resource": "cube", "format": "r8"}
    old, new = (run([case(frame_us=100)], formats=[{**cell, "status": it}]) for it in ("ok", "unsupported"))
    assert [report("compare", old, new, *flags).status for flags in ([], ["--allow-lost"])] == [1, 0]


def test_a_case_that_failed_and_now_works_is_fixed(compare):
    result = compare(run([case(status="error")]), timed(100, 1))
    assert (verdicts(result), result.status) == ({HEADLINE: "fixed"}, 0)


def test_rounds_that_agree_exactly_still_get_a_verdict(compare):
    old, new = (run([case(frame_us={**metric(time), "rounds": [[time]] * 3})]) for time in (100, 120))
    assert verdicts(compare(old, old)) == {HEADLINE: "same"}
    assert verdicts(compare(old, new)) == {HEADLINE: "slower"}


def test_copies_are_judged_on_their_gpu_time(report):
    old, new = (run([case(workload="copy", copy_us=time, frame_us=400)]) for time in (10, 20))
    assert report("compare", old, new).status == 1


def test_cases_on_one_side_and_the_environment_are_listed(report):
    result = report("compare", timed(100, 1), run([case("gl/staged", frame_us=5)], driver="2.0"),
                    "--allow-lost")
    assert f"Only in the old file {HEADLINE} Only in the new file produce/surface/gl/staged" in result.prose
    assert "gpu.driver: 1.0 -> 2.0" in result.prose
    assert result.status == 3 and "the files share no timed case" in result.prose


@pytest.mark.parametrize("new, cause", [
    (run([case(status="unavailable"), case("gl/staged", frame_us=900)]), "runs any more on gl/register"),
    (run([case(size=(8, 8, 1), status="unavailable"), case("gl/staged", frame_us=900)]), "on gl/register"),
    (run([case("gl/staged", frame_us=900)], compute="cpu"), "CUDA is gone"),
    (run([case(frame_us=100)], complete=False), "the new run is incomplete"),
])
def test_what_a_driver_update_takes_away_fails(report, new, cause):
    old = run([case(frame_us=100), case("gl/staged", frame_us=900)])
    result = report("compare", old, new)
    assert result.status == 1 and cause in result.prose and "No regression" not in result.prose
    assert report("compare", old, new, "--allow-lost").status == (3 if "CUDA" in cause else 0)


@pytest.mark.parametrize("second", [[], [case(format="r8", status="unsupported")]])
def test_one_lost_case_fails(report, second):
    old, new = run([case(frame_us=100), case(format="r8", frame_us=9)]), run([case(frame_us=100), *second])
    assert [report("compare", old, new, *flags).status for flags in ([], ["--allow-lost"])] == [1, 0]


@pytest.mark.parametrize("flags, statuses",
                         [(["--route", "gl/register"], [0, 1]), (["--out", "b.json"], [1, 1])])
def test_an_absent_case_is_lost_only_where_it_was_asked_for(report, flags, statuses):
    old = run([case(frame_us=100), case("gl/staged", frame_us=900)])
    new = run([case(frame_us=100)], command=["interopbench", "run", *flags])
    assert [report("compare", old, new, *strict).status for strict in ([], ["--strict"])] == statuses


def test_files_of_one_name_are_numbered_and_their_folders_left_out(report, tmp_path):
    paths = [tmp_path / user / "run.json" for user in ("alice", "bob")]
    for path in paths:
        path.parent.mkdir()
        path.write_text(json.dumps(timed(100, 1)))
    for arguments in (["compare", *paths], [*paths, "--markdown", "-"], [*paths, "--csv", "-"]):
        out = report(*arguments).out.replace("\\", "")
        assert "run.json (2)" in out and "alice" not in out


def test_tripled_latency_is_shown_and_fails_when_named(report):
    old, new = (run([case(frame_us=100, latency_us=latency)]) for latency in (120, 360))
    result = report("compare", old, new)
    assert result.status == 0 and f"{HEADLINE} latency_us +200.0%" in result.prose
    for name in ("latency_us", "Latency", "frame_us, latency-us"):
        assert report("compare", old, new, "--metric", name).status == 1
    result = report("compare", old, new, "--metric", "latncy")
    assert result.status == 2 and "Choices: frame_us, latency_us" in result.err


@pytest.mark.parametrize("frame, drawing, verdict", [
    (6600, 2000, "slower"), (6310, 2000, "same"), (6900, 2600, "same"), (5000, 2000, "faster"),
    (10300, 6000, "inconclusive")])
def test_a_loaded_case_is_judged_on_its_overhead(compare, frame, drawing, verdict):
    def loaded(*times):
        names = ("frame_us", "cuda_only_us", "graphics_only_us")
        metrics = {name: metric(time, spread=0.0005) for name, time in zip(names, times)}
        return run([case(cuda_ms=4, **metrics)])

    result = compare(loaded(6300, 4000, 2000), loaded(frame, 4000, drawing))
    assert list(verdicts(result).values()) == [verdict]


def test_changes_come_first_and_the_unchanged_are_a_count(report):
    old, new = (run([case(format="r8", frame_us=9), case(frame_us=time)]) for time in (100, 150))
    result = report("compare", old, new)
    assert result.out.splitlines()[4].startswith("slower") and "/r8/" not in result.out
    assert "1 slower, 1 same" in result.prose


def test_more_cases_demand_more_evidence():
    change = estimate_change([0, 0.03, -0.03, 0.01, -0.01], [0.07, 0.1, 0.04, 0.08, 0.06])
    assert (change.verdict(0.05, 1), change.verdict(0.05, 400)) == ("slower", "inconclusive")


def test_the_statistic_is_welchs():
    rng = random.Random(3)
    for _ in range(30):
        old, new = ([rng.gauss(0, spread) for _ in range(rng.randint(3, 9))] for spread in (0.05, 0.2))
        expected = stats.ttest_ind(old, new, equal_var=False).pvalue
        assert estimate_change(old, new).p_value == pytest.approx(expected)


@pytest.mark.parametrize("threshold", ["0", "-5", "nan", "inf", "five"])
def test_a_bad_threshold_is_refused(report, threshold):
    result = report("compare", timed(1, 1), timed(1, 1), f"--threshold={threshold}")
    assert result.status == 2 and "percentage above zero" in result.err
