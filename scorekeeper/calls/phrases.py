"""The facts of a game as sentences for the ear. Each is empty when it has nothing to tell."""

from dataclasses import dataclass

from scorekeeper import wording
from scorekeeper.calls.style import CallStyle
from scorekeeper.game.moves import Verdict
from scorekeeper.game.state import Game, Player, Throw, Turn
from scorekeeper.rules.dice import Dice
from scorekeeper.rules.keeps import keeps
from scorekeeper.view.news import word_for_zero
from scorekeeper.wording import has, say

IN_REACH = 1500  # points from a target that wins on the spot, at which it is worth calling
MANY_ALIKE = 5  # dice with one face, which are worth naming whatever they score


def joined(*sentences: str) -> str:
    return wording.joined(sentences)


def _signed(points: int) -> str:
    return say("calls.minus" if points < 0 else "calls.points", points=abs(points))


def _smaller_keep(turn: Turn, throw: Throw) -> bool:
    """Do fewer points ride on this throw than the call before it counted?"""
    earlier = [each for each in turn.throws if each.id < throw.id]
    last = earlier[-1] if earlier else None
    return bool(last and last.keeps and last.held + last.keeps[0].points != throw.carried)


def _rare(throw: Throw) -> str:
    """Its name, if it is worth calling."""
    alike = max(map(throw.dice.count, throw.dice))
    if alike >= MANY_ALIKE:
        return say("calls.rare.of_a_kind", count=alike)
    codes = (each.code for each in throw.keeps[0].combinations)
    keys = (f"calls.rare.{code}" for code in codes if code != "of_a_kind")
    return joined(*map(say, filter(has, keys)))


