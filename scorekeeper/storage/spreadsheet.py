"""Every turn and adjustment as a row of CSV that a spreadsheet program opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scorekeeper.game.saved import SavedGame
from scorekeeper.game.state import Turn
from scorekeeper.storage.order import moment
from scorekeeper.wording.language import faces

COLUMNS = ("game", "started", "turn", "player", "throws", "ending", "points", "total", "winner")
# Spreadsheets take these for values in one language or another, with no digit to help.
VALUES = re.compile(
    r"true|false|wahr|falsch|vrai|faux|verdadero|falso|vero|waar|onwaar|nan|inf(inity)?",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\d+(e\d+)?")  # as one id in a million reads


def _as_text(name: str) -> str:
    """A leading apostrophe stops a spreadsheet from making a formula, number or date of it."""
    is_plain = name[0].isalpha() and not any(map(str.isdigit, name)) and not VALUES.fullmatch(name)
    return name if is_plain else f"'{name}"


def _local(started: str) -> str:
    with suppress(OverflowError, ValueError, OSError):
        return moment(started).astimezone().strftime("%Y-%m-%d %H:%M:%S")
    return started


def as_csv(games: Iterable[SavedGame]) -> Iterator[str]:
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"  # the mark tells Excel that this is UTF-8
    for saved in games:
        game, text, started = saved.game, io.StringIO(), _local(saved.started)
        winner = "" if game.winner is None else _as_text(game.players[game.winner].name)
        label = f"'{saved.id}" if NUMBER.fullmatch(saved.id) else saved.id
        rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        number = 0
        for entry, points, total in game.lines():
            name = _as_text(game.name_of(entry.player))
            if isinstance(entry, Turn):
                number += 1
                throws = " | ".join(faces(throw.dice) for throw in entry.throws)
                what = [number, name, throws, entry.ending or "open"]
            else:
                what = ["", name, "", "adjustment"]
            rows.writerow([label, started, *what, points, total, winner])
        yield text.getvalue()
