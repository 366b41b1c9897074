"""Keeping a long run's progress in a file, so that the same run can go on from there."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any, Self

from rcpc_logic.formats.files import PathLike, parse_json, read_text, write_text
from rcpc_logic.model.errors import InputError, located

_FORMAT = "rcpc-progress"
_SECONDS_BETWEEN_SAVES = 1.0


class Progress:
    """`path` is a file, or a folder in which each run gets its own. Progress counts only for the same `settings` and
    the same code: after any loaded module changes, the run starts again."""

    def __init__(self, path: PathLike | None, settings: str) -> None:
        self.path = None if path is None else Path(path)
        self.state: Any = None
        self._saved_at = time.monotonic()
        if self.path is None:
            return
        if self.path.is_dir():
            self.path /= f"{_digest(settings)}.json"
        self._settings, self._code = _digest(settings), _loaded_code()
        if self.path.exists():
            with located(self.path):
                saved = parse_json(read_text(self.path))
                if not isinstance(saved, dict) or saved.get("format") != _FORMAT:
                    raise InputError("this is not a checkpoint, so it is left alone; name another file")
            run: Any = saved.get("run")
            if saved.get("digest") == _digest(json.dumps(run)) and run["settings"] == self._settings:
                unchanged = all(_stamp(file) == stamp for file, stamp in run["code"].items())
                self.state = run["state"] if unchanged else None

    def record(self, state: Any) -> None:
        self.state = state
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self.save(state)

    def save(self, state: Any) -> None:
        self.state = state
        if self.path is not None and self.state is not None:
            run = {"settings": self._settings, "code": self._code, "state": self.state}
            write_text(self.path, json.dumps({"format": _FORMAT, "digest": _digest(json.dumps(run)), "run": run}))
        self._saved_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: object, *_: object) -> None:
        if interruption is not None:
            self.save(self.state)
        elif self.path is not None:
            self.path.unlink(missing_ok=True)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _loaded_code() -> dict[str, int | None]:
    modules = [
        module for name, module in list(sys.modules.items()) if name.split(".")[0] not in sys.stdlib_module_names
    ]
    files = (getattr(module, "__dict__", {}).get("__file__") for module in modules)
    return {file: _stamp(file) for file in files if isinstance(file, str)}


def _stamp(file: str) -> int | None:
    return os.stat(file).st_mtime_ns if os.path.exists(file) else None
