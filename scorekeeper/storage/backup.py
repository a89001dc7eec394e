"""The JSON backup, which loses nothing: written and read a game at a time.

A game with a move that does not fit was mangled on its way, unless the backup lists its checksum,
which shows that it is just as we wrote it. Whatever we export, we import. A game that still plays
but has lost its checksum is imported with a remark.
"""

import codecs
import hashlib
import io
import json
import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import ijson  # type: ignore[import-untyped,unused-ignore]

from scorekeeper import schema
from scorekeeper.errors import Malformed, Refusal
from scorekeeper.game.saved import MAX_MOVES, SavedGame
from scorekeeper.storage import family
from scorekeeper.storage.database import ENDED, GameId, Head
from scorekeeper.storage.transcript import Transcript, compact
from scorekeeper.wording import say

KIND = "ten-thousand-backup"
FORMAT = 3
KEYS = ("kind", "format", "family", "notes", "games", "seals", "current")
MAX_BYTES = 2**30  # about 100,000 games, or 10,000 that an editor has indented
MAX_GAMES = 100_000
# These bound the memory that one game takes to read. 50,000 throws are 650,000 tokens.
MAX_TOKENS, MAX_TEXT, MAX_DEPTH = 3_000_000, 48 * 2**20, 24
CHUNK = 2**17  # bytes, which is more than any one token has
Known = Callable[[object], Transcript | None]  # gives the stored game with that id


@dataclass(frozen=True)
class Notes:
    """A backup's `notes`. Only the copy of the game on the table has the last two."""

    ended: tuple[GameId, ...] = ()  # the order of the endings, where it is not that of the games
    head: Head | None = None
    changed: tuple[GameId, ...] = ()  # since the last rolling backup; if absent, it was deleted


def _checksum(facts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(facts).encode(errors="surrogatepass")).hexdigest()[:16]


def as_json(
    games: Iterable[Transcript], current: str | None, notes: family.Notes, **more_notes: object
) -> Iterator[str]:
    """The backup in pieces, a game to a line, in ASCII, which every editor leaves alone."""
    opening = {"kind": KIND, "format": FORMAT, "family": family.to_json(notes)}
    if more_notes := more_notes | ({"ended": notes[ENDED]} if notes.get(ENDED) else {}):
        opening["notes"] = more_notes
    yield json.dumps(opening)[:-1] + ', "games": ['
    checksums: list[str] = []
    written = None  # the current game may be deleted while this goes on
    for game in games:
        heading, *made = (
            fact if fact.isascii() else json.dumps(json.loads(fact), separators=(",", ":"))
            for fact in game.facts
        )
        yield (",\n" if checksums else "\n") + f'{heading[:-1]},"moves":[{",".join(made)}]}}'
        checksums.append(_checksum(game.facts))
        written = game.id if game.id == current else written
    yield "\n], " + json.dumps({"seals": checksums, "current": written})[1:] + "\n"


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    """The file as UTF-8, whatever an editor saved it as, and without long runs of white space."""
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    for text in codecs.iterdecode(iter(lambda: file.read(CHUNK), b""), encoding):
        yield b" " if text.isspace() else text.encode()


