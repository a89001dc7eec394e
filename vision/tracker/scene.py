"""What lies on the table: brings the placings up to date with each reading."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from statistics import median

import numpy as np

from vision.reading import Array, Die, Reading
from vision.tracker.arrival import Arrivals
from vision.tracker.motion import Motion
from vision.tracker.placing import TOGETHER, Placing
from vision.tracker.review import Review
from vision.tracker.segmenter import Segmenter
from vision.tracker.template import ALIKE, SAME, Template

IN_PLACE = 0.45  # die widths by which a die may be nudged, and still be the same placing
OVERLAP = 0.75  # die widths; two dice cannot lie closer
SLIDES = 0.85  # die widths that one may go on, with the same face up, as it settles
SLIDING = 0.75  # the likeness of a die to itself a moment before, if it slides a little
SETTLING = 0.6  # seconds after it came, in which a die may yet topple onto another face
LONGEST_HIDDEN = 15.0  # seconds, after which a die is taken to have gone
BRIEFLY = 2.5  # seconds under a hand, in which a die can hardly have been taken and thrown
REMEMBERED = 8.0  # seconds for which a die that seems to have gone may prove to be there still
YET_TO_STOP = 0.008  # a knocked die is as likely to be still rolling as to lie four widths away
ENOUGH = 3  # dice that have been read clearly, before their width is taken as known


class Scene:
    def __init__(self) -> None:
        self.segmenter, self._arrivals, self._ids = Segmenter(), Arrivals(), count(1)
        self.clear()

    def clear(self) -> None:
        self.placings: list[Placing] = []
        self._widths = deque[float](maxlen=25)
        # At the last reading:
        self.unsteady = False  # a die was moving
        self.hands: Array = np.zeros(0, bool)  # in the thumbnail
        self.side: float | None = None  # of the arm that threw the dice that have just come

    @property
    def die_size(self) -> float | None:
        return median(self._widths) if len(self._widths) >= ENOUGH else None

    def take(self, reading: Reading, motion: Motion) -> None:
        """`reading` is of the motion's latest frame."""
        time, grey, before = motion.now.time, motion.now.grey, motion.before.grey
        self.placings = [
            p for p in self.placings if p.state != "gone" or p.until > time - REMEMBERED
        ]
        read = reading.dice + reading.suspects
        new = [die for die in read if not self._is_known(die, grey, time)]
        steady = [die for die in new if _is_steady(die, grey, before)]
        self.unsteady = any(die not in steady and die.confidence > 0.5 for die in new)
        present = [each for each in self.placings if each.state != "gone"]
        missing = [p for p in present if p.until < time and not self._shows(p, read, grey, time)]
        self.hands = np.zeros_like(motion.moving)
        if all(each.since < time - TOGETHER / 2 or each.thrown < 0.3 for each in present):
            self.side = None
        if not present and not steady:
            return
        size = self.die_size or median(die.size for die in [p.die for p in present] + steady)
        review = Review(motion, size, self.segmenter, self._arrivals)
        self.hands = review.hands(0)
        unseen = [p.die for p in missing if time - p.until < BRIEFLY]
        for die in steady:
            is_no_die = die in reading.suspects and review.hides(die)  # but a fingertip
            is_no_die |= die.confidence < 0.5 and review.was_there_before(die)
            if not is_no_die and not self._was_there(die, review, grey, time):
                self._add(die, review.came(die, unseen), grey, time)
        for each in (each for each in missing if each.until < time):
            replaced = any(die.distance(each.die) < OVERLAP for die in steady)
            replaced |= time - each.until > LONGEST_HIDDEN
            each.state = "hidden" if review.hides(each.die) and not replaced else "gone"
            each.went = time
        arrivals = [each for each in self.placings if each.since == time]
        if thrown := [each.die for each in arrivals if each.thrown > 0.3]:
            self.side = review.side(thrown) if self.side is None else self.side
            for each in self.placings:
                each.struck = max(each.struck, blow := review.struck(each, thrown))
                if blow:
                    _share_the_blow(each, arrivals)

    def _is_known(self, die: Die, grey: Array, time: float) -> bool:
        """Is it read again at a placing? One that has been out of sight must look as it did."""
        for each in self.placings:
            slides = die.face == each.die.face and time - each.since < SETTLING
            reach = SLIDES if slides else OVERLAP
            if each.until == time or each.state == "gone" or die.distance(each.die) > reach:
                continue
            alike = each.template.find(grey, die.x, die.y)[0] > ALIKE
            on_the_table = each.state == "lying" and each.came["raised"] < 0.5
            same_face = die.face == each.die.face or die.doubt or each.die.doubt
            if each.state == "hidden" and not (same_face and time - each.until < BRIEFLY):
                continue
            if on_the_table and time - each.since < SETTLING and not alike:
                if not die.doubt:
                    each.forget()
            elif not (alike or (on_the_table and same_face and die.distance(each.die) < IN_PLACE)):
                continue
            each.read(die, grey, time)
            return True
        return False

    def _shows(self, placing: Placing, read: Sequence[Die], grey: Array, time: float) -> bool:
        """The reader can miss a die in a shadow, which its pattern still shows."""
        die = placing.die
        likeness, x, y = placing.template.find(grey, die.x, die.y)
        if likeness > ALIKE and all(each.distance(die) > OVERLAP for each in read):
            placing.die = replace(die, x=x, y=y)
            placing.show(time)
        return placing.until == time

    def _was_there(self, die: Die, review: Review, grey: Array, time: float) -> bool:
        """Was it only in a shadow, or under a hand that the segmenter missed?"""
        for old in self.placings:
            there = die.face == old.die.face and die.distance(old.die) < IN_PLACE / 2
            if there and old.until < time:
                alike = old.template.find(grey, die.x, die.y)[0] > SAME
                all_along = review.came_at(die) <= old.until
                if all_along or (alike and review.came(die)["rolled"] < 0.9):
                    old.read(die, grey, time)
                    return True
        return False

    def _add(self, die: Die, came: dict[str, float], grey: Array, time: float) -> None:
        self.placings.append(new := Placing(next(self._ids), die, came, grey, time))
        if not die.doubt and new.came["raised"] < 0.5:
            self._widths.append(die.size)


def _is_steady(die: Die, grey: Array, before: Array) -> bool:
    """One that is read clearly does not tumble, though it may slide as a tray is tipped."""
    likeness = Template(grey, die).find(before, die.x, die.y)[0]
    return likeness > (SLIDING if die.confidence > 0.98 else SAME)


def _share_the_blow(old: Placing, new: list[Placing]) -> None:
    """Which of the new dice is the one that was knocked? Most do not fly far."""
    nearness = [(1 + each.die.distance(old.die)) ** -3 for each in new]
    blow = old.struck * old.unfound / (sum(nearness) + YET_TO_STOP)
    old.unfound *= YET_TO_STOP / (sum(nearness) + YET_TO_STOP)
    for each, near in zip(new, nearness, strict=True):
        each.came = each.came | {"knocked": min(each.came.get("knocked", 0) + blow * near, 1)}
