"""Runs of edits on the same few turns, open and past, against a plain model of the paper sheet."""

from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from scorekeeper import Illegal, Rules
from scorekeeper.game.log import Log
from scorekeeper.game.moves import (
    Adjust,
    Bank,
    Correct,
    HandOver,
    SetScore,
    SetTurn,
    Stray,
    ThrowDice,
    Undo,
)
from tests.helpers import ZERO, dice

PLAYERS = 3
# Throws that score, with their points. Any of the six dice may follow hot dice.
HOT = {"123456": 3000, "111555": 1500, "224466": 1000}
SIX = HOT | {"123466": 100, "523466": 50}
FIVE = {"11123": 1000, "52346": 50}
POINTS = SIX | FIVE
PLACES = st.integers(0, 3)  # counted back from the last turn, so that edits meet


@dataclass
class Row:
    """A turn as a pencil writes it."""

    throws: list = field(default_factory=list)  # each an id and faces
    over: bool = False
    score: int | None = None  # written over its points
    owner: int | None = None  # written beside it

    @property
    def fitting(self):
        """Five dice cannot open a turn."""
        return [] if self.throws and len(self.throws[0][1]) == 5 else self.throws

    @property
    def last(self):
        return self.throws[-1][1]

    @property
    def points(self):
        if self.score is not None:
            return self.score
        if not self.over or not self.fitting or self.last == ZERO:
            return 0
        return sum(POINTS[faces] for _, faces in self.throws)


@dataclass
class Sheet:
    rows: list = field(default_factory=list)
    extras: list = field(default_factory=lambda: [0] * PLAYERS)
    next_owner: int | None = None

    @property
    def open_row(self):
        return self.rows[-1] if self.rows and not self.rows[-1].over else None

    def begin(self):
        self.rows.append(Row(owner=self.next_owner))
        self.next_owner = None
        return self.rows[-1]

    def owners(self):
        """Of each row, and then of the turn to come."""
        found = [-1]
        for named in [*(row.owner for row in self.rows), self.next_owner]:
            found.append((found[-1] + 1) % PLAYERS if named is None else named)
        return found[1:]


