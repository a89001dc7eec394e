"""A Pi with no internet dates its games by the owner's phone."""

import time
from contextlib import closing
from datetime import datetime

import pytest

from device.service import clock as clocks
from device.service.clock import Clock
from scorekeeper.table.table import Table
from tests.web.conftest import guest

PHONE = {"now": 2_000_000_000}


@pytest.fixture
def clock(tmp_path, monkeypatch):
    monkeypatch.setattr(clocks, "SYNCHRONISED", tmp_path / "synchronized")
    return Clock(is_pi=True)


@pytest.fixture
def table(clock, tmp_path):
    with closing(Table(tmp_path, date=clock.now)) as table:
        yield table


def date_of_a_new_game(table):
    started = table.start(["Ann"]).saved.started
    return pytest.approx(datetime.fromisoformat(started).timestamp(), abs=60)


def test_the_owners_time_holds_until_the_internet_gives_one(connect, table, clock):
    owner = connect(clock=clock)
    assert "clock.js" in owner.get("/new").text
    assert guest(owner).post("/api/system/clock", json=PHONE).status_code == 401
    assert owner.post("/api/system/clock", json={"now": 10**15}).status_code == 400
    assert date_of_a_new_game(table) == time.time()
    owner.post("/api/system/clock", json=PHONE)
    assert date_of_a_new_game(table) == PHONE["now"]
    clocks.SYNCHRONISED.touch()
    assert date_of_a_new_game(table) == time.time()
    assert "clock.js" not in owner.get("/new").text


def test_a_laptop_keeps_its_own_time():
    clock = Clock(is_pi=False)
    clock.set(PHONE["now"])
    assert clock.now() == pytest.approx(time.time(), abs=60)
