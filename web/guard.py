"""Checks every request: keeps other web sites out, and holds each route to its role."""

import ipaddress
import re
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from scorekeeper.wording import say
from web import owner, roles
from web.context import Context
from web.roles import Role

# No public name server answers for these, so no outside site can point one of them at us.
LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")
HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::\d{1,5})?")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",  # an <img> on another site sends no Origin
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_local(host: str, also: tuple[str, ...] = ()) -> bool:
    if not (match := HOST.fullmatch(host.lower())):
        return False
    name = match[1] or match[2]
    if name in also:
        return True
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return not match[1] and ("." not in name or name.endswith(LOCAL_ENDINGS))


def _from_here(url: str, host: str) -> bool:
    try:
        return urlsplit(url).netloc.lower() == host.lower()
    except ValueError:
        return False


def install(app: Flask, given: Context) -> None:
    @app.before_request
    def check() -> None:
        host, role = request.headers.get("Host", ""), roles.needed()
        if not is_local(host, given.hosts):
            abort(403, say("server.foreign_name"))
        is_change = request.method not in ("GET", "HEAD", "OPTIONS")
        # Another site may link to any of our pages, which do nothing until they are used.
        private = is_change or (role is not Role.ANYONE and request.path.startswith("/api/"))
        source = request.headers.get("Origin", request.referrer if private else None)
        foreign = private and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign or (source is not None and not _from_here(source, host)):
            abort(403, say("server.foreign_page"))
        is_open = role is Role.ANYONE or (role is Role.GUEST and given.owners.guests_may_play)
        if not is_open and not owner.is_owner():
            owner.refuse()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
