"""`tenk export` and `tenk import`."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

import click

from device.cli.options import config_file, config_from, data
from scorekeeper.wording import say


@click.command()
@click.option("--csv", "as_sheet", is_flag=True, help="A row for each turn, instead of a backup.")
@data
@config_file
def export(as_sheet: bool, file: Path | None, **flags: Any) -> None:
    """Print every game as a JSON backup, even while the scorekeeper runs."""
    from scorekeeper.storage import backup, spreadsheet
    from scorekeeper.storage.archive import backup_folders
    from scorekeeper.storage.folder import read_store

    config = config_from(file, **flags)
    store, warning = read_store(config.folder, backup_folders(config.folder, config.backup_folder))
    with closing(store):
        games = store.transcripts()
        if as_sheet:
            pieces = spreadsheet.as_csv(game.replay() for game in games)
        else:
            pieces = backup.as_json(games, store.head.current, store.notes)
        for piece in pieces:
            click.echo(piece.encode(), nl=False)
    if warning:
        raise click.ClickException(say("backup.incomplete", warning=warning))


@contextmanager
def _seekable(source: IO[bytes], most: int) -> Iterator[IO[bytes]]:
    """A backup is read twice, so what comes down a pipe waits in a file."""
    if source.seekable():
        yield source
        return
    with tempfile.TemporaryFile() as copy:
        while copy.tell() <= most and copy.write(source.read(2**20)):
            pass
        yield copy


@click.command("import")
@click.argument("source", type=click.File("rb"), metavar="BACKUP")
@data
@config_file
def restore(source: IO[bytes], file: Path | None, **flags: Any) -> None:
    """Add a backup's games. While the scorekeeper runs, use its History page instead."""
    from scorekeeper.storage import backup
    from scorekeeper.table.table import Table

    with _seekable(source, backup.MAX_BYTES) as content:
        games, config = backup.Backup(content), config_from(file, **flags)
        with closing(Table(config.folder, backups=config.backup_folder)) as table:
            if table.archive.warning:
                click.echo(table.archive.warning, err=True)
            imported = table.restore(games)
    click.echo(" ".join([say("backup.added", count=imported.games), *imported.remarks()]))
