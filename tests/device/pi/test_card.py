"""vendor-data's decisions, with the system's programs and the installer stood in for."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is a script for a Pi")

# Each notes its call. A unit is enabled if the root has a file of its name.
STAND_INS = {
    "systemctl": '[ "$2" != is-enabled ] || [ -e "$TENK_ROOT/$3" ]',
    "apt-get": '! rm "$TENK_ROOT/offline" 2>/dev/null',
    **dict.fromkeys(("runuser", "sleep", "sync", "systemd-run"), ""),
}
WORKS = """echo "== Step one"; echo noise; echo "installed {version} $*" >>$TENK_ROOT/calls
touch $TENK_ROOT/ten-thousand $TENK_ROOT/ten-thousand-card
[ -z "$1" ] || echo "With no known Wi-Fi, use the password sesame"
"""


class Pi:
    def __init__(self, root):
        self.root, self.card = root, root / "boot/firmware"
        self.card.mkdir(parents=True)
        (root / "bin").mkdir()
        for name, script in STAND_INS.items():
            program = root / "bin" / name
            program.write_text(f'#!/bin/sh\necho "{name} $*" >>"$TENK_ROOT/calls"\n{script}\n')
            program.chmod(0o755)

    def copy(self, name, installer, path="ten-thousand-main/device/pi/install.sh", day=1):
        with zipfile.ZipFile(self.card / name, "w") as archive:
            archive.writestr(path, installer)
        os.utime(self.card / name, (0, day * 86400))

    def boot(self, arguments=("--now",)):
        """The programs that were called."""
        (self.root / "calls").write_text("")
        env = {"TENK_ROOT": str(self.root), "PATH": f"{self.root}/bin:{os.environ['PATH']}"}
        command = ["bash", ROOT / "device/pi/vendor-data", *arguments]
        subprocess.run(command, env=env, capture_output=True, timeout=60, start_new_session=True)
        return (self.root / "calls").read_text()

    @property
    def report(self):
        return (self.card / "ten-thousand.txt").read_text()

    @property
    def page(self):
        return (self.root / "run/ten-thousand-progress/index.html").read_text()


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


@pytest.fixture
def installed(pi):
    pi.copy("first.zip", WORKS.format(version=1))
    pi.boot()
    return pi


def test_a_first_boot_waits_for_the_network_installs_once_and_says_how_it_goes(pi):
    pi.copy("Ten Thousand (1).ZIP", WORKS.format(version=1))
    (pi.card / "._Ten Thousand (1).ZIP").write_text("what a Mac leaves beside each file")
    (pi.root / "offline").touch()
    assert "--now" in pi.boot(arguments=())
    calls = pi.boot()
    assert calls.count("apt-get update") == 2
    assert calls.index("http.server") < calls.rindex("apt-get") < calls.index("installed 1 --hot")
    for shown in (pi.report, pi.page):
        assert all(words in shown for words in ("Waiting", "Step one", "Ready"))
        assert not any(words in shown for words in ("noise", "sesame"))
    assert "sesame" in (pi.card / "ten-thousand-hotspot.txt").read_text()
    assert "installed" not in pi.boot()
    assert "systemd-run" not in pi.boot(arguments=())


def test_an_install_that_is_cut_off_begins_again(pi):
    cut_once = "[ -e $TENK_ROOT/cut ] || { touch $TENK_ROOT/cut; kill -KILL 0; }\n"
    pi.copy("first.zip", cut_once + WORKS.format(version=1))
    assert "installed" not in pi.boot()
    assert "installed 1 --hotspot" in pi.boot()


def test_the_newest_zip_is_an_upgrade_that_leaves_the_hotspot_and_the_port_alone(installed):
    installed.copy("a.zip", WORKS.format(version=2), day=2)
    calls = installed.boot()
    assert "installed 2 \n" in calls
    assert "http.server" not in calls


def test_a_failure_is_shown_as_text_and_tried_again_at_the_next_boot(installed):
    installed.copy("b.zip", "echo 'No <room> & more' >&2; exit 1", day=2)
    for _ in range(2):
        assert "apt-get" in installed.boot()
    assert all(words in installed.report for words in ("FAILED", "No <room>", "still running"))
    assert "No &lt;room> &amp; more" in installed.page


@pytest.mark.parametrize("fault", ["no ZIP", "cannot be unpacked", "not Ten Thousand's"])
def test_a_card_that_cannot_work_says_why_at_once(pi, fault):
    if fault != "no ZIP":
        pi.copy("first.zip", "", path="holiday.jpg")
    if fault == "cannot be unpacked":
        os.truncate(pi.card / "first.zip", 50)
    calls = pi.boot()
    assert fault in pi.report
    assert "http.server" in calls
    assert "apt-get" not in calls


def test_a_file_on_the_card_clears_the_pin_once(installed):
    (installed.root / "etc").mkdir()
    (settings := installed.root / "etc/ten-thousand.toml").write_text('port = 81\npin = "2468"\n')
    (installed.card / "Forget-PIN.txt").touch()
    calls = installed.boot()
    assert settings.read_text() == 'port = 81\n# pin = "2468"\n'
    assert calls.index("tenk forget-pin") < calls.index("restart ten-thousand")
    assert "forget-pin" not in installed.boot()
