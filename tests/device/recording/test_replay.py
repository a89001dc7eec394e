"""A recording gives the same rulings again. To make a game a test, add its folder to games/."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from flask import Flask

from device.recording import folder
from device.recording.recorder import Recorder, RecordingEye
from scorekeeper import Malformed
from scorekeeper.game.moves import Correct, Undo
from scorekeeper.table.recording import Score
from tests.helpers import ZERO, dice, tenk
from tests.scorekeeper.referee.tray import Tray
from vision.render.table import FPS, SimulatedTable
from vision.tracker.tracker import Tracker
from web.routes.recording import routes

GAMES = sorted(Path(__file__).with_name("games").iterdir())
GAMES += sorted(Path(__file__).parents[2].glob("samples/recording-*"))  # of each released format


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_recorded_game_ends_as_it_did_at_the_table(game):
    playbacks = list(folder.games(game))
    assert [Score.of(each.table.snapshot.game) for each in playbacks] == [
        each.recorded for each in playbacks
    ]


def an_evening(tray):
    tray.turn("111236", doubt="unclear")
    tray.answer("5")
    tray.press()
    tray.turn("122346", "52346")
    tray.tap(Correct(dice("12346")))
    tray.table.pause(True)
    tray.turn("111111")
    tray.table.pause(False)
    tray.turn("223344", ZERO)


def test_presses_answers_and_edits_replay_from_the_command_line(tmp_path):
    tray = Tray(players=())
    with closing(Recorder(tmp_path, tray.table, 2**20)):
        tray.table.start(["Ann", "Bob"])
        an_evening(tray)
        live = tray.table.snapshot
        tray.table.rematch()  # in which nothing is played
    done = tenk("replay", tmp_path, "--json")
    result = json.loads(done.stdout.splitlines()[-1])
    assert (done.stderr, result["questions"], result["state"]["id"]) == ("", 1, live.saved.id)
    assert [each["total"] for each in result["state"]["players"]] == [1050, 200]
    assert result["throws"][0] == {"t": 4, "player": 0, "dice": [1, 1, 1, 2, 3, 5]}
    assert len(result["state"]["marks"]) == 1


def test_a_press_after_the_win_ends_a_pause_in_the_replay_too(tmp_path):
    tray = Tray(["Ann"], target=1000)
    with closing(Recorder(tmp_path, tray.table, 2**20)):
        tray.turn("111234")
        tray.press()
        tray.table.pause(True)
        tray.press(after=3)
        tray.tap(Undo())
        tray.turn("523")
    [playback] = folder.games(tmp_path)
    assert playback.table.snapshot.game.turn_points == tray.game.turn_points == 1050


def test_the_pages_file_replays_too(tmp_path):
    tray, app = Tray(), Flask(__name__)
    app.register_blueprint(routes(tray.table))
    an_evening(tray)
    (file := tmp_path / "sent").write_bytes(app.test_client().get("/api/recording.zip").data)
    [playback] = folder.games(file)
    assert playback.table.snapshot.saved == tray.table.snapshot.saved


def test_the_pages_file_keeps_what_the_camera_saw_before_a_restart(tmp_path):
    def serve():
        app = Flask(__name__)
        app.register_blueprint(routes(tray.table))
        return app.test_client()

    def throws_in_the_file():
        (file := tmp_path / "sent").write_bytes(page.get("/api/recording.zip").data)
        return [[throw["dice"] for throw in each.throws] for each in folder.games(file)]

    tray = Tray(folder=tmp_path / "games")
    serve()
    tray.turn("111234")
    [part] = tmp_path.glob("games/recording/*")
    part.write_bytes(part.read_bytes() + b'{"t":1')  # as a power cut leaves it
    for _ in range(10):  # starts at which nothing is thrown crowd nothing out
        tray.restart()
        page = serve()
    tray.press()
    tray.turn("523")
    assert throws_in_the_file() == [[[1, 1, 1, 2, 3, 4]], [[2, 3, 5]]]
    tray.table.rematch()
    assert throws_in_the_file() == [[]]
    tray.table.delete(tray.table.snapshot.saved.id)
    assert list(tmp_path.glob("games/recording/*")) == []


def test_a_recording_that_begins_at_a_restart_is_paused_as_the_table_was(tmp_path):
    tray = Tray(folder=tmp_path / "games")
    tray.turn("111234")
    tray.restart()
    with closing(Recorder(tmp_path / "kept", tray.table, 2**20)):
        tray.turn("523")
        tray.press()
        tray.turn("115")
    [playback] = folder.games(tmp_path / "kept")
    assert playback.table.snapshot.game.turn_points == tray.game.turn_points == 1250


def test_the_frames_that_are_kept_are_enough_to_track_again(reader, tmp_path, monkeypatch):
    monkeypatch.setattr("device.recording.recorder.WAITING_PICTURES", 1000)  # faster than life
    tray, scene, frames = Tray(), SimulatedTable(2), 0
    with closing(Recorder(tmp_path, tray.table, 2**30)) as recorder:
        eye = RecordingEye(tray.table, Tracker(reader), recorder)
        for action in (scene.wait(3), scene.throw(dice("111234")), scene.wait(3)):
            for frame in action:
                frames, tray.time = frames + 1, tray.time + 1 / FPS
                eye.look(frame, tray.time)
    assert len(list(tmp_path.glob("*-frame.jpg"))) < frames / 2
    [file] = tmp_path.glob("*.jsonl")
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join(line for line in lines if "sighting" not in line))
    [playback] = folder.games(tmp_path, retrack=True)
    assert playback.table.snapshot.game.turn_points == 1000


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, "holds no recording"),
        ("", "does not begin with its game"),
        ('{"t":0,"is":"press"}\n', "does not begin with its game"),
        ("[1]\n", "Line 1 .* not a JSON object"),
        ('\n{"t":0,"is":"pause","paused":3}\n', "Line 2 .* true or false"),
    ],
)
def test_a_bad_recording_is_refused_with_its_cause(tmp_path, text, reason):
    if text is not None:
        (tmp_path / "00000001-game.jsonl").write_text(text)
    with pytest.raises(Malformed, match=reason):
        list(folder.games(tmp_path))
