"""Watches frames, and reports the dice each time that they have come to rest."""

from collections import Counter, deque
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

import cv2

from vision import motion
from vision.area import PlayArea
from vision.episode import Episode
from vision.identity import SAME_PLACE, Identities, Tracked
from vision.motion import FOREIGN, MOVED, View, difference, over
from vision.reader import Reader
from vision.reading import Array, Die, Reading

STILL = 0.12  # seconds without motion before the first look
BETWEEN_LOOKS = 0.06  # seconds
LOOKS = 3  # full readings of a rest that the first two looks leave in doubt
MEMORY = 90  # thumbnails; a run of still frames takes one place, however long a hand waits
OBSCURED = 8.0  # seconds that something lies still over the table before it is reported
FULL_SET = 6  # with this many dice in view, a hand is hiding none
SPECK = 3  # thumbnail pixels that may change without anything having moved

Phase = Literal["waiting", "rolling", "reading"]


@dataclass(frozen=True)
class Rest:
    """The table, still and clear of hands."""

    time: float
    frame: Array
    dice: tuple[Tracked, ...]
    left: tuple[Tracked, ...] = ()
    began: float | None = None  # when the dice that rolled left the hand
    knocked: frozenset[int] = frozenset()  # dice that left, though still there as others rolled
    taken: frozenset[int] = frozenset()  # dice that left, and were seen gone before others rolled
    obscured: bool = False  # something has lain over the table for a long while

    @property
    def arrivals(self) -> Reading:
        return Reading(tuple(each.die for each in self.dice if each.arrived))


def _vote(readings: list[Reading]) -> Reading:
    """One reading from several: a die must be in most, and any dispute becomes a doubt."""
    groups: list[list[tuple[Die, bool]]] = []
    for reading in readings:
        for die in reading.dice + reading.suspects:
            group = next((g for g in groups if g[0][0].distance(die) < 2 * SAME_PLACE), None)
            if group is None:
                groups.append(group := [])
            group.append((die, die in reading.dice))
    dice, suspects = [], []
    for group in groups:
        best = max((die for die, _ in group), key=lambda die: die.confidence)
        doubts = [die.doubt or (None if die.face == best.face else "unclear") for die, _ in group]
        doubt = Counter(doubts).most_common(1)[0][0]
        if any(die.face != best.face and not die.doubt for die, _ in group):
            doubt = doubt or "unclear"
        if 2 * sum(real for _, real in group) > len(readings):
            dice.append(replace(best, doubt=doubt))
        else:
            suspects.append(replace(best, doubt="unclear"))
    return Reading(tuple(dice), tuple(suspects))


