"""The play area, the hardware's test routes, and the codes on the card."""

import html
import re
import shutil
from urllib.parse import unquote

import pytest
import segno
from flask import render_template

from tests.helpers import ROOT
from tests.web.conftest import guest
from web.hardware import OwnNetwork

CABIN = OwnNetwork('<i>Zoë; "Bob"', "a:b\\c-1234", "http://10.42.0.1:8000/")
JOIN_CABIN = r"WIFI:T:WPA;S:<i>Zoë\; \"Bob\";P:a\:b\\c-1234;;"
HOME = "http://192.168.1.5:8000/"


def test_the_stored_play_area_of_format_1_opens(connect, tmp_path):
    shutil.copy(ROOT / "tests/samples/play-area-1.json", tmp_path / "play-area.json")
    assert connect().get("/api/camera").json["area"] == {
        "shape": "circle",
        "left": 0.1,
        "top": 0,
        "right": 0.9,
        "bottom": 1,
    }


def test_an_area_replaces_only_the_one_that_its_sender_saw(connect):
    phone = connect()
    seen = phone.get("/api/camera").json["area"]
    newer = {**seen, "left": 0.3}
    for _ in range(2):  # the second is a retry
        assert phone.post("/api/camera/area", json={**newer, "seen": seen}).status_code == 200
    assert phone.post("/api/camera/area", json={"top": 0.5, "seen": seen}).status_code == 409
    assert phone.post("/api/camera/area", json={"top": 0.5, "seen": 7}).status_code == 400
    assert connect().get("/api/camera").json["area"] == newer


def test_what_cannot_be_done_to_the_hardware_is_refused(connect):
    assert connect().post("/api/camera/focus").status_code == 409
    assert connect().post("/api/panel/buttons", json={"testing": 1}).status_code == 400


def modules(svg):
    return re.findall(r"class=.qrline.[^>]* d=.([^'\"]+)", svg)


@pytest.mark.parametrize(
    ("own", "address", "card", "tv"),
    [
        (None, HOME, [HOME], [HOME]),
        (CABIN, HOME, [HOME, JOIN_CABIN, CABIN.address], [HOME]),
        (CABIN, CABIN.address, [JOIN_CABIN, CABIN.address], [JOIN_CABIN, CABIN.address]),
    ],
    ids=["no hotspot", "at home", "at the cabin"],
)
def test_the_card_and_the_tv_show_the_codes_that_work(connect, own, address, card, tv):
    phone = connect(address=address, own_network=own)
    with phone.application.test_request_context(environ_base={"REMOTE_ADDR": "127.0.0.1"}):
        corner = render_template("join.html")
    for page, texts in ((phone.get("/card").text, card), (corner, tv)):
        codes = [unquote(segno.make_qr(text.encode()).svg_data_uri(scale=8)) for text in texts]
        assert modules(unquote(html.unescape(page))) == modules("".join(codes)) != []
        assert "<i>" not in page


@pytest.mark.parametrize(
    ("address", "sender", "shown"),
    [
        (HOME, "192.168.1.20", False),
        (HOME, "10.42.0.7", False),
        (CABIN.address, "192.168.1.20", False),
        (CABIN.address, "10.42.0.7", True),
    ],
)
def test_a_guest_sees_the_hotspots_password_only_from_the_hotspot(connect, address, sender, shown):
    phone = guest(connect(address=address, own_network=CABIN), sender)
    [code] = modules(unquote(segno.make_qr(JOIN_CABIN.encode()).svg_data_uri(scale=8)))
    for page in (phone.get("/card").text, phone.get("/tv").text):
        assert (CABIN.password in page, code in unquote(html.unescape(page))) == (shown, shown)


@pytest.mark.parametrize("is_pi", [False, True])
def test_only_a_pi_is_advised_on_ribbon_cables_and_pins(connect, is_pi):
    page = connect(is_pi=is_pi).get("/camera").text
    assert [word in page for word in ("ribbon", "GPIO", "Camera Module")] == [is_pi] * 3
