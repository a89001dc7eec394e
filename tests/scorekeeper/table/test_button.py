"""With no phone: the standings, skipping a player, and the reminder to bank a win."""

import pytest

from scorekeeper.calls.listening import transcript
from tests.helpers import ZERO, moves, totals
from tests.scorekeeper.referee.tray import Tray

THREE = ("Ann", "Bob", "Cy")


def after(script, players=THREE, **rules):
    """The tray, and a function that gives what has been said since it was last called."""
    tray = Tray(players, **rules)
    tray.tap(*moves(script))
    said = transcript(tray.table, lambda: tray.time)

    def heard():
        text = " ".join(call["text"] for call in said)
        said.clear()
        return text

    return tray, heard


def wait(tray, seconds, phase="waiting"):
    for _ in range(seconds):
        tray.time += 1
        tray.table.see(phase)


def test_a_press_between_turns_tells_the_standings_and_a_second_skips_until_undone():
    tray, heard = after("111234 bank")
    tray.press(after=6)
    assert heard() == "Bob's turn. Ann has 1,000. Bob has 0. Cy has 0. Press again to skip Bob."
    assert (tray.game.player.name, tray.status.refusal) == ("Bob", "Press again to skip Bob.")
    tray.press(after=12)
    assert (heard(), tray.game.player.name) == ("Skipping Bob. Cy's turn.", "Cy")
    tray.table.hold()
    assert heard() == "Undid skipping a player. Bob's turn."


@pytest.mark.parametrize(
    "gaps", [(2, 2), (2, 4), (6, 0.5), (6, 30)], ids=["late", "late first", "doubled", "far apart"]
)
def test_other_pairs_of_presses_skip_nobody(gaps):
    tray, _ = after(ZERO)
    for gap in gaps:
        tray.press(after=gap)
    assert tray.game.player.name == "Bob"


def test_a_press_as_the_next_throw_rolls_banks_it_and_skips_nobody():
    tray, _ = after("111234 bank")
    tray.press(after=6)
    tray.press(after=3, moving=True)
    tray.throw("111234")
    assert (totals(tray.game), tray.game.player.name) == ([1000, 1000, 0], "Cy")


def test_an_offer_to_skip_lapses_when_that_player_throws():
    tray, _ = after("111234 bank")
    tray.press(after=6)
    tray.turn(ZERO)
    tray.press(after=6)
    assert tray.game.player.name == "Cy"


def test_a_hand_in_view_only_delays_the_standings():
    tray, heard = after("111234 bank")
    tray.press(after=6, moving=True)
    wait(tray, 1)
    assert heard().endswith("Press again to skip Bob.")


def test_skipping_before_the_first_turn_chooses_who_starts_and_costs_nobody_a_turn():
    tray, _ = after("", target=1000)
    tray.press(after=6)
    tray.press()
    tray.tap(*moves(f"111234 bank {ZERO}"))
    assert (totals(tray.game), tray.game.winner, tray.game.current) == ([0, 1000, 0], None, 0)


def test_a_solo_player_is_never_skipped():
    tray, heard = after("111234 bank", ["Ann"])
    for _ in range(2):
        tray.press(after=6)
        assert heard() == "Ann's turn. Ann has 1,000."


def test_a_winner_who_forgets_to_press_is_reminded_once():
    tray, heard = after("111234 bank 111523", ["Ann", "Bob"], target=1000)
    wait(tray, 10)
    assert heard() == ""
    wait(tray, 100)
    assert heard() == "Enough to win. Bob, press the button to bank 1,050."
    tray.press()
    assert tray.game.winner == 1


def test_the_last_player_is_reminded_though_the_press_would_let_another_win():
    tray, heard = after("111234 bank 122346", ["Ann", "Bob"], target=1000)
    wait(tray, 20)
    assert heard() == "Needs 950 more. Bob, press the button to bank 100."


def test_nobody_is_reminded_in_mid_game_or_while_the_dice_are_in_hand():
    tray, heard = after("111234")
    wait(tray, 60)
    assert heard() == ""
    tray, heard = after("111234", target=1000)
    wait(tray, 60, "rolling")
    assert heard() == ""
