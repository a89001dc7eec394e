"""The calls can be followed, and leave the evening to the players. Run with -s for the figures."""

import json

import pytest

from scorekeeper.calls.listening import transcript
from tests.helpers import totals
from tests.scorekeeper.calls.listener import lost_by_ear
from tests.scorekeeper.referee.tray import Tray


def all_that_is_said(game):
    """In a staged game, from its list of throws and presses."""
    tray = Tray(players=())
    said, start = transcript(tray.table, lambda: 0), tray.time
    tray.table.start(game["players"])
    throws = [(each["rest_from"], "".join(map(str, each["dice"]))) for each in game["throws"]]
    for time, faces in sorted(throws + [(time, "") for time in game["presses"]]):
        tray.time = start + time
        if faces:
            tray.lift()
            tray.throw(faces, after=0)
        else:
            tray.press(after=0)
    assert totals(tray.game) == game["totals"]
    assert lost_by_ear(said, dict(zip(game["players"], game["totals"], strict=True))) == []
    return " ".join(call["text"] for call in said)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["games", "solid"])
def test_the_default_calls_add_up_and_take_at_most_six_words_a_throw(shared, folder):
    files = [
        file for file in (shared / folder).glob("*.json") if file.stem != "away"
    ]  # needs seats
    games = [json.loads(file.read_text()) for file in files]
    words = " ".join(map(all_that_is_said, games)).split()
    throws = sum(len(game["throws"]) for game in games)
    print(f"{folder}: {len(words)} words in {throws} throws, {len(words) / throws:.2f} a throw")
    assert len(words) <= 6 * throws
