"""Keeps text from a result file inert in each kind of output. HTML and SVG are escaped by their libraries."""

import re
from collections.abc import Sequence

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$#!]|:(?=[/\w])|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )", re.I)


def printable(text: str) -> str:
    """One line with no control, direction or surrogate characters. All text passes here when it is read."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in line)


class _Markdown(str):
    pass


def code_block(lines: Sequence[str]) -> str:
    """Nothing in an indented block is markup."""
    return _Markdown("\n".join("    " + line for line in lines))


def markdown(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    # GitHub finds mentions and references after it removes backslashes; only a word joiner stops it.
    escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", str(value))
    return re.sub(r"[@#](?=\w)", r"\g<0>&NoBreak;", escaped)


def spreadsheet(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even where it is quoted."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def code_lines(code: str) -> list[str]:
    return [" " * (len(line) - len(line.lstrip(" "))) + printable(line) for line in code.splitlines()]