class Tracker:
    """Feed it every frame with its time in seconds. The reader runs only when motion has ended."""

    def __init__(self, reader: Reader | None = None, area: PlayArea | None = None) -> None:
        self._reader = reader or Reader()
        self._identities = Identities()
        self.area = area or PlayArea()
        self.phase: Phase = "waiting"
        self._view: View | None = None

    def restart(self) -> None:
        """After a gap in the frames: whatever lies in the next one is no throw."""
        self._view, self.phase = None, "waiting"

    def _begin(self, frame: Array, time: float) -> View:
        view = self._view = View(frame, self.area)
        self._identities.forget()
        self._anchor = self._plate = view.thumbnail(frame)
        self._rest_frame = frame
        self._history: deque[tuple[float, Array]] = deque(maxlen=MEMORY)
        self._noise = 0.0
        self._width = min(view.width, view.height) / 12  # of a die, in the thumbnail
        self._surveyed = self._fringe_moved = False
        self._stir(time)
        return view

    def _stir(self, time: float) -> None:
        self.phase, self._moved_at, self._looked_at = "rolling", time, time
        self._readings: list[Reading] = []
        self._blocked = False

    def update(self, frame: Array, time: float) -> Rest | None:
        view = self._view
        if not view or view.frame_shape != frame.shape or view.area != self.area:
            view = self._begin(frame, time)
        small = view.thumbnail(frame)
        was_still = len(self._history) > 1 and self._history[-1][1] is not self._anchor
        self._sense(view, small, time)
        if was_still and small is not self._anchor:
            self._history.pop()
        self._history.append((time, small))
        waited = time - self._moved_at
        if self.phase == "waiting" or waited < (OBSCURED if self._blocked else STILL):
            return None
        if self._readings and time - self._looked_at < BETWEEN_LOOKS:
            return None
        self.phase, self._looked_at = "reading", time
        return self._look(view, frame, small, time)

    def _sense(self, view: View, small: Array, time: float) -> None:
        """Compare with the last frame that moved, so that slow creep adds up."""
        change = difference(small, self._anchor)
        level = cv2.mean(change)[0]
        self._noise = min(level, self._noise + 0.05)  # follows a grainy camera, but not a hand
        threshold = max(MOVED, 4 * self._noise)
        moved = over(change, threshold) & view.inside
        if cv2.countNonZero(moved) > SPECK:
            moved &= motion.solid(change, self._anchor, threshold)
        if cv2.countNonZero(moved) <= SPECK:
            if self._fringe_moved and (self.phase == "waiting" or self._blocked):
                self._stir(time)
            self._fringe_moved = False
            return
        self._anchor = small
        known = view.discs((each.die for each in self._identities.dice), 0.4)
        if cv2.countNonZero(moved & (view.deep | known)) <= SPECK:
            foreign = over(difference(small, self._plate), FOREIGN) | over(change, MOVED / 2)
            hand = motion.morph(motion.reaching_in(foreign), cv2.MORPH_DILATE, 5)
            if cv2.countNonZero(moved & (1 - hand)) <= SPECK:
                self._fringe_moved = True
                return
        self._stir(time)

    def _look(self, view: View, frame: Array, small: Array, time: float) -> Rest | None:
        known = [each.die for each in self._identities.dice]
        changed = over(difference(small, self._plate), MOVED) & view.inside
        if self._surveyed and cv2.countNonZero(changed) <= SPECK:
            self.phase = "waiting"
            stayed = (replace(each, change="stayed") for each in self._identities.dice)
            return Rest(time, frame, tuple(stayed))

        if len(self._readings) == 1 and self._confirms(frame):
            reading = self._readings[0]
        else:
            reading = view.within(self._reader.read(frame))
            self._readings.append(reading)
            if len(self._readings) >= LOOKS:
                reading = _vote(self._readings[-LOOKS:])
            elif len(self._readings) > 1 or self._news(reading):
                return None
        if clear := [die.size for die in reading.dice if not die.doubt]:
            self._width = median(clear) * view.scale

        hands, loose = view.newcomers(small, self._plate, [*known, *reading.dice], self._width)
        blocked = self._hides_dice(view, hands, reading)
        if blocked and time - self._moved_at < OBSCURED:
            self.phase, self._blocked, self._readings = "rolling", True, []
            return None
        episode = Episode(view, list(self._history), self._plate, self._width)
        dice = self._believable(view, reading, loose, hands, episode)
        if self._still_settling(view, dice, small, time):
            self._stir(time)
            return None
        rest = self._report(frame, time, dice, episode, blocked)
        plate = small.copy()
        if hands.any() and not blocked:  # a hand at the edge must not become part of the table
            at_edge = motion.morph(hands, cv2.MORPH_DILATE, 5) > (view.deep | view.discs(dice, 0.7))
            plate[at_edge] = motion.relit(self._plate, small)[at_edge]
        self._plate, self._rest_frame, self._surveyed = plate, frame, True
        self.phase, self._blocked = "waiting", False
        self._history = deque([(time, small)], MEMORY)
        return rest

    def _news(self, reading: Reading) -> list[Die]:
        known = [each.die for each in self._identities.dice]
        return [
            die
            for die in reading.dice + reading.suspects
            if not any(die.face == old.face and die.distance(old) < SAME_PLACE for old in known)
        ]

    def _confirms(self, frame: Array) -> bool:
        news = self._news(self._readings[0])
        if any(die.doubt for die in news):
            return False
        again = self._reader.read_again(frame, news)
        return all(new and new.face == die.face for die, new in zip(news, again, strict=True))

    def _hides_dice(self, view: View, hands: Array, reading: Reading) -> bool:
        if not hands.any() or sum(not die.doubt for die in reading.dice) >= FULL_SET:
            return False
        known = [each.die for each in self._identities.dice]
        missing = [old for old in known if all(old.distance(d) > SAME_PLACE for d in reading.dice)]
        at_stake = missing + [die for die in reading.dice if die.doubt]
        deep = bool((hands & view.deep).any())
        return deep or any(view.surrounds(hands, die) > 0.15 for die in at_stake)

    def _believable(
        self, view: View, reading: Reading, loose: list[Die], hands: Array, episode: Episode
    ) -> list[Die]:
        """Leave out dice held in a hand, and add what rolled in but could not be read."""
        dice = [d for d in reading.dice if view.surrounds(hands, d) < 0.4 or episode.rolled(d)]
        for die in (*reading.suspects, *filter(view.holds, loose)):
            apart = all(die.distance(other) > 0.9 for other in dice)
            if len(dice) < FULL_SET and apart and episode.rolled(die):
                dice.append(replace(die, doubt=die.doubt or "unclear"))
        return dice

    def _still_settling(self, view: View, dice: list[Die], small: Array, time: float) -> bool:
        """A die at the very edge moves unnoticed, since it is taken for part of a hand."""
        older = (frame for seen, frame in reversed(self._history) if seen <= time - STILL)
        earlier = next(older, small)
        moved = motion.solid(difference(small, earlier), small, max(FOREIGN, 4 * self._noise))
        return int((moved & view.discs(dice, 0.5)).sum()) > SPECK

    def _report(
        self,
        frame: Array,
        time: float,
        dice: list[Die],
        episode: Episode,
        obscured: bool,
    ) -> Rest:
        left = self._identities.update(dice, self._rest_frame, frame, episode)
        rest = Rest(time, frame, tuple(self._identities.dice), tuple(left), obscured=obscured)
        if any(each.change == "rolled" for each in rest.dice):
            fates = {each.id: episode.was_knocked(each.die) for each in left}
            rest = replace(
                rest,
                began=episode.began,
                knocked=frozenset(die for die, knocked in fates.items() if knocked),
                taken=frozenset(die for die, knocked in fates.items() if knocked is False),
            )
        return rest
