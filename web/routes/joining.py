"""What the printed card and the TV tell a newcomer: the codes to join by, and the buttons."""

import socket
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from typing import Literal
from urllib.parse import urlsplit

import segno
from flask import Blueprint, request
from segno.helpers import make_wifi_data

from web import owner
from web.context import context
from web.hardware import OwnNetwork

routes = Blueprint("joining", __name__)


@dataclass(frozen=True)
class Ways:
    address: str | None  # on the network that the Pi has joined; None while it is on its own
    by_name: str
    own: OwnNetwork | None
    unlocked: bool  # or else the hotspot's password is left out


def _is_on(own: OwnNetwork) -> bool:
    hotspot = ip_network(f"{urlsplit(own.address).hostname}/24", strict=False)
    return bool(request.remote_addr) and ip_address(str(request.remote_addr)) in hotspot


@routes.app_template_global()
def ways() -> Ways:
    """Whoever is on the hotspot has its password already."""
    address, own = context().address(), context().own_network
    name = socket.gethostname().partition(".")[0]
    hotspot = own if own and own.address == address else None
    return Ways(
        None if hotspot else address,
        f"http://{name}.local:{address.rpartition(':')[2]}",
        own,
        bool(hotspot and _is_on(hotspot)) or owner.is_owner(),
    )


@routes.app_template_global()
def buttons_fitted() -> Literal["none", "bank", "undo", "both"]:
    names = {button["name"] for button in context().panel.state()["buttons"]}
    if "button" in names:
        return "both" if "undo_button" in names else "bank"
    return "undo" if "undo_button" in names else "none"


@routes.app_template_filter()
def qr_code(what: str | OwnNetwork) -> str:
    """A picture, as a data URL, that opens an address or joins a network."""
    text = what if isinstance(what, str) else make_wifi_data(what.name, what.password, "WPA")
    return segno.make_qr(text, encoding="utf-8").svg_data_uri(scale=8, light="white")
