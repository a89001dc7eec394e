"""The button, the LED and the buzzer, as real gpiozero devices on mock pins."""

import threading
import time
from contextlib import ExitStack, closing
from dataclasses import fields, replace
from functools import partial
from queue import Empty
from types import SimpleNamespace

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin

from device.config import Config, Gpio, Pin
from device.hardware import button, pins, signals
from device.hardware.button import ButtonWatch
from device.hardware.panel import AFTER_TEST, TEST, Panel
from device.hardware.signals import CUES, Signals
from device.service import doctor
from scorekeeper import Rules
from scorekeeper.referee.sighting import Sighting
from scorekeeper.table.snapshot import NO_CAMERA
from tests.helpers import ZERO, eventually, moves, totals
from tests.scorekeeper.referee.tray import placing

BUTTON, UNDO, LIGHT, BUZZER = 17, 23, 27, 22


@pytest.fixture
def factory():
    with closing(MockFactory(pin_class=MockPWMPin)) as factory:
        yield factory
        factory.reset()


@pytest.fixture
def stack(factory):
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def parts(factory, stack, tmp_path):
    return pins.open_parts(Gpio(), tmp_path, stack, factory).devices


def tap(pin):
    pin.drive_low()
    pin.drive_high()


def test_a_bouncing_press_banks_once(table, parts, factory):
    table.start(["Ann"])
    table.play(*moves("111234"))
    with closing(ButtonWatch(parts["button"], table.press, table.hold)):
        for _ in range(5):
            tap(factory.pin(BUTTON))
    assert (totals(table.snapshot.game), table.snapshot.status.refusals) == ([1000], 0)


def test_a_hold_undoes_and_neither_its_release_nor_the_bounce_banks(parts, factory):
    assert parts["button"].hold_time == 1.5
    parts["button"].hold_time, calls, pin = 0.05, [], factory.pin(BUTTON)
    with closing(
        ButtonWatch(parts["button"], lambda: calls.append("press"), lambda: calls.append("hold"))
    ):
        pin.drive_low()
        eventually(lambda: calls)
        pin.drive_high()
        tap(pin)
    assert calls == ["hold"]


@pytest.mark.parametrize(("hold_time", "ending"), [(0.2, "hold"), (60, "press")])
def test_a_long_press_warns_first_and_still_banks_if_it_is_let_go(
    parts, factory, monkeypatch, hold_time, ending
):
    monkeypatch.setattr(button, "WARNING", 0.01)
    parts["button"].hold_time, calls, pin = hold_time, [], factory.pin(BUTTON)
    press, hold, warn = (partial(calls.append, name) for name in ("press", "hold", "warn"))
    with closing(ButtonWatch(parts["button"], press, hold, warn=warn)):
        pin.drive_low()
        eventually(lambda: "hold" in calls if ending == "hold" else calls)
        pin.drive_high()
    assert calls == ["warn", ending]


def test_nothing_that_a_callback_does_can_silence_the_button(parts, factory):
    calls = []

    def fail():
        calls.append("press")
        raise RuntimeError("a bug")

    with closing(ButtonWatch(parts["button"], fail, fail)):
        tap(factory.pin(BUTTON))
        tap(factory.pin(BUTTON))
    assert len(calls) == 2


def test_each_moment_plays_its_own_notes_with_the_light(table, parts, factory):
    heard = []

    def listen(seconds):
        if pitch := factory.pin(BUZZER).frequency:
            heard.append((round(pitch), seconds, factory.pin(LIGHT).state))

    def expect(cue):
        eventually(lambda: len(heard) >= len(CUES[cue]))
        assert heard == [(*note, 1) for note in CUES[cue]], cue
        heard.clear()

    table.start(["Ann"], Rules(target=2000))
    with closing(Signals(parts["led"], parts["buzzer"], listen)) as player:
        table.subscribe(player.show)
        table.press()
        expect("refused")
        cues = ["zero", "throw", "undone", "hot dice", "banked", "throw", "win", "undone"]
        for move, cue in zip(
            moves(f"{ZERO} 122346 undo 223344 bank 111234 bank undo"), cues, strict=True
        ):
            table.play(move)
            expect(cue)
        cocked = Sighting(0, (placing(1, 2), placing(2, 3), placing(3, 4, doubt="cocked")))
        table.see("waiting", cocked)
        table.see("waiting", replace(cocked.again(), time=5, idle=5))
        expect("question")
    rhythms = {tuple(seconds for _, seconds in notes) for notes in CUES.values()}
    assert len(rhythms) == len(CUES)


class Cues:
    """Takes the place of the signals' queue, and notes the light and the length of each wait."""

    def __init__(self, light):
        self.waits, self._light, self._closed = [], light, threading.Event()

    def put(self, name):
        if name is None:
            self._closed.set()

    def get(self, timeout):
        if not self._closed.is_set():  # the table's state may not have arrived yet
            self._closed.wait()
            return ""
        self.waits.append((self._light.state, timeout))
        if timeout and len(self.waits) < 4:
            raise Empty
        return None

    def qsize(self):
        return 0


