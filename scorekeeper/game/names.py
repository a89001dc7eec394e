"""Players' names: which are allowed, and when two are one person."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Annotated, Literal

from scorekeeper.errors import Malformed
from scorekeeper.schema import Whole, parse
from scorekeeper.wording import say, shown

MAX_PLAYERS = 20
MAX_NAME = 40
APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))


def _spelling(name: str) -> str:
    """Stored games may seat two names that differ in an apostrophe, so that is still allowed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def name_key(name: str) -> str:
    """What makes two names one person: not case, spacing or the shape of an apostrophe."""
    return _spelling(name.translate(APOSTROPHES))


def check_name(typed: object, field: str = "name") -> str:
    if not isinstance(typed, str) or not (name := typed.strip()):
        raise Malformed(say("input.no_name"), field=field)
    if len(name) > MAX_NAME:
        raise Malformed(say("input.long_name", most=MAX_NAME, length=len(name)), field=field)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Malformed(say("input.odd_name", name=shown(name)), field=field)
    return name


Strength = Literal["easy", "steady", "best"]


@dataclass(frozen=True)
class Seated:
    """Someone who takes a seat. A newcomer has no id yet."""

    name: Annotated[str, check_name]
    id: Annotated[int, Whole(0, 1_000_000)] | None = None
    computer: Strength | None = None
    same_person: bool | None = None  # is another name for this id only a new spelling?


def was_respelt(old: str, new: str) -> bool:
    """How formats 1 and 2 read a new name. They stored no answer, and their history must stand."""
    old, new = name_key(old), name_key(new)
    alike = SequenceMatcher(a=old, b=new).ratio() >= 0.6
    return old[:1] == new[:1] and (alike or new.startswith(old) or old.startswith(new))


def check_players(value: object, field: str = "players") -> tuple[Seated, ...]:
    """Each player is a name, or an object with one."""
    if not isinstance(value, list | tuple) or not 1 <= len(value) <= MAX_PLAYERS:
        raise Malformed(say("input.players", most=MAX_PLAYERS), field=field)
    players = tuple(
        parse(Seated, each, "player")
        if isinstance(each, dict | Seated)
        else Seated(check_name(each))
        for each in value
    )
    for place, player in enumerate(players):
        if any(_spelling(each.name) == _spelling(player.name) for each in players[:place]):
            raise Malformed(say("input.same_name", name=player.name), field=field)
        if player.id is not None and any(each.id == player.id for each in players[:place]):
            raise Malformed(say("input.listed_twice"), field=field)
    return players


def check_distinct(players: Iterable[Seated]) -> None:
    """For new seats, which need not allow what stored ones do."""
    seen = set()
    for player in players:
        if name_key(player.name) in seen:
            raise Malformed(say("input.same_name", name=player.name), field="players")
        seen.add(name_key(player.name))


Seats = Annotated[tuple[Seated, ...], check_players]
