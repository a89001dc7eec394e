"""Watches the frames, reads the dice whenever the picture has changed and is still, and reports."""

import math
from copy import copy
from dataclasses import replace
from typing import Literal

import numpy as np

from vision.area import PlayArea
from vision.reader.search import Reader
from vision.reading import Array
from vision.tracker.motion import Motion
from vision.tracker.placing import Rest
from vision.tracker.scene import Scene

BLACK = 20  # of 255, for the brightest spot of a frame
CALM = 0.04  # of the most that has moved since the last reading
# The rest are in seconds.
PACE = 0.12  # between the frames that are used; a die rolls for 0.25 or more
QUICK_PACE = 0.05  # the same, while dice roll and just after
SOONEST = 0.2  # between two readings
SECOND_LOOK = 0.4  # after a reading that left something open
CLEARS = 2.0  # in which an unclear die is read again, as a lens may yet find its focus
LATEST = 0.7  # between two readings, in a picture that never stands still
LEFT_ALONE = (4.0, 8.0)  # after which a table where nothing has changed is reported again
RESTING = 2.0  # a hand that has lain in one place for this long before a throw hides none of it

Phase = Literal["waiting", "rolling", "reading"]


class Tracker:
    """Feed it every frame with its time in seconds."""

    def __init__(self, reader: Reader | None = None, area: PlayArea | None = None) -> None:
        self._reader, self.scene = reader or Reader(), Scene()
        self.area = area or PlayArea()
        self.restart()

    def restart(self) -> None:
        """After a gap in the frames: whatever lies in the next one is no throw."""
        self._view: tuple[tuple[int, ...], PlayArea] | None = None
        self.phase: Phase = "waiting"
        self.busy = False  # something moves, or has moved and is yet to be read

    def _begin(self, frame: Array, time: float) -> Rest | None:
        self._view, self._motion = (frame.shape, self.area), Motion(frame, time)
        self.scene.clear()
        self._stirred_at = self._rolled_at = self._thrown_at = -math.inf
        self._reported: object = None
        self._most_moved, self._look_again_at = 0, math.inf
        self._began, self._changed_at, self._repeat_at = time, time, math.inf
        rows, columns = self._motion.moving.shape
        self._inside = self.area.depth(*np.ogrid[0 : 1 : rows * 1j, 0 : 1 : columns * 1j][::-1]) > 0
        self._covered_since = np.full((rows, columns), math.inf)  # each spot, by a hand
        return self._read(frame)

    def update(self, frame: Array, time: float) -> Rest | None:
        if frame[::16, ::16].max() < BLACK:  # as a camera starts
            return None
        if self._view != (frame.shape, self.area):
            return self._begin(frame, time)
        in_flight = time - max(self._rolled_at, self._thrown_at) < SECOND_LOOK
        if time - self._motion.now.time < (QUICK_PACE if in_flight else PACE):
            return None
        self._motion.add(frame, time)
        self.scene.watcher.follow(self._motion)
        if self._is_time_to_read(time):
            return self._read(frame)
        if not self.busy:
            self.scene.stays(time)
        return None

    def _is_time_to_read(self, time: float) -> bool:
        motion, waited = self._motion, time - self._last_read.time
        self._most_moved = max(self._most_moved, moved := int(np.count_nonzero(motion.moving)))
        if not moved:
            changed = self.busy and (self.scene.unsteady or motion.has_changed(self._last_read))
            self.busy = changed or self.phase != "waiting"
            return self.busy or time >= min(self._look_again_at, self._repeat_at)
        rolling, arrived = motion.patches(self._last_read)
        if not self.busy:
            self.busy, self._stirred_at = True, time
        if rolling:
            self.phase, self._rolled_at = "rolling", time
        elif self.phase == "rolling":
            self.phase = "reading"
        if moved < CALM * self._most_moved:  # dice on a tray that is held never quite stop
            return True
        landed = arrived and waited >= SOONEST and self.scene.watcher.sees_a_throw
        is_due = landed or time >= self._look_again_at
        return (is_due and not rolling) or min(waited, time - self._stirred_at) > LATEST

    def _read(self, frame: Array) -> Rest | None:
        motion, scene = self._motion, self.scene
        self._last_read, time = motion.now, motion.now.time
        self._most_moved, size = 0, scene.die_size
        scene.take(self.area.within(self._reader.read(frame, size, scene.latest), frame), motion)
        if scene.die_size and not size:
            self._reader.free_memory()
        thrown = [each.thrown > 0.5 for each in scene.placings if each.since == time]
        if thrown:  # dice that were put down end the last throw, as a hand is at work
            self._thrown_at = time if any(thrown) else -math.inf
        side = scene.watcher.side if any(thrown) else None
        on_its_way = scene.unsteady and time - self._rolled_at < SECOND_LOOK
        cover = 1.0 if on_its_way else self._cover(scene.watcher.hands(self._inside.shape), time)
        self.busy, self.phase = bool(motion.moving.any()), "reading" if on_its_way else "waiting"
        doubtful = (each for each in scene.placings if each.state == "lying" and each.die.doubt)
        doubted = time - max((each.since for each in doubtful), default=-math.inf)
        is_open = scene.unsteady or any(thrown) or doubted < CLEARS
        self._look_again_at = time + SECOND_LOOK if is_open else math.inf
        moving = on_its_way or doubted < SECOND_LOOK or (self.busy and cover > 0)
        placings, lost = tuple(map(copy, scene.placings)), scene.watcher.lost
        rest = Rest(time, frame, self.area, placings, side, cover, lost, moving, self._began)
        return self._if_news(rest)

    def _cover(self, hands: Array, time: float) -> float:
        self._covered_since = np.where(hands, np.minimum(self._covered_since, time), math.inf)
        hiding = hands & (self._covered_since > self._thrown_at - RESTING)
        return round(float(hiding[self._inside].mean()), 2)

    def _if_news(self, rest: Rest) -> Rest | None:
        present = (each for each in rest.placings if each.state != "gone")
        dice = [(each.id, each.state, each.die.face, each.die.doubt) for each in present]
        gist = dice, rest.moving, round(math.sqrt(rest.cover), 1)
        if gist != self._reported:
            self._reported, self._changed_at = gist, rest.time
        elif rest.time < self._repeat_at:
            return None
        idle = rest.time - self._changed_at
        self._repeat_at = self._changed_at + min(
            (t for t in LEFT_ALONE if t > idle + 0.01), default=math.inf
        )
        return replace(rest, idle=round(idle, 1))
