"""Advice on the habits that have brought doubts at this table."""

from collections import Counter
from math import inf

from scorekeeper.game.log import Log
from scorekeeper.game.moves import Verdict
from scorekeeper.table import events
from scorekeeper.wording import say

EVENING = 6 * 3600  # seconds, before which no tip comes again
# The tip for each kind of doubt.
TIPS = {
    "knock": "keepers",
    "set_down": "keepers",
    "missing": "middle",
    "cut_off": "middle",
    "cocked": "middle",
    "unclear": "light",
    "covered": "hand",
    "obscured": "hand",
    "leftover": "pick_up",
    "count": "pick_up",
    "unseen": "roll",
    "stray": "pass",
    "whose": "press",
    "press": "press",
}


def _earned(log: Log) -> list[str]:
    """The tips whose cause has brought two doubts in this game, even if those were settled."""
    kinds = {
        move.throw or move_id: move.doubt.kind
        for move_id, move in enumerate(log.moves, 1)
        if isinstance(move, Verdict) and move.is_open and move.doubt
    }
    counts = Counter(TIPS[kind] for kind in kinds.values() if kind in TIPS)
    return [tip for tip, count in counts.most_common() if count > 1]


class Tips:
    def __init__(self) -> None:
        self._given: dict[str, float] = {}  # when each was last given

    def after(self, event: events.Event, now: float) -> str:
        """At most one, and only when this event leaves the table between two turns."""
        if not isinstance(event, events.Thrown | events.Banked):
            return ""
        log = event.snapshot.require().log
        if log.game.turn or log.asked or log.game.winner is not None:
            return ""
        if isinstance(event, events.Thrown) and event.throw.outcome in ("scored", "miss"):
            return ""  # its bank follows
        for tip in _earned(log):
            if now - self._given.get(tip, -inf) > EVENING:
                self._given[tip] = now
                return say(f"calls.tips.{tip}")
        return ""
