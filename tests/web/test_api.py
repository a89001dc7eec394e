"""The routes that scripts rely on."""

import json
from itertools import islice

import pytest

from scorekeeper.referee.sighting import Sighting
from tests.compatibility.test_releases import differences
from tests.helpers import ROOT
from tests.scenes import write_photo
from tests.scorekeeper.referee.tray import placing

TRIPLE = {"dice": [1, 1, 1, 2, 3, 4]}


def test_before_the_first_game(connect):
    phone = connect()
    assert phone.get("/api/game").status_code == 404
    assert phone.post("/api/game/bank", json={}).status_code == 409
    for page in ("/", "/tv", "/new", "/rules", "/sheet", "/history", "/camera", "/card"):
        assert phone.get(page).status_code == 200


def test_each_move_answers_with_the_state_and_a_higher_version(phone):
    steps = [
        ("throw", TRIPLE),
        ("keep", {"dice": [1]}),
        ("throw", {"dice": [5, 2, 3, 4, 6]}),
        ("correct", {"dice": [1, 2, 3, 4, 6]}),
        ("bank", {}),
        ("undo", {}),
    ]
    states = [phone.post(f"/api/game/{kind}", json=body).json for kind, body in steps]
    assert [state["turn_points"] for state in states] == [1000, 1000, 150, 200, 0, 200]
    assert [state["version"] for state in states] == [2, 3, 4, 5, 6, 7]
    assert (states[4]["players"][0]["total"], states[4]["current"], states[4]["winner"]) == (
        200,
        1,
        None,
    )
    assert phone.get("/api/game").json == states[-1]
    assert phone.post("/api/game/rematch").json["version"] == 8


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("game/throw", {"dice": [1, 2, 3, 4, 5, 7]}, 400, "not 7"),
        ("game/throw", {"dice": [1] * 7}, 400, "one to six"),
        ("game/throw", {"dice": [True] * 6}, 400, "True"),
        ("game/throw", {"dice": "111234"}, 400, "list"),
        ("game/throw", {}, 400, "needs 'dice'"),
        ("game/throw", "{", 400, "not valid JSON"),
        ("game/throw", "[" * 50_000, 400, "not valid JSON"),
        ("game/throw", "[]", 400, "object"),
        ("game/throw", " " * 70_000, 413, "64 KB"),
        ("game/throw", {**TRIPLE, "version": "1"}, 400, "version"),
        ("game/throw", {**TRIPLE, "version": 0}, 409, "moved on"),
        ("game/throw", {"dice": [1]}, 409, "six dice"),
        ("game/bank", {}, 409, "nothing to bank"),
        ("game/undo", {}, 409, "nothing to undo"),
        ("game/correct", TRIPLE, 409, "no such throw"),
        ("game/cheat", {}, 404, "nothing at this address"),
        ("games", {"players": []}, 400, "1 to 20"),
        ("games", {"players": [str(n) for n in range(21)]}, 400, "1 to 20"),
        ("games", {"players": ["x" * 41]}, 400, "40 characters"),
        ("games", {"players": ["Ann", "ann "]}, 400, "Two players"),
        ("games", {"players": ["D'Arcy", "D’Arcy"]}, 400, "Two players"),
        ("games", {"players": ["\ud800"]}, 400, "cannot be shown"),
        ("games", {"players": ["Ann"], "rules": {"steel": True}}, 400, "steel"),
        ("games/absent/resume", {}, 404, "no such game"),
        ("question", {"id": 1, "answer": 0}, 409, "settled"),
        ("import", {"games": []}, 400, "not a Ten Thousand backup"),
        ("photo", "words", 400, "not a photo"),
        ("camera/area", {"left": 0.5, "right": 0.51}, 400, "a tenth"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_refusal_has_its_status_and_a_sentence_and_changes_nothing(
    phone, path, body, status, reason
):
    before = phone.get("/api/game").json
    answer = phone.post(f"/api/{path}", data=body if isinstance(body, str) else json.dumps(body))
    assert (answer.status_code, reason in answer.json["error"]) == (status, True), answer.json
    assert phone.get("/api/game").json == before


def test_events_bring_the_state_on_connect_and_after_each_change(phone):
    with phone.get("/api/events") as stream:
        phone.post("/api/game/throw", json=TRIPLE)
        phone.post("/api/game/bank")
        phone.post("/api/pause", json={"paused": True})
        sent = (each for chunk in stream.response for each in chunk.decode().split("\n\n")[:-1])
        events = list(islice((each for each in sent if not each.startswith("event: calls")), 5))
    assert [json.loads(event[6:])["version"] for event in events if event.startswith("data")] == [
        1,
        2,
        3,
    ]
    assert events[-1].startswith('event: status\ndata: {"table": "paused"')


def test_a_script_reads_and_answers_a_question(phone, table):
    dice = tuple(placing(n, face, chance=0.5) for n, face in enumerate(TRIPLE["dice"], 1))
    table.see("waiting", Sighting(0, dice))
    question = phone.get("/api/question").json["question"]
    assert (question["answers"][0]["label"], phone.get("/api/game").json["turn"]) == (
        "Score 1 1 1 2 3 4",
        None,
    )
    answers = [
        phone.post("/api/question", json={"id": question["id"], "answer": n}) for n in (9, 0, 1)
    ]
    assert [answer.status_code for answer in answers] == [409, 200, 409]
    assert phone.get("/api/game").json["turn_points"] == 1000


def test_advice(phone):
    assert phone.get("/api/game/advice").status_code == 409
    phone.post("/api/game/throw", json=TRIPLE)
    advice = phone.get("/api/game/advice").json
    assert (advice["action"], advice["keep"], advice["expected"]) == ("bank", [1, 1, 1], 1000)


def test_a_photo_is_read_but_does_not_count(phone, tmp_path):
    answer = phone.post(
        "/api/photo", data=write_photo(tmp_path / "photo", [2, 5, 5]).read_bytes()
    ).json
    assert [die["face"] for die in answer["dice"]] == [2, 5, 5]
    assert phone.get("/api/game").json["version"] == 1


def test_history_pages_resume_and_delete(phone):
    first = phone.post("/api/game/throw", json=TRIPLE).json["id"]
    for _ in range(21):
        phone.post("/api/game/rematch")
    page = phone.get("/api/games").json
    older = phone.get(f"/api/games?before={page['next']}").json
    assert (len(page["games"]), older["games"][-1]["id"], older["next"]) == (20, first, None)
    assert phone.post(f"/api/games/{first}/resume").json["turn_points"] == 1000
    assert [phone.delete(f"/api/games/{first}").status_code for _ in range(2)] == [200, 404]
    assert phone.get("/api/game").status_code == 404


def test_a_backup_goes_in_and_comes_out_the_same(connect):
    phone, sample = connect(), (ROOT / "tests/samples/backup-1.json").read_bytes()
    assert phone.post("/api/import", data=sample).json == {"added": 2}
    ours, released = phone.get("/api/export.json").json["games"], json.loads(sample)["games"]
    assert list(differences(released, ours)) == []
