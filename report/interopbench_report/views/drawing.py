"""The charts' common look, and their way from Matplotlib to SVG."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.markers import CARETRIGHTBASE
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

# Okabe and Ito's blue, orange and green, which survive the common kinds of colour blindness. The blue is
# lightened to show on a dark page.
API_COLOURS = {"gl": "#2a8bd0", "vulkan": "#e08a00", "d3d11": "#009e73", "dxvk": "#cc79a7"}
# Above 4:1 against both white and GitHub's dark background.
GREY = "#737b85"
# In inches: narrow enough to be read on a phone without zooming.
WIDTH = 4.6

_STYLE = {
    "svg.fonttype": "none", "svg.hashsalt": "interopbench", "font.size": 10.5, "font.family": "DejaVu Sans",
    "text.color": GREY, "axes.labelcolor": GREY, "xtick.color": GREY, "ytick.color": GREY,
    "axes.edgecolor": GREY, "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True,
    "grid.color": GREY, "grid.alpha": 0.25, "grid.linewidth": 0.6, "legend.frameon": False,
    "legend.fontsize": 10, "lines.linewidth": 1.6, "lines.markersize": 4.5, "legend.handlelength": 2.6,
}
_MARKERS = "os^Dv<>P"
_DASHES = ("-", "--", ":", "-.")


def colour(api: str) -> str:
    return API_COLOURS.get(api, GREY)


def label(text: str, most: int = 52) -> str:
    """Matplotlib would read text between dollar signs as mathematics, and leave "_x" out of a legend."""
    short = text if len(text) <= most else text[:most - 1] + "…"
    return re.sub("^_", " _", short.replace("$", r"\$"))


def line_styles(apis: Sequence[str]) -> list[dict[str, object]]:
    """Colour tells the API; marker and dashes tell its lines apart.

    The APIs often cost the same, so the first one's markers are rings that show around the others'.
    """
    ring = {"markersize": 9.5, "markerfacecolor": "none", "markeredgewidth": 1.3}
    nths = [apis[:index].count(api) for index, api in enumerate(apis)]
    return [{"color": colour(api), "marker": _MARKERS[nth % len(_MARKERS)],
             "linestyle": _DASHES[nth % len(_DASHES)], **(ring if api == apis[0] else {})}
            for api, nth in zip(apis, nths)]


@contextmanager
def canvas(height: float, width: float = WIDTH) -> Iterator[Any]:
    """Yields axes of that size in inches. Labels and legends grow the picture around them."""
    with matplotlib.rc_context({**matplotlib.rcParamsDefault, **_STYLE}), warnings.catch_warnings():
        # The viewer draws the text, with its own fonts.
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        warnings.filterwarnings("ignore", message="Matplotlib currently does not support")
        yield Figure(figsize=(width, height)).add_axes((0, 0, 1, 1))


def tidy_axis(axis: Any, title: str) -> None:
    if axis.get_scale() == "log":
        low, high = axis.get_view_interval()
        axis.set_major_locator(MaxNLocator(4) if high < 6 * low
                               else LogLocator(subs=(1, 3) if high < 200 * low else (1,), numticks=12))
    else:
        axis.set_major_locator(MaxNLocator(5))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_tick))
    axis.set_label_text(title)
    axis.grid(True)


def legend_below(axes: Any, columns: int = 2, **options: object) -> None:
    clearance = 0.5 / axes.figure.get_figheight()
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -clearance), ncol=columns, columnspacing=1,
                handletextpad=0.5, **options)


def bar_rows(axes: Any, rows: int, end: float, title: str) -> None:
    """Axes for horizontal bars, the first on top."""
    axes.set(xlim=(0, end), ylim=(rows - 0.5, -0.85), yticks=[])
    axes.spines["left"].set_visible(False)
    tidy_axis(axes.xaxis, title)


def caption_row(axes: Any, row: int, name: str, value: str) -> None:
    """Above the bar, where it takes no width from it."""
    place = {"transform": axes.get_yaxis_transform(), "va": "baseline", "fontsize": 10}
    axes.text(0, row - 0.27, label(name, 46), **place)
    axes.text(1, row - 0.27, value, ha="right", fontweight="bold", **place)


def mark_cut(axes: Any, row: int, api: str, size: float) -> None:
    """An arrowhead on a bar that is longer than the axis."""
    axes.plot(1, row, marker=CARETRIGHTBASE, color=colour(api), markersize=size, markeredgewidth=0,
              clip_on=False, transform=axes.get_yaxis_transform())


def to_svg(axes: Any) -> str:
    """Call it inside `canvas`."""
    output = io.StringIO()
    axes.figure.savefig(output, format="svg", transparent=True, bbox_inches="tight", pad_inches=0.06,
                        metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = output.getvalue()
    return svg[svg.index("<svg"):].replace("'DejaVu Sans'", "system-ui, 'DejaVu Sans', sans-serif")


def _tick(value: float, _position: int) -> str:
    for unit, suffix in ((1e6, "M"), (1e3, "k")):
        if value >= max(unit, 1e4):
            return f"{value / unit:g}{suffix}"
    return f"{value:,g}"
