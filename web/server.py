"""Serves the application with waitress, inside this process."""

import logging
import socket
import sys
import threading

from flask import Flask
from waitress.server import create_server

from scorekeeper.storage.backup import MAX_BYTES
from web.routes.history import MAX_DOWNLOADS
from web.stream import MAX_STREAMS

SPARE_THREADS = 8  # for pages and moves while every stream and download is taken
STALLED = 30  # seconds in which a client takes nothing, after which it is hung up on
WAITING = 2**18  # bytes of a reply; at 1 MB waitress would put them on a disk that may be full


def listen(host: str, port: int) -> socket.socket:
    """Claim the port early, so that a port in use stops the program before anything is changed."""
    return socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
    )


def serve(app: Flask, listener: socket.socket) -> threading.Thread:
    """Start serving in the background, for as long as the process lives."""
    logging.getLogger("waitress").setLevel(logging.WARNING)  # phones hang up all the time
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    if sys.platform == "linux":  # waitress alone would wait for ever, and hold a thread
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED * 1000)
    server = create_server(
        app,
        sockets=[listener],
        threads=MAX_STREAMS + MAX_DOWNLOADS + SPARE_THREADS,
        connection_limit=400,
        channel_request_lookahead=1,  # notices a closed stream at once
        max_request_body_size=MAX_BYTES + 2**20,  # so that it is a route that refuses, in JSON
        max_request_header_size=32 * 1024,
        outbuf_high_watermark=WAITING,
        recv_bytes=2**16,
        clear_untrusted_proxy_headers=False,  # they show that the sender is not this machine
        asyncore_use_poll=True,
        ident="ten-thousand",
    )
    thread = threading.Thread(target=server.run, name="web", daemon=True)
    thread.start()
    return thread
