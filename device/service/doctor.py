"""`tenk doctor`: tries the hardware and the installation, or asks the running scorekeeper."""

import http.client
import json
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from device.config import Config
from device.hardware import cameras
from device.hardware.camera_choice import CameraChoice
from device.hardware.pins import open_parts
from device.hardware.signals import CUES, Signals
from device.service import health, network
from device.service.settings import Settings
from device.service.wiring import StartError, claim_port
from device.speech import output
from scorekeeper.errors import StorageError
from scorekeeper.storage.archive import backup_folders
from scorekeeper.storage.folder import inspect
from scorekeeper.table.snapshot import CameraFault
from scorekeeper.wording import joined, say
from vision.media.photo import UnreadableError
from vision.media.webcam import CameraError

PATIENCE = 15  # seconds to wait for a press


def _ask_server(config: Config) -> health.Report | None:
    """A running scorekeeper holds the camera and the pins, so only it can say how they are."""
    host = "127.0.0.1" if config.host in network.EVERYWHERE else config.host
    try:
        with closing(http.client.HTTPConnection(host, config.port, timeout=10)) as connection:
            connection.request("GET", "/healthz")
            answer = json.load(connection.getresponse())
    except (OSError, ValueError, http.client.HTTPException):
        return None
    ours = isinstance(answer, dict) and {"alive", "checks"} <= answer.keys()
    return cast(health.Report, answer) if ours else None


def _camera_fault(config: Config) -> CameraFault | None:
    try:
        if open_camera := cameras.opener(config, lambda: False):
            with closing(open_camera()) as camera:
                camera.read()
    except (CameraError, UnreadableError, OSError) as error:
        return cameras.fault_of(error)
    return None


def examine(config: Config) -> health.Report:
    port_fault = None
    try:
        claim_port(config).close()
    except StartError as error:
        if answer := _ask_server(config):
            return answer
        port_fault = str(error)
    try:
        warning = inspect(config.folder, backup_folders(config.folder, config.backup_folder))
    except StorageError as error:
        warning = str(error)
    settings = Settings(config)
    data_fault = joined([warning, settings.warning])
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        parts = open_parts(config.gpio, Path(scratch), stack)
    speech = output.examine(settings.config.speaker, config.folder)
    chosen = replace(config, camera=CameraChoice(config).chosen)
    return health.report(chosen, _camera_fault(config), parts, speech, data_fault, port_fault)


def _try_button(button: Any, name: str, pin: int, show: Callable[[str], None]) -> str | None:
    called = say(f"setup.press.{name}")
    if button.is_pressed:
        return say("setup.press.stuck", button=called)
    show(say("setup.press.now", button=called))
    heard = button.wait_for_press(PATIENCE)
    return None if heard else say("setup.press.silent", button=called, pin=pin)


def try_by_hand(config: Config, show: Callable[[str], None], ask: Callable[[str], bool]) -> bool:
    """Play each signal and wait for a press. True if every part that is fitted works."""
    pins = config.gpio.pins
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        parts, faults = open_parts(config.gpio, Path(scratch), stack)
        if faults:
            faults.append(say("doctor.by_hand.stop_service"))
        outputs: list[str] = [name for name in ("led", "buzzer") if name in parts]
        for cue in CUES if outputs else ():
            show(say("doctor.by_hand.signal", cue=cue))
            with closing(Signals(parts.get("led"), parts.get("buzzer"), time.sleep)) as signals:
                signals.cue(cue)
        for name in outputs:
            if not ask(say(f"doctor.by_hand.ask_{name}")):
                faults.append(say(f"doctor.by_hand.{name}", pin=pins[name]))
        for name in ("button", "undo_button"):
            if name in parts and (fault := _try_button(parts[name], name, pins[name], show)):
                faults.append(fault)
    for line in faults or [say("doctor.by_hand.ok" if parts else "doctor.by_hand.nothing")]:
        show(line)
    return not faults
