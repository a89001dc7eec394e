"""The Voice page, its settings, and the calls that phones speak."""

import secrets
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import count
from typing import Annotated, TypedDict, get_args

from flask import Blueprint, abort, current_app, render_template
from flask.blueprints import BlueprintSetupState

from scorekeeper.calls import style as styles
from scorekeeper.calls.box import SpeechReport
from scorekeeper.calls.caller import Call
from scorekeeper.calls.listening import listen
from scorekeeper.game.names import check_name, name_key
from scorekeeper.view.news import word_for_zero
from scorekeeper.wording import say
from web import body, owner
from web.context import Context, context
from web.hardware import NaturalVoice, VoiceState

routes = Blueprint("speech", __name__)
RECENT = 12  # events' calls kept for pages that poll
REGULARS = 12  # names offered besides those in the game and those already respelt


class CallJson(TypedDict):
    text: str
    lasting: bool
    aloud: bool


class CalledJson(TypedDict):
    """The calls of one event."""

    id: str
    age: float  # seconds
    calls: list[CallJson]


class ReportJson(TypedDict):
    ok: bool
    text: str
    speaking: bool


class SpeechJson(TypedDict):
    style: dict[str, object]
    speaker: ReportJson


class Feed:
    """Sends the calls to every page, and keeps the latest for those that poll."""

    def __init__(self, given: Context) -> None:
        run = secrets.token_hex(4)  # so that no id comes again after a restart
        self._ids = (f"{run}-{number}" for number in count())
        self._streams = given.streams
        self._recent: deque[tuple[float, CalledJson]] = deque(maxlen=RECENT)
        listen(given.table, self._send)

    def _send(self, found: Sequence[Call]) -> None:
        listed = [CallJson(text=c.text, lasting=c.lasting, aloud=c.aloud) for c in found]
        called = CalledJson(id=next(self._ids), age=0, calls=listed)
        self._recent.append((time.monotonic(), called))
        self._streams.publish("calls", {"called": [called]})

    def recent(self) -> list[CalledJson]:
        now = time.monotonic()
        return [{**called, "age": round(now - at, 2)} for at, called in self._recent.copy()]


@routes.record_once
def _follow(state: BlueprintSetupState) -> None:
    state.app.extensions["calls"] = Feed(state.app.extensions["context"])


@routes.get("/api/calls")
def recent() -> dict[str, list[CalledJson]]:
    return {"called": current_app.extensions["calls"].recent()}


def _report(report: SpeechReport | None = None) -> ReportJson:
    box = context().announcer
    ok, text, speaking = report or (
        box.report() if box else SpeechReport(True, say("speech.state.none"))
    )
    return {"ok": ok, "text": text, "speaking": speaking}


@routes.get("/api/speech")
def settings() -> SpeechJson:
    return {"style": asdict(styles.remembered(context().table.archive)), "speaker": _report()}


@routes.post("/api/speech")
def change() -> SpeechJson:
    styles.change(context().table.archive, body.parsed())
    if box := context().announcer:
        box.restyle()
    return settings()


@dataclass(frozen=True)
class Sample:
    name: Annotated[str, check_name] | None = None
    zero: bool = False


class SampleJson(ReportJson):
    call: str


@routes.post("/api/speech/test")
def sample() -> SampleJson:
    """`ok` is whether it was played: someone who tests the speaker means there to be one."""
    wanted, style = body.read(Sample), styles.remembered(context().table.archive)
    if wanted.name:
        call = say("calls.up", name=style.said(wanted.name))
    elif wanted.zero:
        call = say("calls.later.zero", word=word_for_zero(style.zero))
    else:
        call = say("calls.later.scored", points=150, so_far=500)
    report = _report(box.sample(call) if (box := context().announcer) else None)
    return {**report, "ok": report["speaking"], "call": call}


def _natural() -> NaturalVoice:
    return context().natural_voice or abort(409, say("speech.fault.not_linux"))


@dataclass(frozen=True)
class Natural:
    wanted: bool


@routes.get("/api/speech/natural")
def natural() -> VoiceState:
    return _natural().state()


@routes.post("/api/speech/natural")
def change_natural() -> VoiceState:
    if body.read(Natural).wanted:
        _natural().set_up()
    else:
        _natural().remove()
    return natural()


@routes.get("/speech")
def page() -> str:
    table = context().table
    style, game = styles.remembered(table.archive), table.snapshot.game
    offered = [player.name for player in game.players] if game else []
    offered += [regular.name for regular in table.archive.regulars()[:REGULARS]]
    names: dict[str, str] = {}
    for name in (*offered, *(each.name for each in style.names)):
        names.setdefault(name_key(name), name)
    return render_template(
        "speech.html",
        style=style,
        details=get_args(styles.Detail),
        names=list(names.values()),
        speaker=_report(),
        offers_natural=context().natural_voice and owner.is_owner(),
    )
