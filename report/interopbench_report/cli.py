"""The command line."""

import argparse
import contextlib
import io
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .compare.watches import WatchComparison
from .views import rendering
from .views.csv_table import render_csv
from .errors import ReportError
from .escaping import printable
from .input.loading import load_files
from .input.watched import Watched
from .model import Run
from .views.report import Report, build_report
from .views.writing import STDOUT, refuse_overwrites, write

_PROGRAM = "interopbench-report"
_DONE, _REGRESSION, _BAD_INPUT, _NOT_JUDGED, _INTERRUPTED = 0, 1, 2, 3, 130


def _render_chart(report: Report) -> str:
    from .views.headline import headline_svg  # Loads Matplotlib.
    return headline_svg([section.machine for section in report.sections])


_OUTPUTS = {
    "html": (rendering.render_html, "the full report, as one page that works offline"),
    "markdown": (rendering.render_markdown, "the answers and findings, to paste into an issue"),
    "brief": (lambda report: rendering.render_summary(report, brief=True), "the first screen alone, as text"),
    "csv": (lambda report: render_csv(report.runs), "one row a case"),
    "chart": (_render_chart, "the headline chart as SVG: produce/surface on every route"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def main(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # An ASCII terminal has no µ.
    try:
        if arguments and arguments[0] == "compare":
            return _compare(_compare_parser().parse_args(arguments[1:]))
        return _report(_report_parser().parse_intermixed_args(arguments))
    except ReportError as error:
        print(f"{_PROGRAM}: {printable(str(error))}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED


def run() -> int:
    return main(sys.argv[1:])


def _report_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=_PROGRAM, allow_abbrev=False,
        description="Compares the routes and methods in interopbench's result files. With no option, it "
                    "prints a summary. An output named - goes to stdout.",
        epilog=f"To check for regressions, see `{_PROGRAM} compare --help`.")
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help="a file of run, advise or watch")
    parser.add_argument("--today", metavar="ROUTE", default="",
                        help="the route that you use, against which savings are given (default: the one that "
                             "advise was given, or else gl/register where it ran)")
    for name, (_, description) in _OUTPUTS.items():
        parser.add_argument(f"--{name}", metavar="OUT", type=Path, help=f"write {description}")
    return parser


def _compare_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"{_PROGRAM} compare", allow_abbrev=False,
        description="Gives each case that two result files share a verdict. Of two files of watch, it "
                    "compares the parts of the frame.",
        epilog="Exit status: 0 the cases were judged, and none failed, was lost or became slower; 1 one did, "
               "or the new run is incomplete; 2 bad usage or a bad file; 3 nothing failed, but some cases "
               "could not be judged.")
    parser.add_argument("old", metavar="OLD", type=Path, help="the result file to compare against")
    parser.add_argument("new", metavar="NEW", type=Path, help="the result file to judge")
    parser.add_argument("--threshold", metavar="PERCENT", type=_percentage, default=5.0,
                        help="the smallest change that counts (default: 5)")
    parser.add_argument("--metric", metavar="NAME,...", type=_metric_names, action="extend", default=[],
                        help="also fail where these are slower, such as latency_us")
    losses = parser.add_mutually_exclusive_group()
    losses.add_argument("--strict", action="store_true",
                        help="also fail on a case that the new run did not ask for, or that was disturbed")
    losses.add_argument("--allow-lost", action="store_true",
                        help="pass although cases, a route or CUDA are gone, or the new run is incomplete")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    return parser


def _metric_names(text: str) -> list[str]:
    if names := text.lower().replace("-", "_").replace(",", " ").split():
        return [name.removesuffix("_us") + "_us" for name in names]
    raise argparse.ArgumentTypeError("it needs a name, such as latency_us")


def _percentage(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < (value := float(text.removesuffix("%"))) < math.inf:
            return value
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage above zero, such as 5 or 2.5")


def _report(options: argparse.Namespace) -> int:
    targets = {name: path for name in _OUTPUTS if (path := getattr(options, name))}
    refuse_overwrites(targets, options.files)
    report = build_report(*load_files(list(dict.fromkeys(options.files))), options.today)
    if not report.runs and (options.csv or options.chart):
        raise ReportError("--csv and --chart show cases, and a file of `interopbench watch` has none. "
                          "Use --html or --markdown.")
    # Everything is rendered first, so that a refusal leaves no output behind.
    outputs = {path: _OUTPUTS[name][0](report) for name, path in targets.items()}
    for path, text in (outputs or {STDOUT: rendering.render_summary(report)}).items():
        write(path, text)
    return _DONE


def _compare(options: argparse.Namespace) -> int:
    runs, watched = load_files([options.old, options.new])
    if runs and watched:
        raise ReportError(f"{watched[0].name} comes from `interopbench watch`, and {runs[0].name} does not. "
                          "Give two files of one kind.")
    return _compare_runs(runs, options) if runs else _compare_watched(watched, options)


def _status(failures: Sequence[str], doubts: Sequence[str]) -> int:
    return _REGRESSION if failures else _NOT_JUDGED if doubts else _DONE


def _compare_runs(runs: Sequence[Run], options: argparse.Namespace) -> int:
    from .compare.comparison import Rules, compare  # Loads SciPy.
    from .compare.as_json import render_comparison_json
    rules = Rules(options.threshold, options.metric, options.strict, options.allow_lost)
    comparison = compare(runs[0], runs[1], rules)
    status = _status(comparison.failures, comparison.doubts)
    write(STDOUT, render_comparison_json(comparison, status) if options.json
          else rendering.render_comparison(comparison))
    return status


def _compare_watched(watched: Sequence[Watched], options: argparse.Namespace) -> int:
    if options.metric or options.strict or options.allow_lost:
        raise ReportError("Watch files have no cases, so only --threshold and --json apply.")
    comparison = WatchComparison(watched[0], watched[1], options.threshold)
    status = _status(comparison.failures, comparison.doubts)
    write(STDOUT, comparison.as_json(status) if options.json else rendering.render_comparison(comparison))
    return status
