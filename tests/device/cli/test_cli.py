"""The `tenk` command, run as a user runs it."""

import json
import socket
import subprocess
import sys

import pytest

from scorekeeper import Rules
from tests.helpers import ROOT, tenk
from tests.scenes import write_photo, write_video

SAMPLE = ROOT / "tests/samples/backup-1.json"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_one_sentence(result, code, reason):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (code, "", 1), (
        result.stderr
    )
    assert reason in result.stderr


def test_score():
    assert tenk("score", *"115234").stdout.startswith("250 points\n  keep 1 1 5")
    (worth,) = lines(
        tenk("score", *"2222", "--json", "--rules", '{"points": {"four_of_a_kind": "2x"}}')
    )
    assert [(keep["dice"], keep["points"]) for keep in worth["keeps"]] == [
        ([2] * 4, 400),
        ([2] * 3, 200),
    ]
    assert tenk("score", *"111", "--preset", "farkle, boxed game").stdout.startswith("300 points")


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        ("score 1 7", 2, "not 7"),
        ("score -1", 2, "not '-1'"),
        ("score 1 1 1 1 1 1 1", 2, "one to six dice"),
        ('score 1 --rules {"steel":true}', 2, "steel"),
        ("score 1 --rules {", 2, "not valid JSON"),
        ("score 1 --rules absent.json", 1, "No such file"),
        ("replay absent.mp4 --players Ann", 1, "No such file"),
        ("replay LICENSE --players Ann", 1, "not a video"),
        ("replay LICENSE --players=", 2, "needs a name"),
        ("replay LICENSE --players Ann --press soon", 2, "--press"),
        ("serve --port 70000", 2, "port"),
        ("serve --host 127.0.0.1 --port 0 --camera absent.mp4", 1, "No such file"),
        ("serve --host 127.0.0.1 --port 0 --camera none --data LICENSE/games", 1, "data folder"),
        ("serve --config absent.toml", 2, "absent.toml"),
        ("import LICENSE", 2, "not a Ten Thousand backup"),
        ("export --data ~absent/x", 1, "no saved games"),
    ],
)
def test_bad_input_gets_one_sentence(arguments, code, reason):
    assert_one_sentence(tenk(*arguments.split()), code, reason)


def test_a_port_in_use_is_refused_before_anything_is_written(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = tenk("serve", "--host", "127.0.0.1", "--port", port, "--data", tmp_path / "games")
    assert_one_sentence(result, 1, "in use")
    assert not list(tmp_path.iterdir())


def test_read_goes_by_content_and_carries_on_past_bad_files(tmp_path):
    picture = write_photo(tmp_path / "zoë's 66.mp4", [1, 4, 5])
    video = write_video(tmp_path / "clip.avi", [2, 3], [6]).rename(tmp_path / "clip.jpg")
    (notes := tmp_path / "notes.txt").write_text("not dice\n" * 500)
    result = tenk(
        "read", tmp_path / "absent", picture, notes, video, "--json", "--draw", tmp_path / "out"
    )
    found = lines(result)
    assert [[die["face"] for die in line["dice"]] for line in found] == [[1, 4, 5], [2, 3], [6]]
    assert [(line["sure"], "t" in line) for line in found] == [
        (True, False),
        (True, True),
        (True, True),
    ]
    assert {"face", "x", "y", "size", "confidence"} <= found[0]["dice"][0].keys()
    assert (result.returncode, len(list((tmp_path / "out").iterdir()))) == (1, 3)
    assert "absent: No such file" in result.stderr
    assert "notes.txt: That is not a photo" in result.stderr


def test_a_long_read_shows_progress(tmp_path):
    result = tenk("read", *[write_photo(tmp_path / "a.jpg", [3])] * 51)
    assert "50 of 51 files read" in result.stderr
    assert (result.returncode, result.stdout.count("a.jpg: 3\n")) == (0, 51)


@pytest.mark.slow
def test_replay_ends_with_the_staged_games_totals(shared):
    truth = json.loads((shared / "games/lift.json").read_text())
    players, presses = ",".join(truth["players"]), ",".join(map(str, truth["presses"]))
    (result,) = lines(
        tenk(
            "replay", shared / "games/lift.mp4", "--players", players, "--press", presses, "--json"
        )
    )
    assert [player["total"] for player in result["state"]["players"]] == truth["totals"]
    assert [throw["dice"] for throw in result["throws"]] == [
        throw["dice"] for throw in truth["throws"]
    ]
    assert (result["questions"], result["state"]["current"]) == (0, truth["current"])


def test_a_command_loads_neither_the_game_nor_opencv_before_it_needs_them():
    script = "import sys, device.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "device.cli.backups" in loaded
    assert {"scorekeeper.game", "numpy", "cv2", "flask"}.isdisjoint(loaded)


def test_export_and_import(tmp_path):
    added = [tenk("import", SAMPLE, "--data", tmp_path).stdout[-3:] for _ in range(2)]
    assert added == ["2.\n", "0.\n"]
    exported = json.loads(tenk("export", "--data", tmp_path).stdout)
    games = zip(exported["games"], json.loads(SAMPLE.read_text())["games"], strict=True)
    for ours, theirs in games:  # what is newer than the sample is spelt out
        assert Rules.from_json(ours.pop("rules")) == Rules.from_json(theirs.pop("rules"))
        assert ours == theirs | {"rulings": 1}
    assert "'=1+1" in tenk("export", "--csv", "--data", tmp_path, encoding="utf-8").stdout


def test_the_doctor_names_each_fault_and_passes_a_sound_installation(tmp_path):
    (settings := tmp_path / "config.toml").write_text(
        'host = "127.0.0.1"\nport = 0\ncamera = "none"\n'
        "[gpio]\nbutton = false\nled = false\nbuzzer = false"
    )
    sound = tenk("doctor", "--config", settings, "--data", tmp_path)
    assert [line[:3] for line in sound.stdout.splitlines() if "permissions" not in line] == [
        "ok "
    ] * 6
    broken = tenk(
        "doctor", "--config", settings, "--data", settings, "--camera", "/dev/absent", "--json"
    )
    failed = {check["name"] for check in lines(broken)[0]["checks"] if not check["ok"]}
    assert (broken.returncode, failed - {"permissions"}) == (1, {"camera", "data folder"})
