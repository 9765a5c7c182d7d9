"""Reads a file as a JSON document, within limits."""

import json
from pathlib import Path
from typing import Any, NoReturn

from ..errors import ReportError

MAX_MEBIBYTES = 256
MAX_NESTING = 32


def read_json(path: Path) -> Any:
    content = _read_bytes(path)
    if not content.strip():
        raise ReportError("is empty. Write a result file with `interopbench run --out FILE`.")
    too_deep = ReportError(f"nests deeper than the limit of {MAX_NESTING} levels; no result file does.")
    try:
        # Given bytes, json accepts a BOM and UTF-16.
        document = json.loads(content, parse_constant=_refuse_constant)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise ReportError(f"is cut short or is not valid JSON: {error}. Give the whole file that "
                          "`interopbench run --out FILE` wrote.") from None
    except UnicodeDecodeError as error:
        raise ReportError(f"is cut short or is not UTF-8 or UTF-16 text ({error.reason} at byte "
                          f"{error.start}). Copy the original again, or save it as UTF-8.") from None
    except ValueError:
        raise ReportError("holds a number too long to read. Use the file as it was written.") from None
    if _nests_too_deep(document):
        raise too_deep
    return document


def _read_bytes(path: Path) -> bytes:
    limit = MAX_MEBIBYTES << 20
    try:
        with path.open("rb") as file:
            # A pipe states no size, so the read is bounded too.
            if path.stat().st_size <= limit and len(content := file.read(limit + 1)) <= limit:
                return content
    except OSError as error:
        raise ReportError(f"cannot be read: {error.strerror}. Give the path of a result file.") from None
    raise ReportError(f"is larger than the limit of {MAX_MEBIBYTES} MiB. Measure fewer cases per file.")


def _refuse_constant(name: str) -> NoReturn:
    raise ReportError(f"holds {name}, which JSON does not allow. Use the file as it was written.")


def _nests_too_deep(document: Any) -> bool:
    level: list[Any] = [[document]]
    for _ in range(MAX_NESTING + 1):
        level = [child for parent in level
                 for child in (parent.values() if isinstance(parent, dict) else parent)
                 if isinstance(child, (dict, list))]
    return bool(level)
