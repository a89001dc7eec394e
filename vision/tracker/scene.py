"""What lies on the table: brings the placings up to date with each reading."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from statistics import median

from vision.reading import Array, Die, Reading
from vision.tracker.motion import Motion
from vision.tracker.placing import SETTLING, SURELY, Placing, realness
from vision.tracker.template import ALIKE, SAME, SLIDING, Template
from vision.tracker.watcher import Watcher

# In die widths.
IN_PLACE = 0.45  # by which a die may be nudged, and still be the same placing
UNMOVED = 0.12  # within which a thrown die hardly ever lands where another lay
APART = 0.85  # two dice cannot lie closer
# In seconds.
REMEMBERED = 8.0  # for which a die that has gone is still reported, as it may have been knocked
LONGEST_HIDDEN = 15.0  # after which a die is taken to have gone
# Chances.
CLEARLY = 0.95
LIKELY = 0.85

# A die with the place and face of the one before is this many times likelier to have been put.
NUDGED = 50
ENOUGH = 3  # dice that have been read clearly, before their width is taken as known


class Scene:
    def __init__(self) -> None:
        self.watcher, self._ids = Watcher(), count(1)
        self.clear()

    def clear(self) -> None:
        self.watcher.clear()
        self.placings: list[Placing] = []
        self.latest = deque[Die](maxlen=25)  # whole dice, for their width and the camera's slant
        self.unsteady = False  # a die was moving at the last reading

    @property
    def die_size(self) -> float | None:
        return median(die.size for die in self.latest) if len(self.latest) >= ENOUGH else None

    def stays(self, time: float) -> None:
        """The picture is as it was at the last reading, so its dice are still in sight."""
        for each in self.placings:
            if each.state == "lying":
                each.until = time

    def take(self, reading: Reading, motion: Motion) -> None:
        """`reading` is of the motion's latest frame."""
        time, frame = motion.now.time, motion.now.frame
        sizes = [die.size for die in reading.dice if not die.doubt]
        self.watcher.follow(motion, self.die_size or (median(sizes) if sizes else None))
        self.placings = [
            p for p in self.placings if p.state != "gone" or p.until > time - REMEMBERED
        ]
        present = [each for each in self.placings if each.state != "gone"]
        read = reading.dice + reading.suspects
        steady, self.unsteady = [], False
        for die in read:
            unread = (each for each in present if each.until < time)
            old = min(unread, key=lambda each: die.distance(each.die), default=None)
            if old and self._is_the_same(old, die, frame, time):
                old.read(die, frame, time)
            elif _is_steady(die, frame, motion.before.frame):
                steady.append(die)
                self._add(die, old, frame, time)
            else:
                self.unsteady |= die.confidence > 0.5
        for each in present:
            if each.until < time:
                self._look_for(each, read, steady, frame, time)

    def _look_for(
        self, placing: Placing, read: Sequence[Die], new: Sequence[Die], frame: Array, time: float
    ) -> None:
        """The reader has missed it. It may be hidden, gone or knocked away.

        Or it is in a shadow, where its pattern still shows. But so does that of bare cloth which
        was once taken for a die, so the watcher must see something there.
        """
        _, bare, struck = self.watcher.history(placing.die)
        if bare < LIKELY and all(die.distance(placing.die) > APART for die in read):
            likeness, x, y = placing.template.find(frame, placing.die.x, placing.die.y)
            if likeness > ALIKE:
                placing.die = replace(placing.die, x=x, y=y)
                placing.show(time)
                return
        replaced = any(die.distance(placing.die) < APART and not die.doubt for die in new)
        may_stay = placing.came["raised"] < 0.5 and time - placing.until < LONGEST_HIDDEN
        placing.state = "hidden" if may_stay and bare < SURELY and not replaced else "gone"
        placing.struck = max(placing.struck, struck)

    def _add(self, die: Die, nearest: Placing | None, frame: Array, time: float) -> None:
        """Unless it lies on a hand, or is no die."""
        again = nearest and nearest.die.face == die.face and die.distance(nearest.die) < IN_PLACE
        # The watcher may still have in mind the throw of a die that fingers now turn or half hide.
        near = (each for each in self.placings if die.distance(each.die) < IN_PLACE)
        again = again or any(each.is_just_thrown(time) and each.is_sure(time) for each in near)
        came, bare, _ = self.watcher.history(die, NUDGED if again else 1)
        if came["raised"] < SURELY and (realness(die) > LIKELY or 1 - bare > SURELY):
            self.placings.append(Placing(next(self._ids), die, came, frame, time))
            if die.doubt in (None, "cocked") and came["raised"] < 0.5:
                self.latest.append(die)

    def _is_the_same(self, old: Placing, die: Die, frame: Array, time: float) -> bool:
        """Does `old` still lie there? One that is settling may topple, and is then read anew."""
        gap, age = die.distance(old.die), time - old.since
        # Where a die is partly covered, the reader can only guess its centre.
        if gap > (APART if age < SETTLING or old.die.doubt == "covered" else IN_PLACE):
            return False
        same_face = bool(old.die.face == die.face or old.die.doubt or die.doubt)
        # The pattern of a 4 is much like a 5's, so clear readings of the faces outweigh it.
        may_match = same_face or not (old.is_sure(time) and die.confidence > CLEARLY)
        alike = may_match and old.template.find(frame, die.x, die.y)[0] > ALIKE
        in_sight, unmoved = old.state == "lying", gap < UNMOVED
        if old.came["raised"] > 0.5:
            return in_sight and alike
        if in_sight and age < SETTLING:
            if die.confidence > CLEARLY and not alike:
                old.forget()
            return True
        if not (same_face or (in_sight and alike)):
            return False
        # What did not look much like a die may have been the cloth, on which one has now landed.
        stayed = in_sight and (alike or old.real > 0.5)
        if old.is_just_thrown(time) or (unmoved and (stayed or alike)):
            return True
        came = self.watcher.history(die, NUDGED if stayed else 1).came
        return came["rolled"] + came["cup"] < 0.5


def _is_steady(die: Die, frame: Array, before: Array) -> bool:
    """One that is read clearly does not tumble, though it may slide as a tray is tipped."""
    likeness = Template(frame, die).find(before, die.x, die.y)[0]
    return likeness > (SLIDING if die.confidence > 0.98 else SAME)
