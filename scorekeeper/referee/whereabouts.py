"""Where each of the game's dice is, to one hypothesis. Here alone placings are matched to dice."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log
from typing import NamedTuple

from scorekeeper.game.state import Game
from scorekeeper.referee import costs
from scorekeeper.referee.sighting import Came, Placing, Sighting
from scorekeeper.rules.dice import FACES, Dice

NOWHERE, UNKNOWN = -1, 0  # the placing of a die that has not been seen, and its face
THERE_ALL_ALONG = Came(put=1)


class Die(NamedTuple):
    """It is lying, hidden or away, as the latest sighting has its placing."""

    placing: int = NOWHERE
    face: int = UNKNOWN  # as it was thrown, whatever it shows now
    kept: bool = True  # before the last throw; otherwise it is of that throw
    moved: bool = True  # since the last throw, so that it may have been taken for another
    turned: int = UNKNOWN  # the face that it last clearly showed, after it was put or knocked

    @property
    def shows(self) -> int:
        return self.turned or self.face

    def as_keeper(self, face: int) -> "Die":
        return Die(self.placing, face, kept=True, moved=False, turned=self.shows)


class Aside(NamedTuple):
    """The dice that stay out of a throw, and what it costs that they do."""

    cost: float
    why: str | None  # what is odd about them
    keep: Dice | None  # from the throw before, if any of it is in sight
    dice: tuple[Die, ...]


def scoring(game: Game) -> set[int]:
    """The faces of the open throw that are part of some keep."""
    return {face for keep in game.keeps for face in keep.dice}


@dataclass(frozen=True)
class Whereabouts:
    dice: tuple[Die, ...]  # as many as the rules have
    ignored: frozenset[int] = frozenset()  # placings that are no die on the table, or a spare one
    # Until the last die of a handful is set down on a bare table: the cost of each face so far.
    handful_costs: tuple[float, ...] = ()
    waived: float = 0  # the cost of changed faces that was let off, as dice seemed to be passed on

    @classmethod
    def unknown(cls, game: Game) -> "Whereabouts":
        return cls((Die(),) * game.rules.dice)

    @cached_property
    def known(self) -> frozenset[int]:
        return self.ignored | {die.placing for die in self.dice}

    def following(self, game: Game, throw_id: int | None) -> "Whereabouts":
        """After people have changed the game. `throw_id` is that of the throw that lies here."""
        throw = game.last_throw
        faces = sorted(die.face for die in self.dice if not die.kept)
        if throw and throw.id == throw_id and faces == sorted(throw.dice):
            return self
        dice = [Die(die.placing) for die in self.dice] + [Die()] * game.rules.dice
        return Whereabouts(tuple(dice[: game.rules.dice]), self.ignored)

    def may_drop_one(self, game: Game, sighting: Sighting) -> bool:
        """Is a keeper in the hand, or all the dice of the last throw that cannot be kept?"""
        last = [
            (d.face in scoring(game), d.placing in sighting.lying) for d in self.dice if not d.kept
        ]
        return (True, False) in last or (False, True) not in last

    def placed(
        self,
        placings: Sequence[Placing],
        game: Game,
        sighting: Sighting,
        whys: Collection[str],
        thrown: int = 0,
    ) -> tuple["Whereabouts", float, str]:
        """With placings that are no throw, each explained in its likeliest way; and the boldest.

        A doubtful placing cannot be one of the dice that are needed for those `thrown` beside it.
        """
        if not placings:
            return self, 0, "no_throw"
        dice, ignored, keepable = list(self.dice), set(self.ignored), scoring(game)
        away = [n for n, die in enumerate(dice) if die.placing not in sighting.lying]
        away.sort(key=lambda n: (dice[n].placing in sighting.hidden, dice[n].face not in keepable))
        was_bare, left, chosen = len(away) == len(dice), list(placings), list[_Way]()
        while left:  # first those that show the face of a die that is still away
            faces = {dice[n].shows for n in away}
            left.remove(placing := min(left, key=lambda p: (-round(p.real), p.face not in faces)))
            free = [dice[n] for n in away] if len(away) > thrown or not placing.doubt else []
            options = (way for way in _ways(placing, free, game, sighting) if way.why in whys)
            chosen.append(best := min(options, key=lambda way: way.witness + way.cost + way.face))
            if best.die is None:
                ignored.add(placing.id)
            else:
                n = away.pop(best.die)
                turned = dice[n].turned if placing.doubt else placing.face
                dice[n] = dice[n]._replace(placing=placing.id, moved=True, turned=turned)
        turnings, used = [way.face for way in chosen], {way.why for way in chosen}
        earlier = () if was_bare else self.handful_costs
        handful = (*earlier, *turnings)
        waived = _waived(handful, game) - _waived(earlier, game)
        cost = costs.together([way.witness for way in chosen]) + sum(way.cost for way in chosen)
        cost += sum(turnings) - waived + (costs.PUT if "tidied" in used and not earlier else 0)
        handful = handful if (was_bare or earlier) and len(handful) < len(dice) else ()
        after = Whereabouts(tuple(sorted(dice)), frozenset(ignored), handful, self.waived + waived)
        return after, cost, min(used)

    def aside(self, game: Game, size: int, sighting: Sighting) -> Aside:
        """If the next throw has `size` dice, the others are keepers."""
        keeps = [keep for keep in game.keeps if keep.next == size < game.rules.dice]
        room = len(self.dice) - size
        kept = [keep.dice for keep in keeps] or [()]
        best = min((self._keeping(k, room, game, sighting) for k in kept), key=lambda k: k.cost)
        if not keeps or keeps[0] is game.keeps[0]:
            return best
        hot = game.rules.dice in game.next_sizes
        return best._replace(cost=best.cost + (costs.NO_HOT_DICE if hot else costs.SMALLER_KEEP))

    def _keeping(self, keep: Dice, room: int, game: Game, sighting: Sighting) -> Aside:
        """Each die in sight must be one of this keep, or one that was kept before."""
        now = list(keep)
        earlier = [die.face for die in self.dice if die.kept or not keep]
        earlier = (earlier + [UNKNOWN] * room)[: room - len(now)] if keep else [UNKNOWN] * room
        lying = [die for die in self.dice if die.placing in sighting.lying]
        away = [die for die in self.dice if die.placing not in sighting.lying]
        cost, spare, why, beside, odd = 0.0, 0.0, None, [], []
        for die in sorted(lying, key=lambda each: (each.moved, each.face == UNKNOWN)):
            own, other = (earlier, now) if die.kept and die.face else (now, earlier)
            shown = sighting.lying[die.placing].face
            places = [(own, die.face), (other, die.face), (own, shown), (other, shown)]
            places = places if die.moved else places[:1]
            places += [(earlier, UNKNOWN)] * (die.kept or die.moved or not keep)
            if found := next(((pool, face) for pool, face in places if face in pool), None):
                found[0].remove(found[1])
                cost += costs.MIXED_UP * (die.face not in (found[1], UNKNOWN) and found[1] == shown)
                beside.append(die.as_keeper(found[1]))
            else:
                odd.append(die)
        for die in odd:
            if die.moved and (pool := now or earlier):
                cost += costs.TURNED + costs.MIXED_UP
                beside.append(die.as_keeper(pool.pop()))
            elif die.face == UNKNOWN or sighting.lying[die.placing].real < 0.5:
                spare = costs.SPARE
            else:
                cost, why = cost + costs.LEFTOVER, "leftover"
        in_sight = len(now) < len(keep)
        lifted = 0
        away.sort(key=lambda die: not _out_of_sight(die, sighting))
        for face, kept in [(face, False) for face in now] + [(face, True) for face in earlier]:
            die = next((d for d in away if (d.face, d.kept) == (face, kept)), Die(face=face))
            away = [each for each in away if each is not die]
            excused = _out_of_sight(die, sighting)
            lifted += not kept and not excused
            beside.append(die.as_keeper(face)._replace(placing=die.placing if excused else NOWHERE))
        if in_sight and lifted:
            cost, why = cost + costs.SOME_LIFTED, why or "some_lifted"
        # The dice that are still away are those that were thrown.
        if any(die.moved and die.face in keep for die in away):
            cost += costs.MIND_CHANGED
        keepers = (die for die in away if room and die.face in scoring(game))
        blow = max((sighting.struck.get(die.placing, 0) for die in keepers), default=0)
        cost += spare + costs.of(1 - min(blow, 0.95))
        return Aside(cost, why, keep if in_sight else None, tuple(beside))

    def after(self, aside: Aside, thrown: Iterable[Die], sighting: Sighting) -> "Whereabouts":
        dice = tuple(sorted((*aside.dice, *thrown)))
        spare = (self.known & sighting.lying.keys()) - {die.placing for die in dice}
        return Whereabouts(dice, frozenset(spare | (self.ignored & sighting.hidden)))


def _waived(face_costs: Sequence[float], game: Game) -> float:
    """The part of these costs that is let off, since dice that are passed on may show any face."""
    if game.turn and len(face_costs) < game.rules.dice - 1:
        return 0
    return max(sum(face_costs) - costs.SHAKEN - (costs.UNPRESSED if game.turn else 0), 0)


def _out_of_sight(die: Die, sighting: Sighting) -> bool:
    """Through no doing of the player's."""
    return die.placing in sighting.hidden or sighting.was_struck(die.placing)


