"""What the pages are given to work with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import current_app

from scorekeeper.calls.box import Announcing
from scorekeeper.calls.style import remembered
from scorekeeper.table.table import Table
from web.hardware import Cameras, Clock, NaturalVoice, Owners, OwnNetwork, Panel, System, Viewfinder
from web.stream import Streams


@dataclass(frozen=True)
class Context:
    table: Table
    streams: Streams
    viewfinder: Viewfinder
    cameras: Cameras
    panel: Panel
    health: Callable[[], dict[str, Any]]
    address: Callable[[], str]  # the numeric URL by which phones reach this server
    system: System
    owners: Owners
    hosts: tuple[str, ...] = ()  # names to answer to, besides the local ones
    announcer: Announcing | None = None  # of the box's own speaker
    natural_voice: NaturalVoice | None = None
    clock: Clock | None = None
    own_network: OwnNetwork | None = None
    is_pi: bool = False  # or else no advice is given on ribbon cables and pins


def context() -> Context:
    found: Context = current_app.extensions["context"]
    return found


def zero() -> str:
    """The family's word for one, if it has any."""
    return remembered(context().table.archive).zero
