"""`tenk replay`."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from device.cli.options import PATH, as_json
from device.cli.rules import chosen_rules, house_rules
from scorekeeper.errors import Malformed
from scorekeeper.wording import language, say, shown

if TYPE_CHECKING:
    from device.recording.playback import Playback


def _times(text: str) -> list[float]:
    try:
        times = [float(each) for each in text.split(",") if each.strip()]
    except ValueError:
        times = [-1]
    if not all(0 <= each < math.inf for each in times):
        raise Malformed(say("recording.bad_presses", text=shown(text)))
    return times


def _print(playback: "Playback", json_lines: bool) -> None:
    from scorekeeper.table.recording import Score

    result, game = playback.result(), playback.table.snapshot.require().game
    if not json_lines:
        for throw in result["throws"]:
            name = "" if throw["player"] is None else game.players[throw["player"]].name
            click.echo(f"{throw['t']:7.2f} s  {name}: {language.faces(throw['dice'])}")
        if result["question"]:
            click.echo(say("recording.unanswered", text=result["question"]["text"]))
        click.echo(", ".join(f"{player.name} {player.total:,}" for player in game.players))
    if playback.recorded and playback.recorded != Score.of(game):
        totals = ", ".join(f"{total:,}" for total in playback.recorded.totals)
        click.echo(say("recording.differs", totals=totals), err=True)
    click.echo(json.dumps(result))


@click.command()
@click.argument("source", type=PATH, metavar="VIDEO|RECORDING")
@click.option("--players", metavar="Ann,Bob", help="For a video.")
@click.option("--press", default="", metavar="9.5,21", help="When the button was pressed.")
@click.option("--retrack", is_flag=True, help="Track a recording's frames again.")
@house_rules
@as_json
def replay(
    source: Path,
    players: str | None,
    press: str,
    retrack: bool,
    rules: str | None,
    preset: str | None,
    json_lines: bool,
) -> None:
    """Play a video or a recording through the live path, saving nothing."""
    from device.pictures import why_unreadable
    from device.recording import folder
    from device.recording.replay import Replay
    from vision.media.photo import UnreadableError
    from vision.media.video import Video

    presses, chosen = _times(press), chosen_rules(rules, preset)
    video = Replay(players.split(","), chosen) if players is not None else None
    try:
        if (video or source.exists()) and folder.is_recording(source):
            if video or presses or rules or preset:
                click.echo(say("recording.has_its_own"), err=True)
            for playback in folder.games(source, retrack):
                _print(playback, json_lines)
        elif retrack or not video:
            raise Malformed(
                say("recording.only_recordings" if retrack else "recording.needs_players")
            )
        else:
            film = Video(source)
            video.play(film.frames(), presses)
            _print(video, json_lines)
            film.require_whole()
    except UnreadableError as error:
        raise click.ClickException(f"{source}: {why_unreadable(error)}") from None
