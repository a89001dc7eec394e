"""The queue of calls: what is replaced, what is never lost, and what a failed speaker does."""

from contextlib import closing
from queue import Empty, SimpleQueue

import numpy as np
import pytest

from device.speech import announcer, espeak
from device.speech.announcer import Announcer
from device.speech.output import Output
from scorekeeper.calls import style
from scorekeeper.game.moves import Undo
from tests.device.speech.test_sound import hang
from tests.helpers import ZERO, eventually, moves
from tests.scorekeeper.referee.tray import Tray


class Mouth:
    """In place of the sound. Each call lasts until the test lets it end, or it is cut short."""

    def __init__(self):
        self.begun, self.whole, self._ends = [], [], SimpleQueue()

    def say(self, text, volume, stop):
        self.begun.append(text)
        while not stop.is_set():
            try:
                self._ends.get(timeout=0.005)
            except Empty:
                continue
            return self.whole.append(text)
        return None

    def saying(self, text):
        eventually(lambda: self.begun[-1:] == [text])

    def finish(self, count):
        for _ in range(count):
            self._ends.put(None)
        eventually(lambda: len(self.whole) == count)
        return self.whole


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(announcer, "RETRY", 0.05)


@pytest.fixture
def mouth(monkeypatch):
    mouth = Mouth()
    monkeypatch.setattr(Output, "check", lambda _: None)
    monkeypatch.setattr(Output, "say", staticmethod(mouth.say))
    return mouth


@pytest.fixture
def tray():
    return Tray()


def box(table, folder, setting="auto"):
    return closing(Announcer(table, setting, folder))


def as_heard(text, language="en"):
    return np.trim_zeros(espeak.spoken(text, language).at_volume(80).samples)


def has_heard(loudspeaker, text, language="en"):
    wanted = as_heard(text, language)
    return eventually(lambda: any(np.array_equal(each, wanted) for each in loudspeaker.heard))


def test_the_box_speaks_the_tables_language(tray, loudspeaker, tmp_path):
    style.change(tray.table.archive, {"language": "fr"})
    with box(tray.table, tmp_path):
        tray.turn("111234")
        has_heard(loudspeaker, "Ann, 1000.", "fr")


def test_a_new_throw_cuts_the_last_one_short(tray, mouth, tmp_path):
    with box(tray.table, tmp_path):
        mouth.saying("Ann's turn.")
        tray.turn("115234")
        mouth.saying("Ann, 250.")
        tray.turn("523")
        mouth.saying("Plus 50, makes 300.")
        assert mouth.finish(1) == ["Plus 50, makes 300."]


def test_banks_and_zeros_are_never_lost_but_a_closed_question_is_dropped(tray, mouth, tmp_path):
    with box(tray.table, tmp_path):
        tray.tap(*moves("115234 bank"))
        mouth.saying("Ann banks 250.")
        tray.tap(*moves(f"{ZERO} 522346 bank"))
        tray.throw("123446", doubt="cocked")
        tray.tap(Undo(), *moves("122346"))
        undone, last = "No throw.", "Bob, 100."
        assert mouth.finish(5) == [
            "Ann banks 250.",
            "Bob, zero.",
            "Ann banks, total 300.",
            undone,
            last,
        ]


def test_switching_off_stops_it_in_mid_word(tray, mouth, tmp_path):
    with box(tray.table, tmp_path) as speaking:
        tray.tap(*moves("115234 bank"))
        mouth.saying("Ann banks 250.")
        style.change(tray.table.archive, {"on": False})
        speaking.restyle()
        tray.tap(*moves("522346 bank"))
        assert "switched off" in speaking.sample("Hello.").text
        style.change(tray.table.archive, {"on": True})
        tray.tap(*moves("111234"))
        mouth.saying("Ann, 1,000.")
        assert mouth.finish(1) == ["Ann, 1,000."]


def test_a_game_is_called_through_the_real_programs(tray, loudspeaker, tmp_path):
    with box(tray.table, tmp_path) as speaking:
        tray.turn("115234")
        assert has_heard(loudspeaker, "Ann, 250.")
        tray.press()
        assert has_heard(loudspeaker, "Ann banks 250.")
        assert has_heard(loudspeaker, "Bob's turn.")
        assert speaking.sample("Hello.").speaking
        assert np.array_equal(loudspeaker.heard[-1], as_heard("Hello."))


def test_a_bank_waits_for_a_speaker_that_comes_back(tray, loudspeaker, tmp_path):
    with box(tray.table, tmp_path) as speaking:
        assert has_heard(loudspeaker, "Ann's turn.")
        loudspeaker.unplug()
        tray.tap(*moves("115234 bank"))
        eventually(lambda: not speaking.report().ok)
        loudspeaker.route("default")
        assert has_heard(loudspeaker, "Ann banks 250.")
        eventually(lambda: speaking.report().speaking)


def test_after_long_silence_it_says_only_how_things_stand(tray, loudspeaker, tmp_path, monkeypatch):
    monkeypatch.setattr(announcer, "KEPT", 0)
    monkeypatch.setattr(announcer, "RECHECK", 0)
    loudspeaker.unplug()
    with box(tray.table, tmp_path) as speaking:
        tray.tap(*moves("115234 bank"))
        tray.throw("123446", doubt="cocked")
        assert "No speaker" in speaking.sample("Hello.").text
        loudspeaker.route("default")
        assert has_heard(loudspeaker, f"Bob's turn. {tray.question['text']}")
        assert len(loudspeaker.heard) == 1


@pytest.mark.slow
def test_play_goes_on_while_the_speaker_hangs(tray, loudspeaker, tmp_path, monkeypatch):
    hang(loudspeaker)
    monkeypatch.setattr(announcer.speaker, "GRACE", 2)
    with box(tray.table, tmp_path) as speaking:
        tray.tap(*moves("115234 bank 522346 bank"))
        assert speaking.report().text == "Looking for a speaker."  # its first try is still stuck
        assert tray.standing == ([250, 50], 0, 0)
        eventually(lambda: "stopped taking sound" in speaking.report().text)


def test_with_no_speaker_fitted_nothing_is_started(tray, loudspeaker, tmp_path):
    with box(tray.table, tmp_path, "none") as speaking:
        tray.turn("115234")
        assert speaking.sample("Hello.") == (
            True,
            "The speaker is switched off in the settings.",
            False,
        )
    assert list(loudspeaker.folder.iterdir()) == []
