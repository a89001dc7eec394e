"""Joins vision to the referee: frames go in, and rests come out as sightings."""

from collections.abc import Callable
from dataclasses import replace

from scorekeeper.referee.sighting import Came, Placing, Sighting
from scorekeeper.table.table import Table
from vision.area import PlayArea
from vision.media import overlay, photo
from vision.reading import Array, Die
from vision.tracker.placing import Rest, as_reading
from vision.tracker.tracker import Tracker

DIGITS = 4  # of a chance, so that a recording stays small
AT_THE_EDGE = 0.8  # die widths from a face's centre to the picture's edge
ON_THE_RIM = 0.35  # and to the play area's. A die that lies inside a tray is 0.5 from its wall.


def _where(die: Die, frame: Array) -> str:
    row = ("top", "", "bottom")[min(2, max(0, int(die.y * 3 / frame.shape[0])))]
    column = ("left", "", "right")[min(2, max(0, int(die.x * 3 / frame.shape[1])))]
    return f"{row} {column}".strip().replace(" ", "_") or "middle"


def sighting(rest: Rest) -> Sighting:
    placings = []
    for each in rest.placings:
        die, came = each.die, {way: round(chance, DIGITS) for way, chance in each.came.items()}
        placing = Placing(
            each.id,
            tuple(round(chance, DIGITS) for chance in die.chances),
            Came(**came) if each in rest.new else None,
            each.state,
            round(each.struck, DIGITS),
            round(each.real, DIGITS),
            die.doubt,
            _where(die, rest.frame),
            PlayArea().has_at_edge(die, rest.frame, AT_THE_EDGE)
            or rest.area.has_at_edge(die, rest.frame, ON_THE_RIM),
        )
        if each.state != "gone" or each.struck > 0.01:
            placings.append(placing)
    lost = round(rest.lost, DIGITS)
    return Sighting(rest.time, tuple(placings), rest.side, rest.cover, rest.moving, rest.idle, lost)


class Eye:
    """One thread feeds it frames. With `pictures`, the latest throw's marked photo goes along."""

    def __init__(self, table: Table, tracker: Tracker, pictures: bool = True) -> None:
        self.tracker, self._table, self._pictures = tracker, table, pictures
        self.on_rest: Callable[[Rest], None] = lambda rest: None
        self._picture: bytes | None = None

    def look(self, frame: Array, time: float) -> None:
        rest = self.tracker.update(frame, time)
        if rest and rest.new and self._pictures:
            marked = rest.last_group if rest.new[-1] in rest.last_group else rest.new
            self._picture = photo.encode(overlay.draw(frame, as_reading(marked)), 640)
        seen = replace(sighting(rest), picture=self._picture) if rest else None
        self._table.see(self.tracker.phase, seen)
        if rest and rest.new:
            self.on_rest(rest)
