"""Reading and writing whole files, with errors that name the file."""

from __future__ import annotations

import bz2
import gzip
import json
import lzma
import os
import shutil
import tomllib
import zlib
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from rcpc_logic.model.errors import InputError

PathLike = str | os.PathLike[str]
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_text(path: PathLike) -> str:
    """The file as text, with any line ends as \\n. Callers add the file's name to errors with `located`."""
    try:
        with _OPENERS.get(Path(path).suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            text: str = file.read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8 text; save the file as UTF-8") from None
    if not text.strip():
        raise InputError("the file is empty")
    return text


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None


def write_text(path: PathLike, text: str) -> None:
    """Write all of `text` or, on failure, leave what was there."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
            Path(path).write_text(text, encoding="utf-8")
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.touch()
            if target.exists():  # before the text goes in, so that a private file's is never open to others
                shutil.copymode(target, draft)
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
