"""Fills the templates."""

import base64
import hashlib
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from ..rankings import answers
from .. import catalog, escaping, wording
from ..compare.watches import WatchComparison
from ..model import Case
from .report import Report

if TYPE_CHECKING:
    from ..compare.comparison import Comparison

_TEMPLATES = Path(__file__).parent / "templates"
_TERMINAL_WIDTH = 100


def render_html(report: Report) -> str:
    # Matplotlib takes a second to load, which the other outputs need not wait for.
    from .charts import chart_groups, load_chart
    from .drawing import API_COLOURS

    charts = [chart_groups(section.machine,
                           [answer.ranking for group in section.answers.values() for answer in group])
              for section in report.sections]
    load_charts = [section.sweep and load_chart(section.sweep) for section in report.sections]
    script, style = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("table.js", "page.css"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _render("page.html", {"autoescape": True}, report=report, charts=charts, script=script,
                   load_charts=load_charts, style=style, script_digest=digest, api_colours=API_COLOURS)


def render_markdown(report: Report) -> str:
    return _render("report.md", {"finalize": escaping.markdown}, report=report)


def render_summary(report: Report, brief: bool = False) -> str:
    return _render("summary.txt", {}, report=report, brief=brief).replace("\N{NO-BREAK SPACE}", " ")


def render_comparison(comparison: "Comparison | WatchComparison") -> str:
    template = "watches.txt" if isinstance(comparison, WatchComparison) else "comparison.txt"
    return _render(template, {}, comparison=comparison).replace("\N{NO-BREAK SPACE}", " ")


def _render(template: str, options: dict[str, Any], **values: object) -> str:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_TEMPLATES), trim_blocks=True,
                                     lstrip_blocks=True, keep_trailing_newline=True,
                                     undefined=jinja2.StrictUndefined, **options)
    environment.filters.update(micros=wording.micros, number=wording.number, counted=wording.counted,
                               listed=wording.listed, frame_rates=answers.frame_rates, pace=answers.pace,
                               millis=wording.millis, wrapped=_wrapped, routes=_routes,
                               code_block=escaping.code_block)
    environment.globals["catalog"] = catalog
    return environment.get_template(template).render(values)


def _wrapped(text: str, indent: int = 0) -> str:
    return textwrap.fill(text, _TERMINAL_WIDTH, initial_indent=" " * indent,
                         subsequent_indent=" " * (indent + 2), break_on_hyphens=False)


def _routes(cases: Sequence[Case]) -> str:
    routes = [case.spec.route.label for case in cases if case.spec.route.label]
    return f" on {wording.listed(routes)}" if routes else ""
