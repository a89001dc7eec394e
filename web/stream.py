"""Server-sent events: STATE after each stored change, and named events for all the rest."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from queue import Empty, Full, Queue

from flask import Response, abort, request

from scorekeeper.live import LivePlay, Status
from scorekeeper.table import Snapshot

MAX_STREAMS = 60  # each holds one of the server's threads
HEARTBEAT = 5  # seconds
LIFETIME = 300  # seconds; a sleeping phone never closes its stream, and a waking one reconnects
BEHIND = 256  # events that a stream may lag before it is ended


class _Event:
    """Encoded once, by the first stream that sends it, and outside the table's lock."""

    def __init__(self, change: Snapshot | Status) -> None:
        self._change = change

    @cached_property
    def text(self) -> str:
        if isinstance(self._change, Status):
            return f"event: status\ndata: {json.dumps(self._change.to_json())}\n\n"
        if not self._change.saved:
            return "event: no-game\ndata: {}\n\n"
        return f"data: {json.dumps(self._change.state)}\n\n"


class Streams:
    def __init__(self, live: LivePlay) -> None:
        self._live = live
        self._queues: set[Queue[_Event]] = set()
        live.table.listen(self._publish)
        live.listen(self._publish)

    def _publish(self, change: Snapshot | Status) -> None:
        event = _Event(change)
        for queue in self._queues:
            with suppress(Full):
                queue.put_nowait(event)

    def open(self) -> Response:
        table, queue = self._live.table, Queue[_Event](BEHIND)
        with table.lock:
            if len(self._queues) >= MAX_STREAMS:
                abort(503, f"{MAX_STREAMS} screens are watching already; poll /api/game instead.")
            self._queues.add(queue)
            queue.put(_Event(table.snapshot))
            queue.put(_Event(self._live.status))

        def leave() -> None:
            with table.lock:
                self._queues.discard(queue)

        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        response = Response(_send(queue, has_left), mimetype="text/event-stream")
        response.call_on_close(leave)
        return response


def _send(queue: Queue[_Event], has_left: Callable[[], bool]) -> Iterator[str]:
    opened = beat = time.monotonic()
    while (now := time.monotonic()) - opened < LIFETIME and not has_left() and not queue.full():
        if now - beat >= HEARTBEAT:
            beat = now
            yield "event: heartbeat\ndata: {}\n\n"
        with suppress(Empty):
            yield queue.get(timeout=1).text
