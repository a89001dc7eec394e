"""A game at one moment, and what follows from it. Nothing here changes anything."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import Literal, NamedTuple

from scorekeeper.game.names import Strength
from scorekeeper.rules.dice import Dice
from scorekeeper.rules.house import Rules
from scorekeeper.rules.keeps import Keep, Sets
from scorekeeper.rules.turn import (
    NoBank,
    Offer,
    Outcome,
    bank_floor,
    bank_step,
    banked_keep,
    room,
    why_no_bank,
)
from scorekeeper.wording import say

Ending = Literal["banked", "zero", "wipe", "win", "set", "left", "passed"]
RULINGS = 2  # rises when a ruling changes; a game replays under the one that it began with


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    total: int = 0
    opened: bool = False
    first_zeros: int = 0  # zeros in a row that count toward the penalty
    computer: Strength | None = None
    earlier: tuple[str, ...] = ()  # the people who had this seat, and its total, before


@dataclass(frozen=True)
class Throw:
    """A throw as it was scored. A "miss" is a try at the last die that leaves another."""

    id: int
    dice: Dice
    outcome: Outcome
    carried: int  # the turn's points before it
    bonus: int = 0
    kept: Keep | None = None
    keeps: tuple[Keep, ...] = ()  # all that it allowed, the best first
    floor: int = 0  # what the turn must reach to confirm an earlier keep
    sets: Sets = ()  # that its dice could be added to

    @property
    def held(self) -> int:
        """The turn's points without any keep of this throw."""
        return self.carried + self.bonus

    def banked(self, player: Player, rules: Rules) -> Keep:
        """The keep that a bank would take. The throw must have one."""
        return banked_keep(self.keeps, rules, self.held, player.total)

    def why_no_bank(self, player: Player, rules: Rules) -> NoBank | None:
        points = self.held + self.banked(player, rules).points
        best, total, opened = self.keeps[0], player.total, player.opened
        return why_no_bank(best, points, rules, total=total, opened=opened, floor=self.floor)


@dataclass(frozen=True)
class Turn:
    id: int
    player: Player  # as they stood when the turn began
    throws: tuple[Throw, ...] = ()
    stolen: int = 0  # the points of the offer that it opened with
    bonuses_before: int = 0
    ending: Ending | None = None
    points: int = 0
    penalty: int = 0
    third_zero: bool = False
    offer: Offer | None = None  # open to the player as it began, whether or not they took it
    played: frozenset[int] = field(default=frozenset(), compare=False)  # the game's, as it began
    rules: Rules = field(default=Rules(), compare=False, repr=False)  # that it is scored by

    @property
    def misses(self) -> int:
        """The tries already spent on the last die that is in play."""
        return next((n for n, t in enumerate(reversed(self.throws)) if t.outcome != "miss"), 0)

    @property
    def move_ids(self) -> tuple[int, ...]:
        """Those of its throws, or else that of the score that was set with no throw."""
        return tuple(throw.id for throw in self.throws) or (self.id,)

    def total_after(self, before: int) -> int:
        return min(before, 0) if self.ending == "wipe" else before + self.points - self.penalty


@dataclass(frozen=True)
class Adjustment:
    """Points that people have added to a total or taken off it, outside any turn."""

    id: int
    player: Player
    points: int
    place: int  # how many turns had ended by then

    def total_after(self, before: int) -> int:
        return before + self.points


class Line(NamedTuple):
    """One line of the score sheet."""

    entry: Turn | Adjustment
    change: int
    total: int  # its player's, after it


