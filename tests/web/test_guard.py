"""Other sites stay out, and the PIN cannot be guessed at speed."""

import pytest
from werkzeug.exceptions import TooManyRequests

from web.owner import Lock, Locked

GAME = {"players": ["Ann"]}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *(
            (host, 200)
            for host in (
                "dice",
                "dice:8000",
                "Dice.local:8000",
                "192.168.1.5:8000",
                "[fe80::1]:8000",
                "localhost",
                "mine.example",
            )
        ),
        *(
            (host, 403)
            for host in (
                "evil.example",
                "dice.local.evil.example",
                "192.168.1.5.example",
                "203.0.113.5@evil.example",
            )
        ),
    ],
)
def test_hosts(connect, host, status):
    assert (
        connect(hosts=("mine.example",)).get("/api/status", headers={"Host": host}).status_code
        == status
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
        {"Referer": "http://evil.example/"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_another_site_can_neither_move_nor_see_the_camera(connect, headers):
    phone = connect()
    assert "other sites" in phone.post("/api/games", json=GAME, headers=headers).json["error"]
    assert phone.get("/api/camera/view.jpg", headers=headers).status_code == 403
    assert phone.get("/api/game").status_code == 404


def test_our_own_pages_can_and_carry_a_policy(connect):
    answer = connect().post("/api/games", json=GAME, headers={"Origin": "http://localhost"})
    assert (answer.status_code, answer.headers["Cross-Origin-Resource-Policy"]) == (
        200,
        "same-origin",
    )
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


def test_five_wrong_pins_close_the_door_for_a_minute():
    now = [0]
    lock = Lock(lambda: now[0])
    for _ in range(5):
        with pytest.raises(Locked):
            lock.try_pin("0000", "2468")
    with pytest.raises(TooManyRequests):
        lock.try_pin("2468", "2468")
    now[0] = 60
    lock.try_pin("2468", "2468")
