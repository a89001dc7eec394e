"""The whole program, on stand-ins for Windows and macOS."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers import ROOT, Server, eventually

pytestmark = pytest.mark.slow


def program(system):
    return (sys.executable, "-m", "tests.device.other_systems", system)


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_it_starts_sees_scores_and_leaves_speech_to_the_page(system, tmp_path):
    (tmp_path / "empty.toml").touch()
    options = ("--data", tmp_path, "--config", tmp_path / "empty.toml")
    with Server("serve", *options, program=program(system)) as server:
        server.post("/api/system", camera=server.get("/api/cameras")["cameras"][0]["id"])
        assert "Tray Webcam" in eventually(lambda: server.get("/api/cameras")["in_use"])
        assert server.new_game("111234 bank")["players"][0]["total"] == 1000
        for path in ("/", "/camera", "/card", "/system", "/api/system", "/api/export.json"):
            assert server.request("GET", path)[0] == 200, path
        with closing(server.connect()) as connection:
            connection.request("GET", "/static/shared/dom.js")
            assert connection.getresponse().headers.get_content_type() == "text/javascript"
        eventually(lambda: "the page calls" in server.get("/api/speech")["speaker"]["text"])
        said = str(server.get("/healthz")) + server.stop()
    assert ("Traceback" in said, "apt " in said, server.process.returncode) == (False, False, 0)


def test_on_windows_a_natural_voice_is_refused_in_a_sentence(tmp_path):
    command = [*program("win32"), "voice", "--data", tmp_path]
    ran = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=60)
    assert (ran.returncode, ran.stderr.startswith("On this computer the page calls")) == (1, True)
