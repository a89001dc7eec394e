"""Dice as the tracker would report them, so that a test can say what happened at the table."""

from dataclasses import replace
from itertools import count

from scorekeeper import Rules
from scorekeeper.game.moves import Pick
from scorekeeper.referee.sighting import Came, Placing, Sighting, certainly
from scorekeeper.table.events import Commanded, StatusChanged
from scorekeeper.table.table import Table
from scorekeeper.view.doubts import marks_json, question_json
from tests.helpers import dice, totals

ROLLED = 0.999


def placing(number, face, how="rolled", chance=ROLLED, doubt=None, sure=0.25):
    """A new one. It came by `how` with that chance; if not, it was put there or else rolled."""
    other = "rolled" if how == "put" else "put"
    unsure = [sure if each else (1 - sure) / 5 for each in certainly(face)]
    came = Came(**{how: chance} | ({"rolled": 1} if how == "knocked" else {other: 1 - chance}))
    return Placing(number, tuple(unsure) if doubt else certainly(face), came, doubt=doubt)


class Tray:
    def __init__(self, players=("Ann", "Bob"), folder=None, **rules):
        self.time, self.lying, self._ids, self._folder = 100.0, [], count(1), folder
        self.events, self._lifted = [], []
        self._open()
        if players:
            self.table.start(players, Rules.from_json(rules))

    def _open(self):
        self.table = Table(self._folder, lambda: self.time)
        self.table.subscribe(self._note)
        self.table.camera(None)

    def _note(self, event):
        if not isinstance(event, Commanded | StatusChanged):
            self.events.append(event)

    def restart(self):
        self.table.close()
        self._open()

    def heard(self):
        """The names of the events since this was last asked."""
        names, self.events = [type(event).__name__ for event in self.events], []
        return names

    @property
    def game(self):
        return self.table.snapshot.game

    @property
    def log(self):
        return self.table.snapshot.saved.log

    @property
    def status(self):
        return self.table.snapshot.status

    @property
    def standing(self):
        """The totals, whose turn it is, and its points so far."""
        return totals(self.game), self.game.current, self.game.turn_points

    @property
    def question(self):
        return question_json(self.status.question)

    @property
    def asking(self):
        return self.question and self.question["kind"]

    @property
    def marks(self):
        return [mark.verdict.doubt.kind if mark.verdict else "left out" for mark in self.log.marks]

    def rest(self, new=(), after=2, knocked=(), **facts):
        self.time += after
        gone = [
            replace(die, state="gone", struck=0.95) for die in self._lifted if die.id in knocked
        ]
        self.table.see("waiting", Sighting(self.time, (*self.lying, *new, *gone), **facts))
        self.lying = [replace(die, came=None) for die in (*self.lying, *new)]
        self._lifted = []

    def new(self, faces, how="rolled", chance=ROLLED):
        return [placing(next(self._ids), face, how, chance) for face in dice(faces)]

    def throw(self, faces, how="rolled", chance=ROLLED, doubt=None, sure=0.25, waits=True, **facts):
        """A doubt is about the last die. With `waits`, people wait until the box has spoken."""
        new = self.new(faces, how, chance)
        new[-1] = placing(new[-1].id, new[-1].face, how, chance, doubt, sure)
        if facts.get("knocked"):  # and nothing shows which die it is now
            new = [replace(each, came=Came(rolled=1, knocked=0.2)) for each in new]
        self.rest(new, **facts)
        if waits and self.table._live.state.memory and self.table._live.state.memory.put_off:
            self.rest(after=4, idle=8, cover=facts.get("cover", 0))

    def move(self, faces, showing=None):
        """Push dice elsewhere, or turn them."""
        self.lift(faces)
        self.throw(showing or faces, "put")

    def lift(self, faces=None):
        """It is reported with whatever comes next. Gives the ids of the dice."""
        ids = []
        for face in dice(faces) if faces else [die.face for die in self.lying]:
            self.lying.remove(die := [die for die in self.lying if die.face == face][-1])
            self._lifted.append(die)
            ids.append(die.id)
        return tuple(ids)

    def take(self, faces=None):
        self.lift(faces)
        self.rest()

    def turn(self, *throws, **facts):
        """Each throw onto an empty tray."""
        for faces in throws:
            self.take()
            self.throw(faces, **facts)

    def press(self, after=1.5, moving=False):
        self.time += after
        self.table.see("rolling" if moving else "waiting")
        self.table.press()

    def answer(self, label):
        self.table.answer(self.question["id"], _index(self.question, label))

    def pick(self, label, mark=-1):
        mark = marks_json(self.log)[mark]
        self.table.play(Pick(mark["throw"], _index(mark, label)))

    def tap(self, *made):
        for move in made:
            self.table.play(move)


def _index(doubt, label):
    return [each["label"] for each in doubt["answers"]].index(label)