class _Way(NamedTuple):
    why: str
    witness: float  # the cost of what the camera says of how it came
    cost: float
    face: float = 0  # the cost of its face, against that of a thrown die's
    die: int | None = None  # which of the dice that are away it is


def _ways(placing: Placing, away: Sequence[Die], game: Game, sighting: Sighting) -> Iterator[_Way]:
    """All that a placing may be, if it was not thrown."""
    came, real = placing.came or THERE_ALL_ALONG, costs.of(placing.real)
    phantom = costs.PHANTOM + costs.of(1 - came.thrown, costs.ROLLED_IN)
    yield _Way("phantom", 0, costs.of(1 - placing.real, costs.BEAM) + phantom)
    yield _Way("raised", costs.of(came.raised, costs.BEAM), 0 if away else costs.EXTRA)
    if not away:
        yield _Way("tidied", costs.of(came.put), costs.EXTRA)
        return
    likes = [placing.chances[die.shows - 1] * len(FACES) if die.shows else 1 for die in away]
    turning = exp(-costs.TURNED)
    face = -log((1 - turning) * sum(likes) / len(away) + turning)
    alike = max(range(len(away)), key=lambda n: (round(likes[n]), not away[n].kept))
    die = away[alike]
    needless = costs.SORTED if game.turn and not (die.kept or die.face in scoring(game)) else 0
    # A die whose face was guessed may come in sight, while no other of its throw has been taken.
    gone = {each.placing for each in away if not each.kept} - sighting.hidden
    uncovered = came.thrown * (gone == {NOWHERE} and die.placing == NOWHERE and not die.kept)
    yield _Way("tidied", costs.of(came.put + uncovered), real + needless, face, alike)
    blows = [sighting.struck.get(die.placing, 0) for die in away]
    hit = max(range(len(away)), key=lambda n: (blows[n] + 0.01) * (likes[n] + 2))
    if blows[hit]:
        yield _Way("knock", costs.of(came.knocked), real, -log(0.4 * likes[hit] + 0.6), hit)
