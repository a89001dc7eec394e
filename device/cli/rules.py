"""`tenk score`, and the options that choose a game's rules."""

import json
from collections.abc import Callable
from pathlib import Path

import click

from device.cli.options import as_json
from scorekeeper.errors import Malformed
from scorekeeper.rules import presets
from scorekeeper.rules.conflicts import ignored
from scorekeeper.rules.dice import check_dice
from scorekeeper.rules.house import Rules
from scorekeeper.rules.turn import judge
from scorekeeper.wording import language, say, shown

GAMES = "; ".join(sheet.name for sheet in presets.SHEETS)
TABLES = "; ".join(presets.POINT_TABLES)


def house_rules(command: Callable[..., None]) -> Callable[..., None]:
    about_rules = "House rules and points, laid over any preset."
    about_preset = f"A whole game: {GAMES}. Or a point table: {TABLES}."
    command = click.option("--rules", metavar="JSON|FILE", help=about_rules)(command)
    return click.option("--preset", help=about_preset)(command)


def chosen_rules(text: str | None, preset: str | None) -> Rules:
    """Warns on standard error of any rule that was asked for and can have no effect."""
    try:
        inline = text is None or text.lstrip().startswith(("{", "["))
        given = json.loads((text or "{}") if inline else Path(str(text)).read_bytes())
    except (ValueError, RecursionError) as error:
        raise Malformed(say("rules.score.not_json", error=error)) from None
    rules = Rules.from_json(given)
    if preset is not None:
        if not (base := presets.preset(preset)):
            names = f"{GAMES}; {TABLES}"
            raise Malformed(say("rules.score.no_preset", name=shown(preset), names=names))
        rules = base.with_changes(given)
    for key, why in ignored(rules).items():
        click.echo(say("rules.score.ignored", key=key, why=why), err=True)
    return rules


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("dice", nargs=-1)
@house_rules
@as_json
def score(dice: tuple[str, ...], rules: str | None, preset: str | None, json_lines: bool) -> None:
    """Show the points and keeps of one throw, such as 1 1 5 2 3 4."""
    from scorekeeper.view.state import throw_worth

    faces = check_dice([int(each) if each.isdecimal() and len(each) < 9 else each for each in dice])
    chosen = chosen_rules(rules, preset)
    if len(faces) > chosen.dice:
        raise Malformed(say("rules.score.too_many", dice=chosen.dice, count=len(faces)))
    worth = throw_worth(faces, chosen)
    if json_lines:
        click.echo(json.dumps(worth))
        return
    click.echo(say(f"rules.score.{'points' if worth['keeps'] else 'zero'}", points=worth["points"]))
    for keep in worth["keeps"]:
        why = ", ".join(each["name"] for each in keep["combinations"])
        click.echo(say("rules.score.keep", kept=language.faces(keep["dice"]), why=why, **keep))
    if (outcome := judge(faces, chosen).outcome) in ("win", "wipe"):
        click.echo(say(f"rules.score.{outcome}"))
