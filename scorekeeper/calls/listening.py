"""Follows a table, and hands on the calls of each event."""

from collections.abc import Callable, Sequence
from typing import TypedDict

from scorekeeper.calls.caller import Call, calls
from scorekeeper.calls.style import remembered
from scorekeeper.calls.tips import Tips
from scorekeeper.table.events import Event
from scorekeeper.table.table import Table


class TimedCall(TypedDict):
    t: float
    text: str


def listen(table: Table, hear: Callable[[Sequence[Call]], None]) -> Callable[[], None]:
    """`hear` runs under the table's lock, so it must only queue. Gives a function that ends it."""
    status, tips = table.snapshot.status, Tips()

    def tell(event: Event) -> None:
        nonlocal status
        before, status = status, event.snapshot.status
        found = calls(event, remembered(table.archive), before)
        if tip := tips.after(event, table.clock()):
            found += (Call(tip, lasting=True),)
        if found:
            hear(found)

    return table.subscribe(tell)


def transcript(table: Table, clock: Callable[[], float]) -> list[TimedCall]:
    """A list that grows by all that the box would say from now on, one entry to an event."""
    said: list[TimedCall] = []

    def note(found: Sequence[Call]) -> None:
        if text := " ".join(call.text for call in found if call.aloud):
            said.append({"t": round(clock(), 3), "text": text})

    listen(table, note)
    return said
