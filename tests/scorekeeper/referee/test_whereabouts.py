"""Which die a placing is taken for."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from scorekeeper import Rules
from scorekeeper.game.log import Log
from scorekeeper.referee.sighting import Sighting
from scorekeeper.referee.whereabouts import Die, Whereabouts
from tests.scorekeeper.referee.tray import placing

SIX_FACES = st.lists(st.integers(1, 6), min_size=6, max_size=6)


def cost_of_setting_down(lay, show):
    dice = tuple(Die(n, face, kept=False) for n, face in enumerate(lay))
    new = tuple(placing(10 + n, face, "put") for n, face in enumerate(show))
    game = Log.begin(["Ann", "Bob"], Rules()).game
    return Whereabouts(dice).placed(new, game, Sighting(0, new), ["tidied"])[1]


@given(SIX_FACES, SIX_FACES)
@example([2, 3, 4, 5, 5, 5], [2, 2, 3, 4, 5, 5])
def test_the_order_of_dice_that_are_set_down_does_not_change_their_cost(lay, show):
    backward = cost_of_setting_down(lay[::-1], show[::-1])
    assert cost_of_setting_down(lay, show) == pytest.approx(backward, abs=0.5)
