"""Small JSON files in the data folder. One that is damaged never stops the program."""

import json
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from scorekeeper.errors import Malformed

log = logging.getLogger(__name__)
T = TypeVar("T")
Lost = TypeVar("Lost")


def recall(file: Path, read: Callable[[Any], T], usual: T, damaged: Lost) -> T | Lost:
    """`usual` if there is no such file, and `damaged` if it cannot be read."""
    try:
        return read(json.loads(file.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return usual
    except (OSError, ValueError, RecursionError, Malformed) as error:
        why = error.strerror if isinstance(error, OSError) else "damaged"  # it may hold the PIN
        log.warning("%s is unusable (%s), and is passed over.", file, why)
        return damaged


def store(file: Path, value: object) -> None:
    write(file, json.dumps(value))


def write(file: Path, text: str) -> None:
    """A power cut leaves the old text or the new."""
    draft = file.with_suffix(".new")
    with draft.open("w", encoding="utf-8") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
