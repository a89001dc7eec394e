"""Server-sent events: STATE after each stored change, and named events for all the rest."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from queue import Empty, SimpleQueue

from flask import Response, abort, request

from scorekeeper.calls.style import remembered
from scorekeeper.table.events import Event, HistoryChanged
from scorekeeper.table.snapshot import Snapshot
from scorekeeper.table.table import Table
from scorekeeper.view.state import state
from scorekeeper.view.status import status_json
from scorekeeper.wording import say, translated
from web.language import asked_for

MAX_STREAMS = 60  # each holds one of the server's threads
HEARTBEAT = 3  # seconds
LIFETIME = 300  # seconds; a sleeping phone never closes its stream, and a waking one reconnects
BEHIND = 256  # messages that a stream may lag before it is ended
Message = Callable[[str], str]  # given a language


def _message(name: str | None, data: Callable[[], object]) -> Message:
    """Encoded once a language, by the first stream that sends it, outside the table's lock."""
    opening = f"event: {name}\n" if name else ""
    lock = threading.Lock()  # or every stream would encode it, having all woken at once
    english = cache(data)

    @cache
    def text(language: str) -> str:
        return f"{opening}data: {json.dumps(translated(english(), language))}\n\n"

    def encoded(language: str) -> str:
        with lock:
            return text(language)

    return encoded


class Streams:
    def __init__(self, table: Table) -> None:
        self._table, self._lock = table, threading.Lock()
        self._queues: set[SimpleQueue[Message]] = set()
        self._shown = table.snapshot
        table.subscribe(self._follow)

    def publish(self, name: str, data: object) -> None:
        """Send a named event to every page."""
        with self._lock:
            self._put(_message(name, lambda: data))

    def _game(self, snapshot: Snapshot) -> Message:
        if not snapshot.saved:
            return _message("no-game", dict)
        return _message(None, lambda: state(snapshot, remembered(self._table.archive).zero))

    def _status(self, snapshot: Snapshot) -> Message:
        archive = self._table.archive
        return _message("status", lambda: status_json(snapshot.status, remembered(archive).zero))

    def _put(self, message: Message) -> None:
        for queue in self._queues:
            if queue.qsize() < BEHIND:
                queue.put(message)

    def _follow(self, event: Event) -> None:
        with self._lock:
            before, now = self._shown, event.snapshot
            self._shown = now
            if now.version != before.version:
                self._put(self._game(now))
            if isinstance(event, HistoryChanged):
                self._put(_message("history", dict))
            if now.status != before.status:
                self._put(self._status(now))

    def open(self) -> Response:
        queue = SimpleQueue[Message]()
        with self._lock:
            if len(self._queues) >= MAX_STREAMS:
                abort(503, say("server.streams", most=MAX_STREAMS))
            self._queues.add(queue)
            queue.put(self._game(self._shown))
            queue.put(self._status(self._shown))

        def leave() -> None:
            with self._lock:
                self._queues.discard(queue)

        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        response = Response(self._send(queue, asked_for(), has_left), mimetype="text/event-stream")
        response.call_on_close(leave)
        return response

    def _send(
        self, queue: SimpleQueue[Message], language: str, has_left: Callable[[], bool]
    ) -> Iterator[str]:
        opened = beat = time.monotonic()
        while (now := time.monotonic()) - opened < LIFETIME and not has_left():
            # A table that hangs must not look alive.
            if now - beat >= HEARTBEAT and self._table.answers_within(1):
                beat = now
                yield "event: heartbeat\ndata: {}\n\n"
            with suppress(Empty):
                text = queue.get(timeout=1)(language)
                if queue.qsize() >= BEHIND - 1:
                    return
                # A move brings several messages, and each write costs every phone a thread switch.
                while not queue.empty():
                    text += queue.get()(language)
                yield text
