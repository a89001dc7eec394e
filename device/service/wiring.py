"""Wires everything together, and keeps it running until it is told to stop."""

import errno
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import segno

from device.config import Config
from device.eye import Eye
from device.hardware import board, cameras
from device.hardware.camera_choice import CameraChoice
from device.hardware.panel import Panel
from device.pictures import why_unreadable
from device.recording.recorder import Recorder, RecordingEye
from device.service import appliance, health, network
from device.service.camera_loop import CameraLoop
from device.service.clock import Clock
from device.service.owners import Owners
from device.service.settings import Settings
from device.service.system import System
from device.service.viewfinder import Viewfinder
from device.speech.announcer import Announcer
from device.speech.natural import NaturalVoice
from scorekeeper.computer.thread import Computers
from scorekeeper.table.table import Table
from scorekeeper.wording import joined, say
from vision.media.photo import UnreadableError
from vision.media.webcam import CameraError
from vision.reader.search import Reader
from vision.tracker.tracker import Tracker
from web import server
from web.app import create_app
from web.context import Context
from web.stream import Streams

log = logging.getLogger(__name__)
HUNG = 20  # seconds without progress before the watchdog is left to restart the service
Rig = Callable[[Table], tuple[cameras.Opener, Any]]  # another camera, and a pin factory


class StartError(Exception):
    """The scorekeeper cannot start. The message says why."""


def claim_port(config: Config) -> socket.socket:
    try:
        return server.listen(config.host, config.port)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise StartError(say("server.port_in_use", port=config.port)) from None
        raise StartError(
            say("server.cannot_serve", host=config.host, port=config.port, reason=error)
        ) from None


def _tell_systemd(message: bytes) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message, "\0" + address[1:] if address[0] == "@" else address)


class Scorekeeper:
    """The whole running product. Everything that it opens is closed with `stack`."""

    def __init__(
        self,
        config: Config,
        stack: ExitStack,
        rig: Rig | None = None,
        record: tuple[Path, int] | None = None,
    ) -> None:
        listener = claim_port(config)
        self._settings = settings = Settings(replace(config, port=listener.getsockname()[1]))
        self._config = config = settings.config
        self._cameras = choice = CameraChoice(replace(config, camera="demo") if rig else config)
        try:
            opener = (
                None if rig else cameras.opener(config, lambda: bool(table.snapshot.saved), choice)
            )
        except CameraError as error:
            raise StartError(cameras.fault_of(error).text) from None
        except (UnreadableError, OSError) as error:
            reason = f"{error.strerror}." if isinstance(error, OSError) else why_unreadable(error)
            raise StartError(
                say("server.no_such_camera", camera=config.camera, reason=reason)
            ) from None
        clock = Clock(board.is_installed())
        table: Table = stack.enter_context(
            closing(Table(config.folder, backups=config.backup_folder, date=clock.now))
        )
        if table.archive.warning:
            log.warning("%s", table.archive.warning)
        self.table = table
        self._announcer = stack.enter_context(
            closing(Announcer(table, config.speaker, config.folder))
        )
        opener, factory = rig(table) if rig else (opener, None)

        self._panel = Panel(table, config, stack, factory)

        reader = Reader()
        if record:
            recorder = stack.enter_context(closing(Recorder(record[0], table, record[1])))
            eye: Eye = RecordingEye(table, Tracker(reader), recorder)
        else:
            eye = Eye(table, Tracker(reader))
        self._loop = loop = CameraLoop(opener, eye, table) if opener else None
        box = None
        if board.is_installed():
            box = appliance.Appliance(config, self._announcer.announce)
            stack.enter_context(closing(box)).start()
        real_panel = None if rig else self._panel  # the demo's players would press for anyone
        app = create_app(
            Context(
                table,
                Streams(table),
                Viewfinder(table, reader, eye.tracker, config.folder, loop),
                choice,
                self._panel,
                self.health,
                self.address,
                System(settings, self._panel, self._apply, box),
                Owners(settings, real_panel, self._announcer.announce, claimable=bool(box)),
                config.hosts,
                announcer=self._announcer,
                natural_voice=NaturalVoice(config.folder) if sys.platform == "linux" else None,
                clock=clock,
                own_network=network.own_network(config),
                is_pi=board.is_pi() or self._panel.is_wired(),
            )
        )
        stack.enter_context(closing(Computers(table)))
        if loop:
            loop.start()
            stack.callback(loop.stop)
        else:
            log.info("There is no camera. Tap in the dice on the page.")
        self._web = server.serve(app, listener)

    def _apply(self, config: Config) -> None:
        """Take up what the System page has changed."""
        self._announcer.use(config.speaker)
        self._cameras.mains_hz = config.mains_hz

    def address(self) -> str:
        return network.url(self._config.host, self._config.port)

    def is_alive(self) -> bool:
        looking = not self._loop or time.monotonic() - self._loop.beat < HUNG
        return looking and self.table.answers_within(HUNG)

    def health(self) -> dict[str, Any]:
        status = self.table.snapshot.status
        speech = self._announcer.report()
        config = replace(self._config, camera=self._cameras.chosen)
        data_fault = joined([self.table.archive.warning, self._settings.warning])
        report = health.report(config, status.camera_fault, self._panel.opened, speech, data_fault)
        return {
            **report,
            "alive": self.is_alive(),
            "table": status.activity,
            "warning": self.table.archive.warning,
        }

    def run(self) -> None:
        """Show the address, then feed systemd's watchdog until a signal comes."""
        sys.setswitchinterval(0.002)  # so that a move gets its turns while the coach is solving
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        print(say("server.open", address=self.address()), flush=True)
        with suppress(UnicodeEncodeError):
            segno.make_qr(self.address()).terminal(sys.stdout, compact=True, border=2)
        sys.stdout.flush()
        _tell_systemd(b"READY=1")
        while not stopping.wait(2):
            if not self._web.is_alive():
                raise StartError(say("server.stopped"))
            self._cameras.ask_permission()
            if self.is_alive():
                _tell_systemd(b"WATCHDOG=1")
