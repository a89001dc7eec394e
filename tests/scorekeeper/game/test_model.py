"""Random games against a second, naive account of the manual that shares no code with the game."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.game.log import Log
from scorekeeper.game.moves import Bank, ThrowDice
from tests.scorekeeper.rules.mixes import any_dice, any_rules

NOT_MODELLED = ("one_die_per_combination", "confirm_score", "add_to_triples")


def parts(dice):
    return {part for size in range(1, len(dice) + 1) for part in combinations(dice, size)}


def as_one(dice, table):
    shape, face = sorted(Counter(dice).values()), dice[0]
    triple = table.three_ones if face == 1 else face * 100
    extra = str(
        {4: table.four_of_a_kind, 5: table.five_of_a_kind}.get(len(dice), table.six_of_a_kind)
    )
    if extra.endswith("x"):
        many = int(extra[:-1]) * (triple or 300)
    else:
        many = int(extra) + (triple or 300) * extra.startswith("+")
    pairs = shape == [2, 2, 2] or (shape == [6] and table.six_of_a_kind_is_pairs)
    return max(
        100 * (dice == (1,)) + 50 * (dice == (5,)),
        triple * (shape == [3]),
        many * (shape in ([4], [5], [6])),
        table.run * (dice == (1, 2, 3, 4, 5, 6)),
        table.low_run * (dice == (1, 2, 3, 4, 5)),
        table.high_run * (dice == (2, 3, 4, 5, 6)),
        table.full_house * (shape == [2, 3]),
        table.three_pairs * pairs,
        table.four_plus_pair * (shape == [2, 4]),
        table.two_triples * (shape in ([3, 3], [6])),
    )


@cache
def worth(dice, table):
    """0 unless every die scores."""
    splits = [(p, tuple(sorted((Counter(dice) - Counter(p)).elements()))) for p in parts(dice)]
    halves = [(worth(one, table), worth(other, table)) for one, other in splits if other]
    return max([as_one(dice, table)] + [one + other for one, other in halves if one and other])


class Model:
    def __init__(self, rules, players):
        self.rules, self.totals, self.zeros = rules, [0] * players, [0] * players
        self.banked, self.turns, self.last_turn, self.winner, self.bonuses = {}, 0, None, None, 0
        self.next_turn(None)

    def next_turn(self, offer):
        self.me = self.turns % len(self.totals)
        self.first, self.misses, self.worths, self.held = True, 0, {}, []
        self.choices = {self.rules.dice: 0} | (offer if offer and len(self.totals) > 1 else {})

    def end(self, offer=None):
        rules, count = self.rules, len(self.totals)
        if self.last_turn is None and self.totals[self.me] >= rules.target:
            more = {"finish_round": count - 1 - self.me, "one_more_turn": count - 1}
            self.last_turn = self.turns + more.get(rules.ending, 0)
        if self.turns == self.last_turn:
            self.winner = max(self.banked, key=lambda seat: (self.totals[seat], -self.banked[seat]))
        self.turns += 1
        self.next_turn(offer)

    def throw(self, dice):
        rules, me, size, first = self.rules, self.me, len(dice), self.first
        carried, last_die = self.choices[size], size == 1 and not first
        self.first = False
        if (
            rules.six_of_a_kind_wins
            and dice.count(1 if rules.only_ones_win else dice[0]) == rules.dice
        ):
            self.winner = me
            return
        if rules.four_twos_wipe and dice.count(2) >= 4:
            self.totals[me] = min(self.totals[me], 0)
            self.zeros[me] *= rules.three_zeros_any_throw or not first
            self.end()
            return
        found = {(len(part), worth(part, rules.points)) for part in parts(tuple(sorted(dice)))}
        found = {pair for pair in found if pair[1]}
        if not found and size == rules.dice and rules.points.nothing:
            found = {(size, rules.points.nothing)}
        bonus = 500 * (self.bonuses + 1) * (last_die and rules.last_die_bonus)
        room = rules.target - self.totals[me] if rules.ending == "exact" else 10**9
        held = [(size - kept, carried + bonus + points) for kept, points in found]
        self.held = [pair for pair in held if pair[1] <= room]
        self.worths = dict(sorted(self.held))  # by dice left
        if self.worths:
            self.bonuses += bool(bonus)
            self.zeros[me] *= rules.three_zeros_any_throw or not first
            self.choices = {left or rules.dice: points for left, points in self.worths.items()}
            self.misses = 0
        elif last_die and self.misses + 1 < max(rules.last_die_tries, 1 + rules.last_die_bonus):
            self.choices, self.misses = {1: carried}, self.misses + 1
        else:
            self.zeros[me] += first or rules.three_zeros_any_throw
            if self.zeros[me] == 3:
                cost = max(self.totals[me], 0) if rules.three_zeros_wipe else rules.three_zeros_cost
                self.totals[me] -= cost * rules.three_zeros_penalty
                self.zeros[me] = 0
            if first and size == rules.dice and not rules.points.nothing:
                self.totals[me] -= rules.nothing_costs
            self.end({size: carried} if rules.steal and not first else None)

    def lands(self, points):
        return self.rules.ending == "exact" and self.totals[self.me] + points == self.rules.target

    def bankable(self):
        step = 100 if self.rules.bank_whole_hundreds else 50
        return max((p for _, p in self.held if p % step == 0 or self.lands(p)), default=0)

    def can_bank(self):
        rules, points = self.rules, self.bankable()
        if points and self.lands(points):
            return True
        least = max(1, rules.minimum_bank, rules.opening_score * (self.me not in self.banked))
        hot_is_best = self.worths.get(0) == max(self.worths.values(), default=0)
        return points >= least and not (rules.must_throw_hot_dice and hot_is_best)

    def bank(self):
        rules, points = self.rules, self.bankable()
        left = max(left for left, each in self.held if each == points)
        self.totals[self.me] += points
        self.zeros[self.me], self.banked[self.me] = 0, self.turns
        unopened = rules.opening_score and (self.me + 1) % len(self.totals) not in self.banked
        offered = rules.take_over and left and not (rules.take_over_once_opened and unopened)
        self.end({left: points} if offered else None)


@settings(max_examples=100)
@given(seed=st.integers(0, 2**32), players=st.integers(1, 4))
def test_the_game_and_the_model_agree_after_every_move(seed, players):
    rng = random.Random(seed)
    rules = any_rules(rng, leave=NOT_MODELLED)
    log, model = Log.begin(list("ABCD"[:players]), rules), Model(rules, players)
    for _ in range(120):
        assert (log.game.current, log.game.can_bank) == (model.me, model.can_bank())
        assert log.game.next_sizes == model.choices.keys()
        if model.can_bank() and rng.random() < 0.4:
            log = log.play(Bank())
            model.bank()
        else:
            dice = any_dice(rng, rng.choice(sorted(model.choices)))
            log = log.play(ThrowDice(dice))
            model.throw(dice)
        assert [player.total for player in log.game.players] == model.totals
        assert log.game.winner == model.winner
        if model.winner is not None:
            break
