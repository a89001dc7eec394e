"""Whole games that others made, played from their frames with nobody answering."""

from collections import Counter

import pytest

from tests.benchmarks.scorecard import Handicap, games_in, play, score, watch
from tests.scorekeeper.calls.listener import lost_by_ear

pytestmark = pytest.mark.slow


def counts(folder, pattern, handicap):
    games = [
        (labels, watch(video, labels, handicap)[0]) for video, labels in games_in(folder, pattern)
    ]
    total = Counter()
    for labels, told in games:
        playback = play(labels, told)
        totals = {each.name: each.total for each in playback.table.snapshot.game.players}
        total.update(score(labels, playback)[0], unheard=len(lost_by_ear(playback.calls, totals)))
    return total


@pytest.mark.parametrize(
    ("folder", "pattern", "games", "right", "faults", "doubts"),
    [
        ("families", "40*", 7, 7, 0, 2),
        ("families", "4[1-9]*", 9, 9, 0, 3),
        ("solid", "*", 7, 7, 0, 3),
    ],
)
def test_the_scorecard_is_no_worse(shared, folder, pattern, games, right, faults, doubts):
    total = counts(shared / folder, pattern, Handicap())
    assert (total["games"], total["with a turn wrong and no mark"]) == (games, 0)
    assert total["on the right totals"] >= right
    assert total["faults"] <= faults
    assert total["unheard"] == 0, "a sum cannot be followed from the calls"
    assert total["questions"] + total["marks"] <= doubts


@pytest.mark.parametrize("hands", ["everywhere", "nowhere"])
def test_tidy_games_end_right_wherever_the_watcher_sees_hands(shared, hands):
    assert counts(shared / "families", "40[04]", Handicap(hands=hands))["on the right totals"] == 2