@pytest.mark.parametrize(
    ("fault", "paused", "waits"),
    [
        (NO_CAMERA, False, [(1, 0.1), (0, 1.9)] * 2),
        (None, True, [(1, 1.0), (0, 1.0)] * 2),
        (None, False, [(1, None)]),
    ],
    ids=["a short blink with no camera", "a slow one in a pause", "steady in play"],
)
def test_the_light_shows_the_tables_state(table, parts, factory, monkeypatch, fault, paused, waits):
    cues = Cues(factory.pin(LIGHT))
    monkeypatch.setattr(signals, "SimpleQueue", lambda: cues)
    table.camera(fault)
    table.pause(paused)
    with closing(Signals(parts["led"], None)) as player:
        table.subscribe(player.show)
    assert cues.waits == waits


def test_an_active_buzzer_is_switched_rather_than_tuned(factory, stack, tmp_path):
    parts, _ = pins.open_parts(Gpio(buzzer_kind="active"), tmp_path, stack, factory)
    with closing(Signals(None, parts["buzzer"], lambda _: None)) as player:
        player.cue("banked")
    assert [state.state for state in factory.pin(BUZZER).states] == [0, 1, 0, 1, 0]


def test_every_pin_in_the_settings_can_be_opened(factory, stack, tmp_path):
    every = {each.name: 4 + n for n, each in enumerate(fields(Gpio)) if each.type is Pin}
    parts, faults = pins.open_parts(Gpio(**every), tmp_path, stack, factory)
    assert (parts.keys(), faults) == (every.keys(), [])


@pytest.fixture
def wire(table, factory, stack, tmp_path):
    """Gives a panel on a clock of the test's own, at a table with 1,000 points to bank."""
    table.start(["Ann", "Bob"])
    table.play(*moves("111234"))

    def panel(**gpio):
        config = Config(data=str(tmp_path), gpio=Gpio(buzzer=False, led=False, **gpio))
        return Panel(table, config, stack, factory, lambda: panel.now)

    panel.now = 0
    return panel


def test_with_an_undo_button_the_first_banks_as_it_goes_down(wire, table, factory, monkeypatch):
    monkeypatch.setattr(pins, "HOLD", 0.01)
    wire(undo_button=UNDO)
    factory.pin(BUTTON).drive_low()
    eventually(lambda: totals(table.snapshot.game) == [1000, 0])
    for _ in range(3):  # one bouncing press
        tap(factory.pin(UNDO))
    eventually(lambda: totals(table.snapshot.game) == [0, 0])
    time.sleep(0.1)
    assert table.snapshot.game.turn_points == 1000


def test_if_the_undo_button_cannot_be_opened_a_hold_still_undoes(wire, table, factory, monkeypatch):
    monkeypatch.setattr(pins, "HOLD", 0.01)
    with LED(UNDO, pin_factory=factory):
        panel = wire(undo_button=UNDO)
    assert ["gpio.undo_button" in fault for fault in panel.faults] == [True]
    factory.pin(BUTTON).drive_low()
    eventually(lambda: table.snapshot.game.turn_points == 0)
    assert totals(table.snapshot.game) == [0, 0]


@pytest.mark.parametrize("paused", [False, True])
def test_a_test_press_neither_banks_nor_undoes_nor_resumes(wire, table, factory, stack, paused):
    panel = wire(undo_button=UNDO)
    before = table.pause(paused)
    panel.test_buttons(True)
    tap(factory.pin(UNDO))
    eventually(lambda: [each["heard"] for each in panel.state()["buttons"]] == [False, True])
    tap(factory.pin(BUTTON))
    eventually(lambda: all(each["heard"] for each in panel.state()["buttons"]))
    stack.close()  # which acts on every edge so far
    assert table.snapshot is before


def test_a_test_press_stays_one_when_it_is_held_past_the_tests_end(
    wire, table, factory, stack, monkeypatch
):
    monkeypatch.setattr(pins, "HOLD", 0.2)
    panel, before = wire(), table.snapshot
    panel.test_buttons(True)
    factory.pin(BUTTON).drive_low()
    eventually(lambda: panel.state()["buttons"][0]["heard"])
    wire.now = AFTER_TEST
    assert not panel.state()["testing"]
    time.sleep(0.4)
    factory.pin(BUTTON).drive_high()
    stack.close()
    assert table.snapshot is before


def test_a_forgotten_test_gives_the_button_back(wire, table, factory):
    wire().test_buttons(True)
    wire.now = TEST
    tap(factory.pin(BUTTON))
    eventually(lambda: totals(table.snapshot.game) == [1000, 0])


def test_a_button_that_is_down_as_the_test_begins_is_stuck(wire, factory):
    panel = wire(undo_button=UNDO)
    factory.pin(UNDO).drive_low()
    panel.test_buttons(True)
    assert [each["stuck"] for each in panel.state()["buttons"]] == [False, True]


def test_the_doctor_tries_each_part_by_hand(monkeypatch, factory):
    monkeypatch.setattr(pins, "_factory", lambda *_: factory)
    monkeypatch.setattr(doctor, "time", SimpleNamespace(sleep=lambda _: None))
    said = []

    def say(line):
        said.append(line)
        if line == "Press the bank button now.":
            factory.pin(BUTTON).drive_low()

    assert not doctor.try_by_hand(Config(), say, lambda question: "LED" not in question)
    assert said[-2:] == [
        "Press the bank button now.",
        "Turn the LED round: its long leg goes toward GPIO 27.",
    ]
