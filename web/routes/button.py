"""The button for a keyboard or a clicker. The page tells a press from a hold."""

from dataclasses import dataclass
from typing import Literal

from flask import Blueprint

from scorekeeper.view.status import StatusJson, status_json
from web import body
from web.context import context, zero

routes = Blueprint("button", __name__, url_prefix="/api")


@dataclass(frozen=True)
class Gesture:
    action: Literal["press", "hold"]


@routes.post("/button")
def button() -> StatusJson:
    """As with the real button, a press that cannot bank is no error: the status says why."""
    table = context().table
    if body.read(Gesture).action == "press":
        table.press()
    else:
        table.hold()
    return status_json(table.snapshot.status, zero())
