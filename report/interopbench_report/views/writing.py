"""Writes a file whole or not at all, and keeps what it held before."""

import itertools
import os
import re
import secrets
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import ReportError
from ..escaping import printable

STDOUT = Path("-")
_JSON_START = re.compile(rb'[^\x21-\x7e]*(\[[\s\0]*)?\{[\s\0]*"')  # In UTF-8 or UTF-16.


def refuse_overwrites(targets: Mapping[str, Path], inputs: Sequence[Path]) -> None:
    """`targets` are by their flag's name."""
    taken = {_identity(path): "an input" for path in inputs}
    for name, path in targets.items():
        if _identity(path) in taken:
            raise ReportError(f"--{name} {path} would overwrite {taken[_identity(path)]}. Name another file.")
        # `--html a.json b.json` is a forgotten name, and a run can take minutes to repeat.
        if path.suffix.lower() == ".json":
            raise ReportError(f"--{name} {path} is named like a result file. Put the output's name after "
                              f"--{name}.")
        if _holds_json(path):
            raise ReportError(f"--{name} {path} would overwrite JSON, such as a result or a plan. "
                              "Name another file.")
        taken[_identity(path)] = f"the output of --{name}"


def write(path: Path, text: str) -> None:
    try:
        if path == STDOUT:
            print(text, end="", flush=True)
        elif path.exists() and not path.is_file():
            path.write_text(text, encoding="utf-8", newline="")  # A pipe or a device holds nothing to lose.
        else:
            kept = _replace(Path(os.path.realpath(path)), text.encode())
            print(printable(f"Wrote {path}" + (f", and kept the earlier one as {kept.name}" if kept else "")),
                  file=sys.stderr)
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Without this, Python fails on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        raise ReportError(f"cannot write {path}: {error.strerror}. Name a file in a folder that you can "
                          "write to.") from None


def _identity(path: Path) -> object:
    """The same for all names of one file, hard links too."""
    if path != STDOUT and os.path.isfile(path):
        return path.stat().st_dev, path.stat().st_ino
    return os.path.realpath(path)


def _holds_json(path: Path) -> bool:
    if path == STDOUT or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return bool(_JSON_START.match(file.read(4096)))


def _replace(path: Path, content: bytes) -> Path | None:
    """Returns where the earlier content is, if that was different."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{secrets.token_hex(8)}.tmp")
    file = draft.open("xb")
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        kept = None
        if path.exists():
            path.open("ab").close()  # Renaming would get past a file that was made read-only.
            shutil.copymode(path, draft)
            kept = _keep_beside(path) if path.read_bytes() not in (b"", content) else None
        draft.replace(path)
        return kept
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def _keep_beside(path: Path) -> Path:
    """A copy, so that the name never stands empty."""
    names = (path.with_name(f"{path.name}.old-{number}") for number in itertools.count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    kept.touch(exist_ok=False)
    shutil.copy2(path, kept)
    return kept
