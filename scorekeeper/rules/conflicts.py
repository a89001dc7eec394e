"""Finds the settings that the other rules leave with no effect, and says why."""

from collections.abc import Iterator
from functools import lru_cache

from scorekeeper.rules.declared import SETTINGS
from scorekeeper.rules.house import Rules
from scorekeeper.rules.keeps import Combination, keeps, patterns, wins_outright, wipes
from scorekeeper.rules.turn import TO_CONFIRM, tries
from scorekeeper.wording import say

OF_A_KIND = {4: "four_of_a_kind", 5: "five_of_a_kind", 6: "six_of_a_kind"}


def _keys(combination: Combination) -> Iterator[str]:
    """The keys of the point table by which it pays."""
    dice = combination.dice
    yield combination.code
    if dice == (1, 1, 1):
        yield "three_ones"
    elif combination.code == "of_a_kind" and len(dice) in OF_A_KIND:
        yield OF_A_KIND[len(dice)]
    elif combination.code == "three_pairs" and len(set(dice)) == 1:
        yield "six_of_a_kind_is_pairs"


@lru_cache(maxsize=16)
def _paying(rules: Rules) -> set[str]:
    """Found by scoring throws, so that the answer cannot differ from the game's."""
    return {
        key
        for dice in patterns(rules.dice)
        if not wins_outright(dice, rules) and not wipes(dice, rules)
        for keep in keeps(dice, rules)
        for combination in keep.combinations
        for key in _keys(combination)
    } | {"nothing"}


def _reason(key: str, rules: Rules) -> str | None:
    setting = SETTINGS[key]
    if needed := setting.unmet(rules):
        return f"needs.{needed}"
    if setting.in_points:
        return None if key in _paying(rules) else "never_pays"
    can_open_badly = rules.steal or rules.take_over or rules.ending == "exact"
    zeros_count = not rules.points.nothing or rules.three_zeros_any_throw or can_open_badly
    idle = {
        "opening_score": rules.opening_score <= rules.minimum_bank,
        "three_zeros_penalty": not zeros_count,
        "nothing_costs": bool(rules.points.nothing),
        "take_over_once_opened": not rules.opening_score,
        "last_die_tries": rules.last_die_tries < tries(1, rules),
        "confirm_score": key == "confirm_score" and _paying(rules).isdisjoint(TO_CONFIRM),
    }
    return key if idle.get(key) else None


def idle(rules: Rules) -> dict[str, str]:
    """Each setting that is on but does nothing, with a sentence that says why."""
    reasons = {key: _reason(key, rules) for key, each in SETTINGS.items() if each.value(rules)}
    return {key: say(f"rules.idle.{reason}") for key, reason in reasons.items() if reason}


def ignored(rules: Rules) -> dict[str, str]:
    """The idle settings that somebody chose, as against those that were left alone."""
    found = idle(rules).items()
    return {key: why for key, why in found if SETTINGS[key].value(rules) != SETTINGS[key].default}
