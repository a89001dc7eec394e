"""Tells the owner's devices from guests', and lets a device become one of the owner's."""

import hmac
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated, NoReturn
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, current_app, jsonify, request
from flask.blueprints import BlueprintSetupState

from scorekeeper.errors import Refusal
from scorekeeper.wording import say
from web import body
from web.context import context

routes = Blueprint("owner", __name__, url_prefix="/api")
TRIES, TRY_WINDOW = 5, 60  # wrong PINs, in seconds
COOKIE = "tenk"
COOKIE_LIFE = 400 * 86400  # seconds; browsers allow no more, so each page renews it
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-Ip")


class Locked(Refusal):
    """Only the owner may do that. `way` says how this device could become the owner's."""


class Lock:
    """The PIN. Tries are counted for the whole table, so that changing address gains nothing."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._misses: deque[float] = deque(maxlen=TRIES)
        self._mutex = threading.Lock()

    def try_pin(self, given: str, pin: str) -> None:
        with self._mutex:
            now = self._clock()
            if len(self._misses) == TRIES and now - self._misses[0] < TRY_WINDOW:
                abort(429, say("server.too_many_pins"))
            if not hmac.compare_digest(given.encode(errors="replace"), pin.encode()):
                self._misses.append(now)
                raise Locked(say("server.wrong_pin"), way="pin")


@routes.record_once
def _fit_lock(state: BlueprintSetupState) -> None:
    state.app.extensions["lock"] = Lock()


def _is_this_machine() -> bool:
    """A proxy on this machine speaks for others."""
    if not request.remote_addr or any(name in request.headers for name in PROXY_HEADERS):
        return False
    sender = request.remote_addr
    return ip_address(sender).is_loopback or sender == urlsplit(context().address()).hostname


def _has_key() -> bool:
    return context().owners.fits(request.cookies.get(COOKIE, ""))


def is_owner() -> bool:
    """A script sends the PIN with each request. A wrong one is refused."""
    if (pin := context().owners.pin) and "X-Pin" in request.headers:
        current_app.extensions["lock"].try_pin(request.headers["X-Pin"], pin)
        return True
    return _has_key() or _is_this_machine()


def refuse() -> NoReturn:
    way = context().owners.way_in()
    raise Locked(say(f"server.locked.{way}"), way=way)


def let_in(response: Response, key: str | None = None) -> Response:
    """The device that gets this response is the owner's from now on."""
    key = key or context().owners.key()
    response.set_cookie(COOKIE, key, COOKIE_LIFE, httponly=True, samesite="Strict")
    return response


@routes.after_app_request
def renew(response: Response) -> Response:
    if response.mimetype == "text/html" and _has_key():
        return let_in(response, request.cookies[COOKIE])
    return response


@routes.get("/unlock")
def standing() -> Response:
    """The guard's refusal of this tells a page what to ask for."""
    return jsonify(unlocked=True)


@dataclass(frozen=True)
class Unlock:
    pin: Annotated[str, lambda value, _: str(value)] = ""


@routes.post("/unlock")
def unlock() -> Response:
    owners = context().owners
    if pin := owners.pin:
        current_app.extensions["lock"].try_pin(body.read(Unlock).pin, pin)
    elif is_owner():
        return jsonify(unlocked=True)
    elif not owners.admit(request.remote_addr):
        refuse()
    return let_in(jsonify(unlocked=True))
