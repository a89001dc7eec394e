"""`tenk forget-pin`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from device import config as settings
from device.cli.options import config_file, config_from, data
from device.service.settings import Settings


@click.command("forget-pin")
@data
@config_file
def forget_pin(file: Path | None, **flags: Any) -> None:
    """Clear a forgotten PIN and the owner's devices, from the next start on."""
    from device.hardware.panel import PRESSED
    from device.service import owners

    config = config_from(file, **flags)
    if config.pin and (path := settings.find(file)):
        settings.remove_pin(path)
    if config.folder.exists():
        Settings(replace(config, pin=None)).change(pin=None)
    for name in (owners.FILE, PRESSED):  # a broken button locks the owner out too
        (config.folder / name).unlink(missing_ok=True)
    click.echo("The PIN is cleared. Start the scorekeeper again.")