def _outline(file: IO[bytes]) -> Any:
    """The file with its list of games left empty. Refuses one that could fill the memory."""
    builder, tokens = ijson.ObjectBuilder(), ijson.sendable_list()
    parser = ijson.basic_parse_coro(tokens, use_float=True)
    depth = games = count = size = 0
    key = None
    for chunk in _chunks(file):
        parser.send(chunk)
        size, count = size + len(chunk), count + len(tokens)
        if count > MAX_TOKENS or size > MAX_TEXT or (len(chunk) >= CHUNK // 2 and not tokens):
            raise Malformed(say("backup.huge_value"))
        for kind, value in tokens:
            if kind in ("end_map", "end_array"):
                depth -= 1
            if key != "games" or depth < 2:
                builder.event(kind, value)
                key = value if kind == "map_key" and depth == 1 else key
            elif depth == 2 and kind == "end_map":
                games, count, size = games + 1, 0, 0
            if kind in ("start_map", "start_array") and (depth := depth + 1) > MAX_DEPTH:
                raise Malformed(say("backup.huge_value"))
        if games > MAX_GAMES:
            raise Malformed(say("backup.too_many", most=MAX_GAMES))
        tokens.clear()
    if depth:
        raise Malformed(say("backup.cut_off"))
    parser.close()
    return builder.value


def outline(file: IO[bytes]) -> dict[str, Any]:
    """All of a backup but its games, which takes little time."""
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise Malformed(say("backup.too_large", size=MAX_BYTES // 2**20))
    try:
        found = _outline(file)
    except (ijson.JSONError, ValueError):
        file.seek(0)
        if b"{" not in file.read(16):
            raise Malformed(say("backup.foreign")) from None
        raise Malformed(say("backup.broken")) from None
    if not isinstance(found, dict) or found.get("kind") != KIND:
        raise Malformed(say("backup.foreign"))
    if schema.Whole(1, 2**31)(found.get("format"), say("backup.the_format")) > FORMAT:
        raise Malformed(say("backup.newer"))
    if not isinstance(schema.mapping(found, say("backup.the_backup"), KEYS).get("games"), list):
        raise Malformed(say("backup.no_games"))
    if not isinstance(found.get("notes"), dict):  # version 0.2 wrote a list, for its recoveries
        found["notes"] = {}
    return found | {"notes": schema.parse(Notes, found["notes"], "notes")}


def _checked(
    game: Any, checksums: set[str], only_unchanged: bool, known: Known
) -> tuple[Transcript, bool]:
    """The game, and whether it has one of these checksums. A known one is not played again."""
    if not isinstance(game, dict) or not isinstance(made := game.pop("moves", None), list):
        raise Malformed(say("backup.no_moves"))
    game.pop("seal", None)  # version 0.2 wrote it in rolling backups
    facts = list(map(compact, [game, *made])) if checksums else []
    unchanged = _checksum(facts) in checksums
    if unchanged and (ours := known(game.get("id"))) and ours.facts == facts:
        return ours, True
    if only_unchanged and not unchanged:
        raise Malformed(say("storage.damaged"))
    if len(made) > MAX_MOVES and not unchanged:
        raise Malformed(say("backup.long_game", most=MAX_MOVES))
    saved = SavedGame.restore(game, made)
    if not unchanged:
        for number, reason in saved.log.refused.items():
            raise Malformed(say("log.misfit", number=number, reason=reason))
    return Transcript.of(saved), unchanged


class Backup:
    """A backup that has been checked from end to end. Its games wait in a temporary file."""

    def __init__(
        self, source: bytes | IO[bytes], only_unchanged: bool = False, known: Known = lambda _: None
    ) -> None:
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        found = outline(file)
        self.notes: Notes = found["notes"]
        self.family = schema.parse(family.Family, found.get("family", {}), "family")
        self.current: str | None = found.get("current")
        checksums = set(map(str, found["seals"])) if isinstance(found.get("seals"), list) else set()
        self._games = SpooledTemporaryFile(2**24)  # noqa: SIM115
        weakref.finalize(self, self._games.close)
        self.ids: list[str] = []
        self.altered: set[str] = set()  # the games that are not as they were written
        self.lists_regulars = "family" in found  # format 1 has only games
        games = ijson.items(ijson.from_iter(_chunks(file)), "games.item", use_float=True)
        for number, game in enumerate(games, 1):
            try:
                transcript, unchanged = _checked(game, checksums, only_unchanged, known)
            except Refusal as problem:
                raise Malformed(say("backup.bad_game", number=number, problem=problem)) from None
            pickle.dump(transcript, self._games)
            self.ids.append(transcript.id)
            if checksums and not (unchanged or _checksum(transcript.facts) in checksums):
                self.altered.add(transcript.id)
        self.games_missing = max(0, len(checksums) - len(self.ids))
        if len(set(self.ids)) < len(self.ids):
            raise Malformed(say("backup.listed_twice"))
        if self.current not in (None, *self.ids):
            raise Malformed(say("backup.no_current"))

    def as_notes(self) -> family.Notes:
        """All that it has besides games, as a database notes it."""
        return family.merged({}, self.family) | {ENDED: self.notes.ended}

    def games(self) -> Iterator[Transcript]:
        self._games.seek(0)
        for _ in self.ids:
            yield pickle.load(self._games)
