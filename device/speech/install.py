"""The optional step that sets a natural voice up, from its model hub or from a folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from device.speech.clips import vocabulary
from device.speech.piper import Piper
from device.speech.sound import SpeechError
from device.speech.voice import current_link
from scorekeeper.calls.style import stored
from scorekeeper.errors import Malformed
from scorekeeper.wording import say, section, shown

PACKAGE = "piper-tts>=1.3,<2"
HUB_NAME = re.compile(r"[a-z]{2,3}_[A-Z]{2}-\w+-\w+")
Show = Callable[[str], None]  # prints a line of progress


def usual_voice(data: Path) -> str:
    """Its name on the model hub, for the box's language."""
    return str(section("language.piper_voice", stored(data).language))


def _model_in(place: Path) -> Path:
    """The one model in a folder, or the one that is named, with its settings beside it."""
    models = sorted(place.glob("*.onnx")) if place.is_dir() else [place]
    if len(models) > 1:
        raise Malformed(say("speech.install.several", names=[each.name for each in models]))
    if not models or models[0].suffix != ".onnx" or not Path(f"{models[0]}.json").is_file():
        raise Malformed(say("speech.install.no_model", place=place))
    return models[0]


def _run(failure: str, folder: Path, *command: object) -> None:
    ran = subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, text=True, errors="replace"
    )
    if ran.returncode:
        why = (ran.stderr.strip() or ran.stdout.strip()).rpartition("\n")[2]
        raise SpeechError(say(f"speech.natural.{failure}", why=why))


def _on_path() -> Path | None:
    """Piper, if it is installed. Debian's "piper" is another program, for gaming mice."""
    if not (found := shutil.which("piper")):
        return None
    usage = subprocess.run([found, "--help"], capture_output=True, stdin=subprocess.DEVNULL)
    return Path(found).absolute() if b"--model" in usage.stdout + usage.stderr else None


def _own_piper(home: Path, show: Show) -> Path:
    """In an environment of its own, since it needs another numpy and has another licence."""
    programs = home / "piper" / "bin"
    if not (programs / "piper").exists():
        show(say("speech.natural.piper"))
        _run("piper_failed", home, sys.executable, "-m", "venv", "--clear", programs.parent)
        _run("piper_failed", home, programs / "pip", "install", "-q", "--no-cache-dir", PACKAGE)
    return programs / "piper"


def _home(data: Path) -> Path:
    """The service adds clips of names later, so the voice must belong to its user."""
    if sys.platform == "win32":
        raise SpeechError(say("speech.fault.not_linux"))
    import pwd

    data.mkdir(parents=True, exist_ok=True)
    if (owner := data.stat().st_uid) != os.geteuid():
        user = next((each.pw_name for each in pwd.getpwall() if each.pw_uid == owner), f"#{owner}")
        raise SpeechError(say("speech.install.owner", folder=data, user=user))
    home = current_link(data).parent
    home.mkdir(exist_ok=True)
    return home


def install(source: str, data: Path, show: Show, progress: Callable[[int, int], None]) -> None:
    """The voice in use goes on until the new one is complete."""
    local = _model_in(Path(source)) if os.path.exists(source) else None
    if not local and not HUB_NAME.fullmatch(source):
        raise Malformed(say("speech.install.no_source", source=shown(source)))
    home = _home(data)
    program = _on_path() if local else None  # a download needs the Python of our own Piper
    program = program or _own_piper(home, show)
    name = local.stem if local else source
    voice = Piper(Path(tempfile.mkdtemp(prefix=f"{name}.", dir=home)))
    try:
        voice.folder.chmod(0o755)
        (voice.folder / "clips").mkdir()
        voice.program.symlink_to(program)
        if not local:
            show(say("speech.natural.download", name=name))
            python = program.with_name("python")
            _run("download_failed", voice.folder, python, "-m", "piper.download_voices", name)
        for ending in ("", ".json"):  # the model, and its settings
            if local:
                shutil.copyfile(f"{local}{ending}", f"{voice.model}{ending}")
            else:
                (voice.folder / f"{name}.onnx{ending}").rename(f"{voice.model}{ending}")
        pieces = voice.clips.missing(vocabulary(voice.language))
        show(say("speech.natural.recording", count=len(pieces)))
        voice.record(pieces, progress=lambda made: progress(made, len(pieces)))
        _switch(current_link(data), voice.folder)
    except BaseException:
        shutil.rmtree(voice.folder)
        raise


def _switch(link: Path, folder: Path) -> None:
    """Point the link at the new voice in one step, then delete the old voice."""
    old, fresh = link.resolve(), folder / link.name
    fresh.symlink_to(folder.name)
    fresh.replace(link)
    if old.parent == link.parent.resolve() and old.name != link.name:
        shutil.rmtree(old, ignore_errors=True)


def remove(data: Path) -> None:
    """Back to espeak-ng. Piper, the model and the clips all go."""
    if current_link(data).parent.exists():
        shutil.rmtree(_home(data))
