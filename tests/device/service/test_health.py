"""The doctor's checks, and what the unit's settings do for whoever reads the log."""

import re
import resource
import shutil
import signal
from contextlib import closing

import pytest

from device.config import Config
from device.hardware import board
from device.hardware.pins import Parts
from device.service import doctor, health
from scorekeeper.table.snapshot import NO_CAMERA, CameraFault
from scorekeeper.table.table import Table
from tests.helpers import ROOT, Server, moves, tenk
from tests.scorekeeper.storage.games import fill


def checks(config, camera_fault=None):
    return {
        each["name"]: each for each in health.report(config, camera_fault, Parts({}, []))["checks"]
    }


def test_a_missing_camera_is_known_by_its_flag_and_not_by_its_words(tmp_path):
    config = Config(data=str(tmp_path))
    absent = checks(config, CameraFault("Keine Kamera.", expected=False))["camera"]
    assert (absent["ok"], absent["text"][:10]) == (False, "None found")
    assert checks(config, CameraFault(NO_CAMERA.text))["camera"]["text"] == NO_CAMERA.text


@pytest.mark.parametrize(
    ("named", "ok"), [(".", True), ("new", True), ("gone/in", False), ("file/in", False)]
)
def test_the_folder_named_for_backups_is_checked(tmp_path, named, ok):
    (tmp_path / "file").touch()
    assert checks(Config(data=str(tmp_path), backups=named))["backups"]["ok"] is ok


@pytest.mark.parametrize("is_pi", [False, True])
def test_only_on_a_pi_are_missing_pins_a_fault_and_ribbons_advised(tmp_path, monkeypatch, is_pi):
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B\0" if is_pi else b"Apple MacBook\0")
    monkeypatch.setattr(board, "MODEL", tmp_path / "model")
    config = Config(data=str(tmp_path), host="127.0.0.1", port=0, speaker="none")
    found = {each["name"]: each for each in doctor.examine(config)["checks"]}
    assert (found["pins"]["ok"], "ribbon" in found["camera"]["text"]) == (not is_pi, is_pi)


@pytest.mark.slow
def test_the_doctor_tells_of_lost_games_and_leaves_the_report_for_a_page(tmp_path):
    def doctors_word(port=0):
        options = ("--camera", "none", "--data", tmp_path, "--host", "127.0.0.1", "--port", port)
        return re.search(".*data folder.*", tenk("doctor", *options).stdout)[0]

    fill(tmp_path, games=5)
    with closing(Table(tmp_path)) as table:  # so that the table's copy holds one game alone
        table.archive.back_up()
        table.play(*moves("bank"))
    shutil.rmtree(tmp_path / "backups")
    (tmp_path / "games.sqlite").write_bytes(b"lost")
    with Server("serve", "--camera", "none", "--data", tmp_path) as server:
        assert re.match("FIX.*games are missing", doctors_word(server.port))
        server.stop()
        assert re.match("FIX.*games are missing", doctors_word())
        server.start()
        assert b"games are missing" in server.get("/")
    assert doctors_word().startswith("ok")


def test_the_watchdogs_signal_logs_where_the_main_thread_stood(tmp_path):
    """Python lists a hundred threads at most, and the main one last."""
    unit = (ROOT / "device/pi/ten-thousand.service").read_text()
    env = dict(re.findall(r"(?m)^Environment=(\w+)=(.*)", unit))
    with Server("serve", "--camera", "none", "--data", tmp_path, env=env) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_CORE, (0, 0))
        server.process.send_signal(signal.SIGABRT)
        assert re.search(r'wiring\.py", line \d+ in run', server.process.communicate()[1])
