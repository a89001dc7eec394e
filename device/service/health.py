"""The checks behind `tenk doctor` and /healthz. A failed one says how to put it right."""

import os
import shutil
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TypedDict

import cv2
import numpy as np

from device.config import Config
from device.hardware import board
from device.hardware.pins import Parts
from device.service import network
from scorekeeper.calls import box
from scorekeeper.storage.rolling import is_plugged_in
from scorekeeper.table.snapshot import CameraFault
from scorekeeper.wording import joined, say

LOW_DISK = 20 * 2**20
OLDEST_OPENCV = (4, 11)
NODES = {"gpiochip*": "gpio", "video*": "video", "snd/pcm*p": "audio"}  # and who owns them


class Check(TypedDict):
    name: str
    ok: bool
    text: str


class Report(TypedDict):
    ok: bool
    checks: list[Check]


def _camera(config: Config, fault: CameraFault | None) -> tuple[bool, str]:
    if config.camera == "none":
        return True, say("doctor.camera.off")
    if fault:
        absent = say("doctor.camera.absent" if board.is_pi() else "doctor.camera.no_webcam")
        return False, fault.text if fault.expected else absent
    return True, say("doctor.camera.ok")


def _pins(pins: dict[str, int], faults: list[str]) -> tuple[bool, str]:
    if faults:
        return False, joined([*faults, say("doctor.pins.meanwhile")])
    parts = [say("doctor.pins.part", name=name, pin=pin) for name, pin in pins.items()]
    return True, say("doctor.pins.ok", parts=parts) if parts else say("doctor.pins.none")


def _permissions() -> tuple[bool, str]:
    closed = [
        group
        for pattern, group in NODES.items()
        if group != "gpio" or board.is_pi()  # many laptops have GPIO chips for their own use
        if any(not os.access(node, os.R_OK | os.W_OK) for node in Path("/dev").glob(pattern))
    ]
    if closed:
        return False, say("doctor.permissions.closed", groups=",".join(closed))
    return True, say("doctor.permissions.ok")


def _versions() -> tuple[bool, str]:
    here = Path(__file__).resolve().parents[2]
    for package in ("scorekeeper", "vision", "web"):  # common names, which others may have taken
        spec = find_spec(package)
        if not spec or not spec.origin or Path(spec.origin).resolve().parent.parent != here:
            return False, say("doctor.versions.in_the_way", package=package)
    if tuple(map(int, cv2.__version__.split(".")[:2])) < OLDEST_OPENCV:
        return False, say("doctor.versions.old_opencv", version=cv2.__version__)
    return True, say(
        "doctor.versions.ok",
        python=sys.version.split()[0],
        opencv=cv2.__version__,
        numpy=np.__version__,
        gpiozero=metadata.version("gpiozero"),
    )


def _room(folder: Path) -> tuple[bool, str]:
    if (free := shutil.disk_usage(folder).free) < LOW_DISK:
        return False, say("doctor.folder.full")
    return True, say("doctor.folder.ok", free=free / 2**30)


def _backups(folder: Path) -> tuple[bool, str]:
    """The folder itself is made with the first backup."""
    there = folder if os.path.isdir(folder) else folder.parent
    if is_plugged_in(folder) and os.access(there, os.W_OK | os.X_OK):
        return _room(there)
    return False, say("doctor.folder.no_backups", folder=folder)


def _address(config: Config) -> tuple[bool, str]:
    if config.host in network.EVERYWHERE and not network.lan_address():
        return False, say("doctor.address.no_network")
    return True, network.url(config.host, config.port)


def report(
    config: Config,
    camera_fault: CameraFault | None,
    parts: Parts,
    speech: box.SpeechReport | None = None,
    data_fault: str | None = None,
    port_fault: str | None = None,
) -> Report:
    findings = {
        "camera": _camera(config, camera_fault),
        "pins": _pins({name: config.gpio.pins[name] for name in parts.devices}, parts.faults),
        "speech": (speech.ok, speech.text) if speech else None,
        "permissions": _permissions(),
        "versions": _versions(),
        "data folder": (False, data_fault) if data_fault else _room(config.folder),
        "backups": _backups(config.backup_folder) if config.backup_folder else None,
        "address": (False, port_fault) if port_fault else _address(config),
    }
    checks: list[Check] = [
        {"name": name, "ok": found[0], "text": found[1]}
        for name, found in findings.items()
        if found
    ]
    return {"ok": all(check["ok"] for check in checks), "checks": checks}
