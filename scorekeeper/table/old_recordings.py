"""Brings recordings of formats 1 and 2 up to date. Their sightings named dice, not placings."""

from itertools import count
from typing import Any

from scorekeeper.rules.dice import FACES

Json = dict[str, Any]
NEW = ("new", "rolled", "placed")  # the changes of a die that may have been thrown
UNSEEN = 0.1  # of the chance that a die was not seen to roll, the share that a cup gets


class Upgrade:
    """Takes the lines of one recording, in order."""

    def __init__(self, written_in: object) -> None:
        self._is_old, self._ids = written_in in (1, 2), count(1)
        self._placings: dict[object, int] = {}  # by the id of the die

    def line(self, values: Json) -> Json:
        if not self._is_old:
            return values
        values = {key: value for key, value in values.items() if key != "cup"}
        if values.get("sighting"):
            values["sighting"] = self._sighting(dict(values["sighting"]))
        return values

    def _sighting(self, old: Json) -> Json:
        knocked = [{"id": die, "change": "gone", "struck": 0.9} for die in old.get("knocked", ())]
        return {
            "time": old.get("time"),
            "placings": [self._placing(dict(die)) for die in (*old.get("dice", ()), *knocked)],
            "side": old.get("side"),
            "cover": 0.3 if old.get("obscured") else 0,
        }

    def _placing(self, die: Json) -> Json:
        change, struck = die.get("change"), die.get("struck", 0)
        sure = max(die.get("sure", 1), 0.2) if die.get("doubt") else 1
        placing = {
            "chances": [sure if face == die.get("face") else (1 - sure) / 5 for face in FACES],
            "doubt": die.get("doubt"),
            "where": die.get("where", ""),
        }
        if change in (*NEW, "moved") or die.get("id") not in self._placings:
            self._placings[die.get("id")] = next(self._ids)
            thrown = float(die.get("thrown") or die.get("rolled") or 0)
            cup = (1 - thrown) * UNSEEN if change in NEW else 0
            put = 1 - thrown - cup
            placing["came"] = {"rolled": thrown, "cup": cup, "put": put, "knocked": struck}
        if change == "gone":
            placing |= {"state": "gone", "struck": struck}
        return {"id": self._placings[die.get("id")], **placing}