class PencilAndPaper(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.log = Log.begin(list("ABC"), Rules(target=100_000))
        self.sheet, self.earlier = Sheet(), []

    def play(self, move):
        """Gives the move's id."""
        after = self.log.play(move)
        self.earlier.append((self.log, deepcopy(self.sheet)))
        self.log = after
        return len(after.moves)

    def row(self, back):
        """A row, its place, and the id that the game gives its turn."""
        place = max(len(self.sheet.rows) - 1 - back, 0)
        return self.sheet.rows[place], place, self.log.game.all_turns[place].id

    @rule(data=st.data())
    def throw(self, data):
        row = self.sheet.open_row
        if row and row.last in FIVE:
            return
        choices = FIVE if row and row.last not in HOT else [*SIX, ZERO]
        faces = data.draw(st.sampled_from(sorted(choices)))
        throw = self.play(ThrowDice(dice(faces)))
        row = row or self.sheet.begin()
        row.throws.append((throw, faces))
        row.over = faces == ZERO

    @precondition(lambda self: self.sheet.open_row)
    @rule()
    def bank(self):
        self.play(Bank())
        self.sheet.open_row.over = True

    @rule(points=st.sampled_from([0, 450, 7000]))
    def set_this_score(self, points):
        self.play(SetScore(points))
        row = self.sheet.open_row or self.sheet.begin()
        row.score, row.over = points, True

    @precondition(lambda self: self.sheet.rows)
    @rule(back=PLACES, points=st.sampled_from([0, 350, 5000]))
    def set_a_score(self, back, points):
        row, _, turn = self.row(back)
        self.play(SetScore(points, turn))
        row.score, row.over = points, True

    @rule(steps=st.integers(1, PLAYERS - 1))
    def give_this_turn(self, steps):
        row = self.sheet.open_row
        player = (self.sheet.owners()[-2 if row else -1] + steps) % PLAYERS
        self.play(SetTurn(player))
        if row:
            row.owner = player
        else:
            self.sheet.next_owner = player

    @precondition(lambda self: self.sheet.rows)
    @rule(back=PLACES, steps=st.integers(1, PLAYERS - 1))
    def give_a_turn(self, back, steps):
        row, place, turn = self.row(back)
        player = (self.sheet.owners()[place] + steps) % PLAYERS
        self.play(SetTurn(player, turn))
        row.owner = player

    @precondition(lambda self: self.sheet.rows)
    @rule(back=PLACES, cut=st.integers(1, 2))
    def hand_over(self, back, cut):
        row, place, _ = self.row(back)
        if cut >= len(row.fitting):
            return
        if row.throws[cut][1] in FIVE:
            with pytest.raises(Illegal):
                self.log.play(HandOver(row.throws[cut][0]))
            return
        self.play(HandOver(row.throws[cut][0]))
        self.sheet.rows.insert(place + 1, Row(row.throws[cut:], row.over))
        row.throws, row.over = row.throws[:cut], True

    @precondition(lambda self: self.sheet.rows)
    @rule(back=PLACES, data=st.data())
    def correct(self, back, data):
        """To faces after which the turn could have gone on as it did."""
        row, _, _ = self.row(back)
        if not row.fitting or row.throws[0][1] == ZERO:
            return
        throw, old = row.throws[0]
        faces = data.draw(st.sampled_from([each for each in SIX if (each in HOT) == (old in HOT)]))
        self.play(Correct(dice(faces), throw))
        row.throws[0] = throw, faces

    @precondition(lambda self: self.sheet.rows)
    @rule(back=PLACES)
    def strike_out_a_first_throw(self, back):
        """A row stays while it has another throw or a written score."""
        row, _, _ = self.row(back)
        stays = row.score is not None or len(row.throws) > 1
        if row.throws and row.over and stays:
            self.play(Stray(row.throws[0][0]))
            del row.throws[0]

    @precondition(lambda self: self.sheet.rows)
    @rule(back=PLACES)
    def strike_out_a_last_throw_under_a_written_score(self, back):
        row, _, _ = self.row(back)
        if row.throws and row.score is not None:
            self.play(Stray(row.throws[-1][0]))
            del row.throws[-1]

    @rule(player=st.integers(0, PLAYERS - 1), points=st.sampled_from([-300, 1000]))
    def adjust(self, player, points):
        self.play(Adjust(player, points))
        self.sheet.extras[player] += points

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.log = self.log.play(Undo())
        before, self.sheet = self.earlier.pop()
        assert (self.log.game, self.log.marks) == (before.game, before.marks)

    @invariant()
    def the_game_reads_as_the_sheet_does(self):
        game, sheet, owners = self.log.game, self.sheet, self.sheet.owners()
        rows = list(zip(owners, sheet.rows, strict=False))
        assert [
            (turn.player.id, [(each.id, each.dice) for each in turn.throws], turn.points)
            for turn in game.all_turns
        ] == [(owner, [(n, dice(f)) for n, f in row.fitting], row.points) for owner, row in rows]
        totals = list(sheet.extras)
        for owner, row in rows:
            totals[owner] += row.points
        assert [player.total for player in game.players] == totals
        assert game.current == owners[-2 if sheet.open_row else -1]

    @invariant()
    def a_throw_that_does_not_count_is_marked(self):
        left_out = [n for row in self.sheet.rows if not row.fitting for n, _ in row.throws]
        assert [mark.throw for mark in self.log.marks] == left_out

    @invariant()
    def it_opens_again_as_it_is(self):
        again = self.log.replay(self.log.moves)
        assert (again.game, again.marks, again.refused) == (self.log.game, self.log.marks, {})


TestPencilAndPaper = PencilAndPaper.TestCase
TestPencilAndPaper.settings = settings(max_examples=100, stateful_step_count=40)
