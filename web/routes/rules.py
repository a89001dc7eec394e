"""The new-game page, the rules page, and the rules that a family keeps under a name."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated, TypedDict

from flask import Blueprint, render_template, request

from scorekeeper.errors import Illegal, Malformed
from scorekeeper.game.names import MAX_NAME, Seated, Seats, check_name, name_key
from scorekeeper.game.state import Game
from scorekeeper.rules.declared import SETTINGS
from scorekeeper.rules.house import Rules
from scorekeeper.rules.presets import POINT_TABLES
from scorekeeper.schema import parse
from scorekeeper.view.state import state
from scorekeeper.wording import say
from web import body, house_rules
from web.context import context, zero
from web.house_rules import NamedRulesJson, Preview

routes = Blueprint("rules", __name__)


def _rules_name(value: object, field: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Malformed(say("new.editor.no_name"), field=field)
    return check_name(value)


@dataclass(frozen=True)
class Naming:
    name: Annotated[str, _rules_name]
    rules: Annotated[Rules, lambda value, _: house_rules.from_form(value)]
    replace: bool = True  # other rules of that name


@dataclass(frozen=True)
class Forgetting:
    name: Annotated[str, _rules_name]


@dataclass(frozen=True)
class Setup:
    """What the new-game page begins with."""

    players: Seats = ()
    rules: Rules = Rules()


class Named(TypedDict):
    named: list[NamedRulesJson]


def _named() -> list[NamedRulesJson]:
    named = context().table.archive.named_rules()
    return [house_rules.choice(name, rules) for name, rules in named.items()]


def _game() -> Game | None:
    """The past game that the address names, or else the one on the table."""
    table, wanted = context().table, request.args.get("game")
    return table.archive.load(wanted).game if wanted else table.snapshot.game


def _setup(game: Game | None) -> Setup:
    if game:
        return Setup(tuple(Seated(p.name, computer=p.computer) for p in game.players), game.rules)
    with suppress(Malformed):  # there has been no game, or the note came from a mangled backup
        return parse(Setup, context().table.archive.preference("last_game"), "game")
    return Setup()


@routes.get("/new")
def new_game() -> str:
    snapshot, setup = context().table.snapshot, _setup(_game())
    playing = snapshot.game and snapshot.game.winner is None
    changing = playing and "change" in request.args
    given = {
        "players": [{"name": each.name, "computer": each.computer} for each in setup.players],
        "changing": state(snapshot, zero()) if changing else None,
        "named": _named(),
        "standard": house_rules.choice(say("new.standard"), Rules()),
        "published": house_rules.published(),
        "tables": [
            {"name": say(f"presets.tables.{name}"), "points": asdict(each)}
            for name, each in POINT_TABLES.items()
        ],
        "preview": house_rules.preview(setup.rules),
    }
    return render_template(
        "new.html",
        given=given,
        rules=setup.rules,
        settings=SETTINGS.values(),
        max_name=MAX_NAME,
        in_progress=playing and not changing,
    )


@routes.get("/rules")
def rules_page() -> str:
    game, saved = _game(), context().table.snapshot.saved
    rules = game.rules if game else Rules()
    known = _named() + house_rules.published()
    return render_template(
        "rules.html",
        which="past" if request.args.get("game") else "current" if game else "standard",
        game_id=request.args.get("game") or (saved.id if saved else ""),
        known=next((each for each in known if each["rules"] == rules.to_json()), None),
        account=house_rules.account(rules, solo=game is not None and len(game.players) == 1),
    )


@routes.get("/api/rules/preview")
def preview() -> Preview:
    try:
        given = json.loads(request.args.get("rules", "{}"))
    except (ValueError, RecursionError):
        raise Malformed(say("new.editor.unreadable")) from None
    return house_rules.preview(house_rules.from_form(given))


@routes.get("/api/rules")
def named() -> Named:
    return {"named": _named()}


@routes.post("/api/rules")
def name_rules() -> Named:
    naming = body.read(Naming)
    archive = context().table.archive
    for name, rules in archive.named_rules().items():
        if name_key(name) == name_key(naming.name) and rules != naming.rules and not naming.replace:
            raise Illegal(say("new.editor.taken", name=name), taken=name)
    archive.name_rules(naming.name, naming.rules)
    return named()


@routes.post("/api/rules/forget")
def forget_rules() -> Named:
    context().table.archive.name_rules(body.read(Forgetting).name, None)
    return named()