@dataclass(frozen=True)
class Phrases:
    game: Game
    style: CallStyle

    def name(self, player: Player) -> str:
        return self.style.said(self.game.name_of(player))

    def borrowed(self, sentence: str) -> str:
        names = [player.name for player in self.game.everyone]
        return wording.worded(
            lambda language: self.style.respelt(wording.translated(sentence, language), names)
        )

    def faces(self, dice: Dice) -> str:
        return ", ".join(map(str, sorted(dice)))

    def throw(self, turn: Turn, throw: Throw) -> str:
        """The first of a turn names its player, so that the table notices a stray one."""
        if throw.outcome not in ("scored", "zero"):
            return say(f"calls.{throw.outcome}", count=len(throw.dice))
        first = throw.id == turn.throws[0].id
        best = throw.keeps[0].points if throw.keeps else 0
        kind: str = "bonus" if throw.bonus else throw.outcome
        if first and throw.keeps and turn.stolen and turn.offer:
            kind = turn.offer.kind
        return say(
            f"calls.{'first' if first else 'later'}.{kind}",
            name=self.name(turn.player),
            word=word_for_zero(self.style.zero),
            points=best,
            bonus=throw.bonus,
            taken=turn.stolen,
            so_far=throw.held + best,
        )

    def kept(self, turn: Turn, throw: Throw) -> str:
        """The points that the sum goes on from, if those are not the ones that were called."""
        return say("calls.kept_less", points=throw.carried) if _smaller_keep(turn, throw) else ""

    def cheer(self, throw: Throw) -> str:
        """A rare throw's name, and hot dice."""
        hot = any(keep.next == self.game.rules.dice for keep in throw.keeps)
        return joined(_rare(throw) if throw.keeps else "", say("calls.hot_dice") if hot else "")

    def seat(self, verdict: Verdict | None) -> str:
        """Whose seat some dice came from, if it was not that of the player who was due."""
        about_seats = verdict and verdict.doubt and verdict.doubt.kind == "seat"
        ids = {each.player for each in verdict.explanations} if verdict and about_seats else ()
        player = next((each for each in self.game.everyone if each.id in ids), None)
        return say("calls.seat", name=self.name(player)) if player else ""

    def outlook(self, throw: Throw) -> str:
        """What the player should know before they bank or throw on."""
        game = self.game
        if not game.open_throw or game.open_throw.id != throw.id:
            return ""
        shown = say("calls.showing", faces=self.faces(throw.dice))
        return joined(
            self._bank_takes(throw),
            self.still_needed(),
            shown if self.style.detail == "full" else "",
        )

    def _bank_takes(self, throw: Throw) -> str:
        """Where a bank must be whole hundreds, it may take less than was just called."""
        game = self.game
        takes_less = game.can_bank and game.turn_points < throw.held + throw.keeps[0].points
        return say("calls.bank_takes", points=game.turn_points) if takes_less else ""

    def still_needed(self) -> str:
        game, goal = self.game, self._goal()
        if goal and game.turn_points < goal:
            return say("calls.short", points=goal - game.turn_points)
        if game.no_bank in ("must_throw", "hundreds"):
            return say(f"calls.{game.no_bank}")
        if game.keeps and game.no_bank:
            return say("calls.short_of_bank", points=game.bank_floor - game.turn_points)
        return say(f"calls.enough.{self._prize()}") if goal and game.can_bank else ""

    def _goal(self) -> int | None:
        """The bank that takes the lead in the last round, or that ends the game when it is near."""
        game = self.game
        if game.rules.ending not in ("first", "exact"):
            return game.needs_to_win
        to_go = game.rules.target - game.player.total
        if to_go - game.turn_points > IN_REACH:
            return None
        return game.room or max(to_go, game.bank_floor)

    def _prize(self) -> str:
        game = self.game
        to_come = any(p.id not in game.played and p is not game.player for p in game.players)
        return "lead" if game.last_round and to_come else "win"

    def forfeit(self, turn: Turn) -> str:
        """What the throw that ended this turn has taken from its player's total."""
        if turn.ending == "wipe":
            return say("calls.wiped", name=self.name(turn.player))
        key = "calls.penalty" if turn.third_zero else "calls.nothing_costs"
        return say(key, points=turn.penalty) if turn.penalty else ""

    def loss(self, turn: Turn) -> str:
        """What a zero has cost."""
        name, throw = self.name(turn.player), turn.throws[-1]
        if turn.ending != "zero":
            return ""
        lost = throw.carried if len(turn.throws) > 1 else 0
        said = _smaller_keep(turn, throw)
        failed = turn.offer.kind if turn.offer and turn.stolen and not lost else ""
        return joined(
            say("calls.too_many") if keeps(throw.dice, turn.rules, throw.sets) else "",
            say("calls.lost", name=name, points=lost) if lost and not said else "",
            say(f"calls.failed.{failed}") if failed else "",
            self.total(turn) if turn.penalty else "",
        )

    def bank(self, turn: Turn, unpressed: bool) -> str:
        key = "passed" if turn.ending == "passed" else "banked_for" if unpressed else "banked"
        return say(f"calls.{key}", name=self.name(turn.player), points=turn.points)

    def brief_bank(self, turn: Turn) -> str:
        """If its points have only just been called, the new total is all the news."""
        last = turn.throws[-1]
        if not self.total(turn) or last.held + last.keeps[0].points != turn.points:
            return ""
        return say(
            "calls.banked_total", name=self.name(turn.player), total=_signed(self._total(turn))
        )

    def _total(self, turn: Turn) -> int:
        return next(total for each, total in self.game.running_totals() if each.id == turn.id)

    def total(self, turn: Turn) -> str:
        """The player's total, unless this turn is the whole of it."""
        total = self._total(turn)
        if total == turn.points and not turn.penalty:
            return ""
        return say("calls.total", total=_signed(total))

    def turn(self, turn: Turn) -> str:
        """One turn as it stands, and if it is over, where that leaves its player."""
        if turn.ending is None:
            return self.whose_turn()
        key = "calls.turn_scores" if turn.points else "calls.turn_scores_nothing"
        total = next(player.total for player in self.game.everyone if player.id == turn.player.id)
        scores = say(key, name=self.name(turn.player), points=turn.points)
        return joined(scores, say("calls.total", total=_signed(total)))

    def changed_totals(self, before: Game, besides: Turn | None = None) -> str:
        """`besides` is a turn whose own call gives its player's total."""
        old = {player.id: player.total for player in before.players}
        called = besides.player.id if besides and besides.ending else None
        changed = (p for p in self.game.players if p.total != old.get(p.id, p.total))
        return joined(*(self._has(player, "total_is") for player in changed if player.id != called))

    def _has(self, player: Player, key: str = "has") -> str:
        return say(f"calls.{key}", name=self.name(player), total=_signed(player.total))

    def after(self, turn: Turn) -> str:
        """Who is next, unless they have thrown already: then that call names them."""
        game = self.game
        if game.all_turns[-1].id != turn.id or game.winner is not None:
            return ""
        round_is_over = not game.played and len(game.players) > 1
        wanted = round_is_over and self.style.calls_standings
        return joined(self.whose_turn(), self.standings() if wanted else "")

    def standings(self) -> str:
        return joined(*map(self._has, self.game.players))

    def whose_turn(self) -> str:
        """Whose turn it is, and how it stands."""
        game, name = self.game, self.name(self.game.player)
        if game.winner is not None:
            return ""
        if game.turn:
            so_far = say("calls.so_far", name=name, points=game.turn_points)
            again = say("calls.another_try") if game.no_bank == "another_try" else ""
            return joined(so_far, again, self.still_needed())
        if goal := self._goal():
            prize = "exact" if game.room else self._prize()
            up = say(f"calls.needs.{prize}", name=name, points=goal)
        else:
            up = say("calls.up", name=name)
        offer = game.offer
        return joined(
            say("calls.last_round") if game.last_round else "",
            up,
            say(f"calls.offer.{offer.kind}", count=offer.dice, points=offer.points)
            if offer
            else "",
        )

    def win(self) -> str:
        game = self.game
        if game.winner is None:
            return ""
        winner = game.players[game.winner]
        name = self.name(winner)
        if game.turns and game.turns[-1].ending == "win":
            return say("calls.wins_outright", name=name)
        if len(game.players) > 1 or not game.turns:
            return say("calls.wins", name=name, total=winner.total)
        turns = len([turn for turn in game.turns if turn.player.id == winner.id])
        return say("calls.solo", name=name, total=winner.total, count=turns)
