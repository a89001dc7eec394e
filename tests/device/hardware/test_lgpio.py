"""The real lgpio and gpiozero, each in a process of its own, on a stand-in for the GPIO device."""

import os
import subprocess
import sys
from contextlib import contextmanager
from textwrap import indent

import pytest

from tests.device.hardware.header import Header, build
from tests.helpers import ROOT, TENK, Server, eventually

pytestmark = pytest.mark.slow

BUTTON, UNDO, LIGHT, BUZZER = 17, 23, 27, 22
OPENING = """
import os, sys, time
from contextlib import ExitStack, closing
from pathlib import Path
from device.config import Gpio
from device.hardware.pins import open_parts

# As on a busy Pi, a thread that is woken has to wait for the processor.
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
with ExitStack() as stack:
    parts, faults = open_parts(Gpio({gpio}), Path(sys.argv[1]), stack)
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build(tmp_path_factory.mktemp("library"))


@pytest.fixture
def header(library, tmp_path):
    return Header(library, tmp_path / "dev", {0: "pinctrl-bcm2711"})


@contextmanager
def opened(header, scratch, script, gpio=""):
    """Runs `script` with `parts` open until its input closes. Gives its next line when called."""
    source = OPENING.format(gpio=gpio) + indent(f"{script}\nsys.stdin.read()", "    ")
    with subprocess.Popen(
        [sys.executable, "-uc", source, scratch],
        env={**os.environ, **header.env},
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        yield lambda: child.stdout.readline().strip()


def test_the_button_works_after_every_start(header, tmp_path):
    script = "print(faults)\nprint(parts['button'].wait_for_press(5))"
    for _ in range(6):
        with opened(header, tmp_path, script) as next_line:
            assert next_line() == "[]"
            header.drive(BUTTON, False)
            assert next_line() == "True"
            header.drive(BUTTON, True)


def test_the_buzzers_pin_is_low_after_every_note(header, tmp_path):
    """Each note lasts until its wave is seen to be high, however busy this machine is."""
    script = """
from device.hardware.signals import Signals
levels, heard = Path(os.environ["GPIO_HEADER"], "levels22").read_text, []
def meter(seconds):
    start, end = len(levels()), time.monotonic() + 10
    if parts["buzzer"].tone is None:
        time.sleep(0.01)
        print(levels()[-1], end="")
        return
    while not (wave := "01" in levels()[start:] and levels()[-1] == "1") and time.monotonic() < end:
        time.sleep(0.0001)
    heard.append(wave)
signals = Signals(None, parts["buzzer"], meter)
for _ in range(5):
    signals.cue("win")
while len(heard) < 30:
    time.sleep(0.01)
signals.close()
print()
print(sum(heard))
"""
    with opened(header, tmp_path, script) as next_line:
        assert next_line() == "0" * 35
        assert next_line() == "30"


@pytest.mark.parametrize(
    ("labels", "gpio", "chip"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, "", 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, "", 4),
        ({11: None, 12: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, "", 15),
        ({0: "pinctrl-rp1", 3: "something new"}, "chip=3", 3),
        ({0: None}, "", "join the gpio group"),
        ({0: "pinctrl-rp1"}, "chip=3", "can not open gpiochip"),
    ],
)
def test_the_header_is_found_by_its_label(library, tmp_path, labels, gpio, chip, monkeypatch):
    monkeypatch.setenv("TENK_APPLIANCE", "1")  # on a laptop, no header is no fault
    header = Header(library, tmp_path / "dev", labels)
    script = "print(faults or parts['button'].pin_factory.chip)"
    with opened(header, tmp_path, script, gpio) as next_line:
        found = next_line()
    assert found == str(chip) if isinstance(chip, int) else chip in found


def test_a_pin_that_another_program_holds_costs_only_that_part(header, tmp_path):
    script = "print(faults, 'button' in parts)"
    with opened(header, tmp_path, script, "button=False, buzzer=False") as first:
        assert first() == "[] False"
        with opened(header, tmp_path, script) as second:
            found = second()
    assert "GPIO 27 ('GPIO busy')" in found
    assert found.endswith('gpio.led."] True')


def test_the_doctor_works_from_a_folder_that_is_closed_to_it(header, tmp_path):
    """As after `sudo -u tenk` in somebody else's home."""
    (home := tmp_path / "home").mkdir()
    (settings := tmp_path / "settings.toml").write_text("gpio = {button = false, buzzer = false}")
    not_root = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    closed = ["sh", "-c", 'chmod 0 . && exec "$@"', "sh", *not_root]
    result = subprocess.run(
        [*closed, *TENK, "doctor", "--by-hand", "--config", settings],
        env={**os.environ, **header.env, "PYTHONPATH": str(ROOT)},
        cwd=home,
        input="y\n",
        capture_output=True,
        text=True,
    )
    home.chmod(0o700)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "10" * 4 in header.levels(LIGHT).replace("00", "0")


@contextmanager
def served(header, tmp_path, settings=""):
    (file := tmp_path / "settings.toml").write_text(settings)
    flags = ("--camera", "none", "--data", tmp_path / "games", "--config", file)
    with Server("serve", *flags, env=header.env) as server:
        server.new_game("111234")
        yield lambda: [player["total"] for player in server.get()["players"]]


def test_a_bouncing_press_banks_and_a_hold_undoes(header, tmp_path):
    with served(header, tmp_path) as totals:
        header.press(BUTTON)
        eventually(lambda: totals() == [1000, 0])
        header.drive(BUTTON, False)
        eventually(lambda: totals() == [0, 0])


def test_with_an_undo_button_leaning_on_the_first_banks(header, tmp_path):
    with served(header, tmp_path, f"gpio.undo_button = {UNDO}") as totals:
        header.press(BUTTON, seconds=2)
        eventually(lambda: totals() == [1000, 0])
        header.press(UNDO)
        eventually(lambda: totals() == [0, 0])
