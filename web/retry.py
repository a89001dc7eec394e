"""Makes a retry safe: a request that repeats an `Idempotency-Key` gets the first one's reply."""

import threading
import zlib
from dataclasses import dataclass, field

from flask import Flask, Response, abort, g, request

from scorekeeper.wording import say

REMEMBERED = 64  # replies
SAFE_TO_REPEAT = ("owner.unlock", "camera.photo", "game.try_out")
PATIENCE = 5  # seconds that a repeat waits for the first request to finish


@dataclass
class _First:
    done: threading.Event = field(default_factory=threading.Event)
    reply: bytes | None = None  # only a success is kept: a refusal changed nothing


def install(app: Flask) -> None:
    """After the guard, so that a repeat needs the same role."""
    lock, firsts = threading.Lock(), dict[tuple[str, str], _First]()

    @app.before_request
    def repeat() -> Response | None:
        key = request.headers.get("Idempotency-Key", "")[:200]
        if not key or request.method == "GET" or request.endpoint in SAFE_TO_REPEAT:
            return None
        while True:
            with lock:
                first = firsts.get((request.path, key))
                if not first or (first.done.is_set() and first.reply is None):
                    g.first = firsts[request.path, key] = _First()
                    if len(firsts) > REMEMBERED:
                        del firsts[next(iter(firsts))]
                    return None
            if not first.done.wait(PATIENCE):
                abort(503, say("server.still_working"))
            if first.reply is not None:
                return Response(zlib.decompress(first.reply), mimetype="application/json")

    @app.after_request
    def remember(response: Response) -> Response:
        if first := g.get("first"):
            if response.status_code == 200:
                first.reply = zlib.compress(response.get_data(), 1)  # a score sheet is long
            first.done.set()
        return response
