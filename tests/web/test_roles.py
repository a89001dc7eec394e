"""Every route has a role, and each device may do just what its own allows."""

import io
import re
import subprocess
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from scorekeeper.referee.sighting import Came, Placing, Sighting, certainly
from tests.helpers import ROOT, TENK
from tests.web.conftest import guest
from tests.web.hosts import PORT, two_hosts
from web.roles import ROLES, Role

GAME = {"players": ["Ann", "Bob"]}
# Stated here a second time, so that a slip in the table cannot open one of them.
OWNERS = re.compile(
    r"DELETE |.*/(system|cameras|panel|import|forget|area|focus|natural)\b"
    r"|GET /camera|GET /api/unlock"
)


def requests(*roles):
    """The method and a path for each route of these roles."""
    routes = (route for route, role in ROLES.items() if role in roles)
    return [tuple(re.sub("<.*?>", "1", route).split()) for route in routes]


def shut_to(client):
    found = requests(*Role)
    found.remove(("POST", "/api/unlock"))
    shut = set()
    for method, path in found:
        with client.open(path, method=method) as response:
            if response.status_code == 401:
                shut.add((method, path))
    return shut


def test_every_route_has_a_stated_role(connect):
    routes = {
        f"{method} {rule.rule}"
        for rule in connect().application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert routes == ROLES.keys()
    assert {route for route in routes if ROLES[route] is Role.OWNER} == {
        *filter(OWNERS.match, routes)
    }
    for route in routes - {"POST /api/unlock"}:
        if not route.startswith("GET ") or route.endswith((".jpg", ".zip")):
            assert ROLES[route] is not Role.ANYONE, route


def test_a_route_that_nobody_listed_is_the_owners(connect):
    owner = connect()
    owner.application.add_url_rule("/api/new-thing", view_func=dict)
    assert [each.get("/api/new-thing").status_code for each in (owner, guest(owner))] == [200, 401]


@pytest.mark.parametrize(
    ("pin", "roles"), [(None, [Role.OWNER]), ("2468", [Role.OWNER, Role.GUEST])]
)
def test_a_guest_is_shut_out_of_just_what_its_role_says(connect, pin, roles):
    owner = connect(pin=pin)
    assert shut_to(guest(owner)) == set(requests(*roles))
    assert shut_to(owner) == set()


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "X-Real-IP"])
def test_no_header_makes_an_owner_and_a_proxy_on_the_machine_is_none(connect, header):
    machine = connect()
    for client in (machine, guest(machine)):
        assert client.get("/api/system", headers={header: "127.0.0.1"}).status_code == 401


def test_a_guest_cannot_ask_to_own_a_laptop(connect):
    phone = guest(connect())
    assert phone.post("/api/unlock", json={"pin": ""}).json["way"] == "machine"
    assert "on the computer that keeps the score" in phone.get("/system").text


def room(shape):
    """A white room, around a grey play area of that shape."""
    frame = np.full((300, 400, 3), 255, np.uint8)
    if shape == "circle":
        return cv2.ellipse(frame, (200, 150), (104, 79), 0, 0, 360, (90, 90, 90), -1)
    return cv2.rectangle(frame, (96, 71), (304, 229), (90, 90, 90), -1)


def brightest(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).max()


@pytest.mark.parametrize("shape", ["rectangle", "circle"])
def test_what_leaves_the_owners_hands_shows_only_the_play_area(connect, table, shape):
    owner = connect(loop=SimpleNamespace(frame=room(shape), focus="fixed"))
    phone = guest(owner)
    phone.post("/api/games", json=GAME)
    faces = enumerate((1, 1, 1, 2, 3, 4))
    dice = tuple(Placing(n, certainly(face), Came(rolled=0.98)) for n, face in faces)
    table.camera(None)
    jpeg = cv2.imencode(".jpg", room(shape))[1].tobytes()
    table.see("waiting", Sighting(table.clock(), dice, picture=jpeg))
    sides = {"left": 0.25, "top": 0.25, "right": 0.75, "bottom": 0.75}
    owner.post("/api/camera/area", json={"shape": shape, **sides})
    [throw] = table.snapshot.status.pictures
    report = zipfile.ZipFile(io.BytesIO(owner.get("/api/recording.zip").data))
    pictures = [
        phone.get("/api/camera/view.jpg").data,
        phone.get(f"/api/game/throws/{throw}/picture.jpg").data,
        report.read(f"throw-{throw}.jpg"),
    ]
    assert [80 < brightest(each) < 140 for each in pictures] == [True] * 3
    assert brightest(owner.get("/api/camera/view.jpg").data) == 255


def test_a_play_area_that_cannot_be_read_shows_guests_nothing_until_it_is_drawn(connect, tmp_path):
    (tmp_path / "play-area.json").write_text('{"left": 0.')
    owner = connect(loop=SimpleNamespace(frame=room("circle"), focus="fixed"))
    assert guest(owner).get("/api/camera/view.jpg").status_code == 404
    assert "Draw it again" in owner.get("/api/camera").json["advice"][0]
    owner.post("/api/camera/area", json={"left": 0.25})
    assert guest(owner).get("/api/camera/view.jpg").status_code == 200


@pytest.mark.slow
def test_a_guest_on_a_second_host_can_play_and_can_do_nothing_else(tmp_path):
    with ExitStack() as stack:
        try:
            laptop, phone = two_hosts(stack)
        except OSError as error:
            pytest.skip(f"this machine gives no network namespaces: {error}")
        command = [*laptop.enter, *TENK, "serve", "--camera", "none", "--data", tmp_path]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT))
        stack.callback(server.terminate)
        assert f":{PORT}".encode() in server.stdout.readline()

        play = [
            ("/api/games", GAME),
            ("/api/game/throw", {"dice": [1, 1, 1, 2, 3, 4]}),
            ("/api/game/correct", {"dice": [1, 1, 1, 5, 3, 4]}),
            ("/api/button", {"action": "press"}),
            ("/api/game/undo", None),
        ]
        assert [phone.status("POST", *each) for each in play] == [200] * len(play)
        as_if_local = {"Host": "localhost", "X-Forwarded-For": "127.0.0.1", "X-Pin": ""}
        for request in (*requests(Role.OWNER), ("POST", "/api/unlock")):
            assert phone.status(*request) == phone.status(*request, None, as_if_local) == 401

        assert laptop.status("POST", "/api/system", {"pin": "2468"}) == 200
        assert [phone.status("GET", "/api/game"), phone.status("POST", *play[0])] == [200, 401]
        assert phone.status("GET", "/api/system", None, {"X-Pin": "2468"}) == 200