@dataclass(frozen=True)
class Game:
    rules: Rules
    players: tuple[Player, ...]
    current: int = 0
    turn: Turn | None = None  # None until the current player throws
    turns: tuple[Turn, ...] = ()
    played: frozenset[int] = frozenset()  # who has had their turn in this round
    offer: Offer | None = None
    bonuses: int = 0  # last dice won so far, by anyone
    winner: int | None = None
    departed: tuple[Player, ...] = ()
    rulings: int = RULINGS
    adjustments: tuple[Adjustment, ...] = ()
    # During a fold, by the turn's id: the points that people have set for it.
    set_scores: Mapping[int, int] = field(default_factory=dict, compare=False)

    @property
    def player(self) -> Player:
        return self.players[self.current]

    @property
    def everyone(self) -> tuple[Player, ...]:
        return self.players + self.departed

    @property
    def last_round(self) -> bool:
        return any(player.total >= self.rules.target for player in self.players)

    @property
    def computers_turn(self) -> str | None:
        """What people are told if they play while a computer has the dice."""
        waits = self.winner is None and self.player.computer
        return say("table.computers_turn", name=self.player.name) if waits else None

    @property
    def open_throw(self) -> Throw | None:
        return self.turn.throws[-1] if self.turn and self.turn.throws else None

    @property
    def latest_turn(self) -> Turn | None:
        """The turn in play, or else the one that has just ended."""
        return self.turn or (self.turns[-1] if self.turns else None)

    @property
    def last_throw(self) -> Throw | None:
        return self.open_throw or next(
            (t.throws[-1] for t in reversed(self.turns) if t.throws), None
        )

    @property
    def all_turns(self) -> tuple[Turn, ...]:
        return (*self.turns, self.turn) if self.turn else self.turns

    def turn_of(self, move_id: int) -> Turn | None:
        return next((turn for turn in self.all_turns if move_id in (turn.id, *turn.move_ids)), None)

    def _entries(self) -> list[Turn | Adjustment]:
        """An adjustment that is made in mid-turn comes before that turn."""
        entries: list[Turn | Adjustment] = list(self.all_turns)
        for adjustment in reversed(self.adjustments):
            entries.insert(adjustment.place, adjustment)
        return entries

    def lines(self) -> Iterator[Line]:
        """The score sheet: every turn and every adjustment."""
        totals: dict[int, int] = {}
        for entry in self._entries():
            before = totals.get(entry.player.id, 0)
            total = totals[entry.player.id] = entry.total_after(before)
            yield Line(entry, total - before, total)

    def running_totals(self) -> Iterator[tuple[Turn, int]]:
        """Every turn, with its player's total after it."""
        return ((entry, total) for entry, _, total in self.lines() if isinstance(entry, Turn))

    @property
    def keeps(self) -> tuple[Keep, ...]:
        return self.open_throw.keeps if self.open_throw else ()

    @property
    def turn_points(self) -> int:
        """What a bank would take now."""
        if not (throw := self.open_throw):
            return 0
        return throw.held + (throw.banked(self.player, self.rules).points if throw.keeps else 0)

    @property
    def next_sizes(self) -> frozenset[int]:
        """How many dice the next throw may have."""
        if self.winner is not None:
            return frozenset()
        if not (throw := self.open_throw):
            return frozenset({self.rules.dice, (self.offer or self.rules).dice})
        if throw.outcome == "miss":
            return frozenset({1})
        return frozenset(keep.next for keep in ([throw.kept] if throw.kept else self.keeps))

    @property
    def opening_needed(self) -> int:
        return 0 if self.player.opened else self.rules.opening_score

    @property
    def bank_floor(self) -> int:
        """The fewest points that this turn may bank."""
        to_confirm = self.open_throw.floor if self.open_throw else 0
        return max(to_confirm, bank_floor(self.rules, self.player.opened))

    @property
    def room(self) -> int | None:
        """The points that land the current player on an exact target."""
        return room(self.rules, self.player.total)

    @property
    def no_bank(self) -> NoBank | Literal["no_throw", "another_try"] | None:
        """Why a bank would be refused now. None when it is allowed."""
        if not (throw := self.open_throw):
            return "no_throw"
        if not throw.keeps:
            return "another_try"
        return throw.why_no_bank(self.player, self.rules)

    @property
    def can_bank(self) -> bool:
        return self.no_bank is None

    @property
    def leader(self) -> Player:
        """Who has the highest total; of equals, whoever got there first."""
        reached = {each.player.id: n for n, each in enumerate(self._entries()) if each.points}
        return max(self.players, key=lambda player: (player.total, -reached.get(player.id, 0)))

    @property
    def needs_to_win(self) -> int | None:
        """In the last round, the least bank that takes the lead. None for whoever has it."""
        if self.winner is not None or not self.last_round or self.leader is self.player:
            return None
        step = bank_step(self.rules)
        return ceil(max(self.lead_needed, self.bank_floor) / step) * step

    @property
    def lead_needed(self) -> int:
        """The points that the current player must bank to pass everyone; 0 or less if ahead."""
        others = [player.total for player in self.players if player is not self.player]
        return max(others, default=self.player.total - 1) - self.player.total + 1

    def name_of(self, player: Player) -> str:
        """Their name as it is spelt today, though somebody else may have their seat by now."""
        seat = next(each for each in self.everyone if each.id == player.id)
        return (*seat.earlier, seat.name)[len(player.earlier)]

    def seat_of(self, player_id: int) -> int | None:
        return next((n for n, player in enumerate(self.players) if player.id == player_id), None)
