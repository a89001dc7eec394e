"""Routes for pictures and the camera's set-up. `/api/system` takes the choice of camera."""

import threading
from typing import Any

from flask import Blueprint, Response, abort

from scorekeeper.errors import NotFound
from scorekeeper.wording import say
from web import body, owner
from web.context import context
from web.hardware import CameraList, CameraState

routes = Blueprint("camera", __name__, url_prefix="/api")
MAX_PHOTO = 20 * 2**20
_one_photo = threading.Lock()  # several at once would not fit a small Pi's memory


def _jpeg(data: bytes | None, missing: str) -> Response:
    if data is None:
        raise NotFound(missing)
    return Response(data, mimetype="image/jpeg")


@routes.get("/cameras")
def listing() -> CameraList:
    return context().cameras.listing()


@routes.get("/camera")
def state() -> CameraState:
    return context().viewfinder.state()


@routes.post("/camera/area")
def area() -> CameraState:
    chosen = body.parsed()
    seen = chosen.pop("seen", None)
    context().viewfinder.set_area(chosen, seen)
    return state()


@routes.post("/camera/focus")
def focus() -> CameraState:
    context().viewfinder.focus()
    return state()


@routes.get("/camera/view.jpg")
def view() -> Response:
    return _jpeg(context().viewfinder.view(whole=owner.is_owner()), say("camera.no_picture"))


@routes.get("/question/picture.jpg")
@routes.get("/game/throws/<int:throw>/picture.jpg")
def picture(throw: int | None = None) -> Response:
    return _jpeg(context().viewfinder.picture(throw), say("camera.no_throw_picture"))


@routes.post("/photo")
def photo() -> dict[str, Any]:
    if not _one_photo.acquire(timeout=3):
        abort(503, say("camera.busy"))
    try:
        return context().viewfinder.read_photo(body.file(MAX_PHOTO, say("camera.photo")))
    finally:
        _one_photo.release()
