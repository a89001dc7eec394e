"""Checks on values that come from outside: requests, backups and the command line."""

import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from scorekeeper.errors import Malformed

Dice = tuple[int, ...]
ALL_DICE = 6
FACES = range(1, 7)
STEP = 50  # every score is a multiple of this
MAX_PLAYERS = 20
MAX_NAME = 40


def shown(value: object) -> str:
    """A value, short and printable enough to quote in a sentence."""
    text = repr(value)
    return text if len(text) <= 44 else text[:43] + "…"


def mapping(value: object, what: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Malformed(f"Expected an object with named values for {what}.")
    for key in value:
        if key not in keys:
            close = get_close_matches(str(key)[:60], keys, 1)
            hint = f"; did you mean {close[0]!r}?" if close else "."
            raise Malformed(f"Unknown key {shown(key)} in {what}{hint}")
    return value


def whole(value: object, what: str, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise Malformed(
            f"{what} must be a whole number from {low:,} to {high:,}, not {shown(value)}."
        )
    return value


def points(value: object, what: str, high: int) -> int:
    if (checked := whole(value, what, 0, high)) % STEP:
        raise Malformed(f"{what} must be a multiple of {STEP}, not {value}.")
    return checked


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise Malformed(f"{what} must be true or false, not {shown(value)}.")
    return value


def dice(value: object) -> Dice:
    if not isinstance(value, list | tuple):
        raise Malformed("Give the dice as a list of faces, such as [1, 5, 3].")
    if not 1 <= len(value) <= ALL_DICE:
        raise Malformed(f"There must be one to six dice, not {len(value)}.")
    return tuple(whole(face, "A die's face", 1, 6) for face in value)


def name_key(name: str) -> str:
    """What makes two names one player: case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not 1 <= len(value) <= MAX_PLAYERS:
        raise Malformed(f"A game needs a list of 1 to {MAX_PLAYERS} players.")
    seen: dict[str, str] = {}
    for typed in value:
        if not isinstance(typed, str) or not (name := typed.strip()):
            raise Malformed("Every player needs a name.")
        if len(name) > MAX_NAME:
            raise Malformed(f"A name can have {MAX_NAME} characters, and one has {len(name)}.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
            raise Malformed(f"The name {shown(name)} holds a character that cannot be shown.")
        if name_key(name) in seen:
            raise Malformed(f"Two players are called {name}; add an initial to one of them.")
        seen[name_key(name)] = name
    return tuple(seen.values())
