"""The System page: the settings, the Wi-Fi, the clock, the log and switching off."""

import re
from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint, Response, jsonify, render_template

from scorekeeper import schema
from scorekeeper.errors import Malformed
from scorekeeper.storage.order import LAST_SECOND
from scorekeeper.wording import say
from web import body, owner
from web.context import context

routes = Blueprint("system", __name__)


@dataclass(frozen=True)
class _Line:
    """One line of text, whose length in bytes is one of these. A refusal does not quote it."""

    lengths: tuple[int, ...]

    def __call__(self, value: object, name: str) -> str:
        one_line = isinstance(value, str) and not re.search("[\0-\x1f\x7f\ud800-\udfff]", value)
        if not one_line or len(str(value).encode()) not in self.lengths:
            raise Malformed(say(f"system.wifi.bad_{name}"), field=name)
        return str(value)


@dataclass(frozen=True)
class Network:
    name: Annotated[str, _Line((*range(1, 33),))]
    password: Annotated[str, _Line((0, *range(8, 65)))] = ""


@routes.get("/system")
def page() -> str:
    return render_template("system.html")


@routes.get("/api/system")
def state() -> Response:
    return jsonify({**context().system.state(), "camera": context().cameras.chosen})


@routes.post("/api/system")
def change() -> Response:
    given, cameras = body.parsed(), context().cameras
    camera = given.pop("camera", cameras.chosen)
    cameras.check(camera)  # first, so that a refusal changes nothing
    context().system.change(given)
    cameras.choose(camera)
    return owner.let_in(state()) if "pin" in given else state()


@routes.get("/api/system/wifi")
def networks() -> dict[str, list[str]]:
    return {"nearby": context().system.networks()}


@routes.post("/api/system/wifi")
def join() -> Response:
    network = body.read(Network)
    context().system.join(network.name, network.password)
    return state()


@dataclass(frozen=True)
class Time:
    now: Annotated[int, schema.Whole(0, LAST_SECOND)]  # seconds since 1970


@routes.app_context_processor
def wants_time() -> dict[str, bool]:
    clock = context().clock
    return {"wants_time": bool(clock and clock.is_adrift)}


@routes.post("/api/system/clock")
def set_clock() -> dict[str, int]:
    now = body.read(Time).now
    if clock := context().clock:
        clock.set(now)
    return {"now": now}


@routes.get("/api/system/log")
def log() -> Response:
    saved_as = {"Content-Disposition": "attachment; filename=ten-thousand-log.txt"}
    return Response(context().system.log(), mimetype="text/plain", headers=saved_as)


@routes.post("/api/system/shutdown")
def shut_down() -> dict[str, bool]:
    context().system.shut_down()
    return {"shutting_down": True}
