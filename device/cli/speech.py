"""`tenk say` and `tenk voice`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from device.cli.options import PATH, as_sentence, config_file, config_from, data
from device.service.settings import Settings
from scorekeeper import wording
from scorekeeper.errors import Malformed

LONGEST = 1000  # characters: over a minute of speech


@click.command()
@click.argument("text")
@click.option("--out", type=PATH, metavar="FILE.wav", help="Write the sound here instead.")
@data
@config_file
def say(text: str, out: Path | None, file: Path | None, **flags: Any) -> None:
    """Speak as the game would: in its voice, at its volume, on its speaker."""
    from device.speech.sound import SpeechError
    from device.speech.speaker import Speaker
    from device.speech.text import clauses
    from device.speech.voice import Voice
    from scorekeeper.calls.style import stored

    if len(text) > LONGEST:
        raise Malformed(wording.say("speech.command.too_long", most=LONGEST, length=len(text)))
    if not clauses(text):
        raise Malformed(wording.say("speech.command.nothing"))
    config = Settings(config_from(file, **flags)).config
    if config.speaker == "none" and not out:
        raise click.ClickException(wording.say("speech.state.none"))
    style = stored(config.folder)
    text = style.respelt(text, [each.name for each in style.names])
    with as_sentence(SpeechError), closing(Voice(config.folder, style.language)) as speaker:
        speaker.prepare([text]).result()
        sound = speaker.sound(text).at_volume(style.volume)
        if out:
            out.write_bytes(sound.wav())
        else:
            Speaker(config.speaker).play(sound)


@click.command()
@click.argument("source", required=False, metavar="[NAME|FOLDER]")
@click.option("--remove", is_flag=True, help="Go back to espeak-ng, and free the space.")
@data
@config_file
def voice(source: str | None, remove: bool, file: Path | None, **flags: Any) -> None:
    """Set up a natural voice: a Piper voice by name, from its model hub, or from a folder."""
    from device.speech import install
    from device.speech.sound import SpeechError

    def progress(made: int, count: int) -> None:
        if sys.stdout.isatty():
            click.echo(f"{made / count:4.0%}\r", nl=False)

    if source and remove:
        raise Malformed(wording.say("speech.install.both"))
    folder = config_from(file, **flags).folder
    with as_sentence(SpeechError):
        if remove:
            install.remove(folder)
        else:
            install.install(source or install.usual_voice(folder), folder, click.echo, progress)
    click.echo(wording.say("speech.install.removed" if remove else "speech.install.done"))
