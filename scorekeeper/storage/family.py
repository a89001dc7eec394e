"""What outlasts any game: preferences, named rules and the regulars.

Each is a note, a JSON value under a key, and None is a note that was taken back. The functions
here only work out which notes to write.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import chain, count
from typing import Annotated, Any

from scorekeeper.errors import Malformed
from scorekeeper.figures.result import Result
from scorekeeper.game.names import MAX_NAME, check_name, name_key
from scorekeeper.game.saved import SavedGame
from scorekeeper.rules.house import Rules
from scorekeeper.schema import Text, Whole
from scorekeeper.wording import say

Notes = Mapping[str, Any]
PREFERENCE, RULES, REGULAR = "preference/", "rules/", "regular/"
COLOURS = 10  # that the pages tell apart
MAX_PREFERENCE = 16 * 1024  # characters of JSON
MAX_NOTES = 2000  # beyond which an imported game adds no regulars


@dataclass(frozen=True)
class Regular:
    name: Annotated[str, check_name]
    colour: Annotated[int, Whole(0, COLOURS - 1)]
    played: Annotated[int, Whole(0, 2**53)] = 0  # the place of their last game in the history


@dataclass(frozen=True)
class NamedRules:
    name: Annotated[str, check_name]
    rules: Annotated[Rules, lambda value, _: Rules.from_json(value)]

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "rules": self.rules.to_json()}


def _small(value: object, _: str) -> object:
    if len(json.dumps(value)) > MAX_PREFERENCE:
        raise Malformed(say("storage.large_preference", most=MAX_PREFERENCE // 1024))
    return value


@dataclass(frozen=True)
class Preference:
    key: Annotated[str, Text(r"[\w./-]{1,64}", "storage.preference_key")]
    value: Annotated[object, _small]


@dataclass(frozen=True)
class Family:
    """The notes as a backup holds them."""

    preferences: tuple[Preference, ...] = ()
    rules: tuple[NamedRules, ...] = ()
    regulars: tuple[Regular, ...] = ()

    def __post_init__(self) -> None:
        if max(len(self.preferences), len(self.rules)) > MAX_NOTES:
            raise Malformed(say("backup.huge_value"))


def under(notes: Notes, prefix: str) -> dict[str, Any]:
    found = ((key, value) for key, value in notes.items() if key.startswith(prefix))
    return {key.removeprefix(prefix): value for key, value in sorted(found) if value is not None}


def to_json(notes: Notes) -> dict[str, Any]:
    chosen = under(notes, PREFERENCE).items()
    return {
        "preferences": [{"key": key, "value": value} for key, value in chosen],
        "rules": list(under(notes, RULES).values()),
        "regulars": list(under(notes, REGULAR).values()),
    }


def regulars(notes: Notes) -> list[Regular]:
    """Those who played last come first."""
    found = (Regular(**value) for value in under(notes, REGULAR).values())
    return sorted(found, key=lambda regular: -regular.played)


def named_rules(notes: Notes) -> dict[str, Rules]:
    found = under(notes, RULES).values()
    return {value["name"]: Rules.from_json(value["rules"]) for value in found}


def last_game(saved: SavedGame) -> dict[str, Any]:
    """The preference from which the next game is set up."""
    seats = [
        {"name": each.name} | ({"computer": each.computer} if each.computer else {})
        for each in saved.game.players
    ]
    return {PREFERENCE + "last_game": {"players": seats, "rules": saved.game.rules.to_json()}}


def seated(notes: Notes, result: Result, position: int) -> dict[str, Any]:
    """The regulars of the game at `position` in the history.

    A newcomer gets the colour that is rarest at this table, and then in the family.
    """
    humans = {part["name"] for part in result["people"]}
    names = (seat["name"] for seat in result["players"] if seat["name"] in humans)
    people = {REGULAR + name_key(name): name for name in names}
    known = {key: Regular(**notes[key]) for key in people if notes.get(key)}
    changes = {
        key: asdict(Regular(people[key], regular.colour, position))
        for key, regular in known.items()
        if regular.played <= position
    }
    if newcomers := [key for key in people if key not in known]:
        here = Counter(regular.colour for regular in known.values())
        in_all = Counter(value["colour"] for value in under(notes, REGULAR).values())
        for key in newcomers:
            colour = min(range(COLOURS), key=lambda each: (here[each], in_all[each]))
            here[colour] += 1
            changes[key] = asdict(Regular(people[key], colour, position))
    return changes


def _numbered(name: str, number: int) -> str:
    """Such as "Name (2)", in place of any number that it had."""
    ending = f" ({number})"
    return re.sub(r"( \(\d+\))+$", "", name)[: MAX_NAME - len(ending)].rstrip() + ending


def merged(notes: Notes, theirs: Family) -> dict[str, Any]:
    """What a backup adds. Ours stays; other rules of the same name come as "Name (2)"."""
    changes: dict[str, Any] = {}
    for preference in theirs.preferences:
        if notes.get(PREFERENCE + preference.key) is None:
            changes[PREFERENCE + preference.key] = preference.value
    for regular in theirs.regulars:
        if REGULAR + name_key(regular.name) not in notes:  # one who was forgotten stays so
            changes[REGULAR + name_key(regular.name)] = asdict(regular)
    ours = named_rules(notes)
    taken = set(map(name_key, ours))
    # Rules that were numbered on their way to the other side are not taken back as new ones.
    had = {(name_key(_numbered(name, 2)), rules) for name, rules in ours.items()}
    for named in theirs.rules:
        if (name_key(_numbered(named.name, 2)), named.rules) not in had:
            names = chain([named.name], (_numbered(named.name, number) for number in count(2)))
            name = next(each for each in names if name_key(each) not in taken)
            taken.add(name_key(name))
            changes[RULES + name_key(name)] = NamedRules(name, named.rules).to_json()
    return changes
