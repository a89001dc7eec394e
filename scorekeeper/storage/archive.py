"""Every game of one data folder, and what the family has chosen. Any thread may call in."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from scorekeeper import schema
from scorekeeper.errors import Illegal, NotFound, Refusal, StorageError
from scorekeeper.figures.book import Book
from scorekeeper.game.names import check_name, name_key
from scorekeeper.game.saved import SavedGame
from scorekeeper.rules.house import Rules
from scorekeeper.storage import backup, family, merge, rolling
from scorekeeper.storage.connection import Damaged, connect_to_read
from scorekeeper.storage.database import DATABASE, Store, create
from scorekeeper.storage.family import NamedRules, Preference, Regular
from scorekeeper.storage.folder import keep_reserve, open_store
from scorekeeper.storage.recovery import REPORT
from scorekeeper.storage.transcript import Transcript
from scorekeeper.wording import joined, say

MAX_SIZE = 4 * 2**20  # characters that play may bring a game to; 50,000 throws take under 3 MB


def backup_folders(folder: Path, named: Path | None) -> list[Path]:
    return list(dict.fromkeys([folder / rolling.FOLDER, named or folder / rolling.FOLDER]))


def stored_preference(folder: Path, key: str) -> Any:
    """From a folder that another process may own. None if it is unset or cannot be read."""
    with suppress(StorageError, OSError), closing(connect_to_read(folder / DATABASE)) as database:
        return Store(database).notes.get(family.PREFERENCE + key)
    return None


def _seats(game: Transcript) -> list[str]:
    return [seat["name"] for seat in game.result["players"]]


class Archive:
    """Temporary without a folder. Only the table changes games; anyone may read them.

    Rolling backups go in the folder, and in `backups` too.
    """

    def __init__(self, folder: Path | None = None, backups: Path | None = None) -> None:
        self._folder, self._backups = Path(folder) if folder else None, None
        self._adding_up = threading.Lock()
        self._books: dict[str | None, Callable[[], Book]] = {}
        with ExitStack() as stack:
            if self._folder:
                places = backup_folders(self._folder, backups)
                self._store = open_store(self._folder, places, stack)
                self._backups = rolling.Backups(self._store, self._folder, places)
                stack.callback(self._backups.close)
            else:
                self._store = stack.enter_context(closing(create(None)))
            self.close = stack.pop_all().close  # whatever comes later is refused
        self.results = self._store.results
        self._report: str | None = self._store.notes.get(REPORT)
        if self._backups and self._backups.copy_was_damaged and not self._report:
            self._report = say("storage.copy_damaged")  # it alone shows that moves were lost
        self._has_room = not self._folder or keep_reserve(self._folder)

    @property
    def warning(self) -> str | None:
        """What every page must say about the saved games."""
        room = None if self._has_room else say("storage.nearly_full")
        about_backups = self._backups.warning if self._backups else None
        return joined([self._report, room or about_backups]) or None

    def warning_shown(self) -> None:
        """Until then, a recovery's report comes back at every start."""
        with suppress(StorageError):
            self._note({REPORT: None})

    @contextmanager
    def _change(self, current: str | None, game_id: str | None = None) -> Iterator[Store]:
        self._has_room = not self._folder or keep_reserve(self._folder)
        with self._store.change(current, step=1 if game_id else 0):
            yield self._store
            if game_id:
                self._books = {key: book for key, book in self._books.items() if key == game_id}

    def _follow(
        self, game_id: str | None = None, mid_turn: bool = False, roll: bool = True
    ) -> None:
        if self._backups:
            self._backups.follow(game_id, mid_turn, roll)

    def back_up(self) -> None:
        """Write the rolling backups now."""
        if self._backups:
            self._backups.roll()

    @property
    def version(self) -> int:
        """Rises with every change to a game."""
        return self._store.head.version

    def current(self) -> SavedGame | None:
        """The game that is on the table."""
        try:
            return self.load(current) if (current := self._store.head.current) else None
        except StorageError as problem:
            self._report = str(problem)
            return None

    def save(
        self, saved: SavedGame, current: str | None, announce: Callable[[], object] = lambda: None
    ) -> None:
        """Store this game, and name the game on the table.

        `announce` is called once it is in the database, so that no screen waits for its copy.
        """
        store, is_won = self._store, saved.game.winner is not None
        old = self._transcript(saved.id) if store.position(saved.id) else None
        game, was_on_table = Transcript.of(saved, old), store.head.current == saved.id
        if sum(map(len, game.facts)) > MAX_SIZE and not (old and old.facts == game.facts):
            raise Illegal(say("storage.game_too_long"))
        with self._change(current, saved.id):
            position = store.put(game)
            is_resumed = saved.id == current and not was_on_table
            if is_resumed or not old or _seats(old) != _seats(game):
                store.note(family.seated(store.notes, game.result, position))
                store.note(family.last_game(saved) if saved.id == current else {})
            if saved.id == current and is_won and old and old.result["winner"] is None:
                others = [each for each in store.ids_by_ending() if each != saved.id]
                store.note_endings([*others, saved.id])
        announce()
        self._follow(saved.id, mid_turn=bool(saved.game.turn), roll=is_won or not was_on_table)

    def delete(self, game_id: str, current: str | None) -> None:
        with self._change(current, game_id) as store:
            store.remove(game_id)
        self._follow(game_id)

    def restore(
        self,
        source: backup.Backup,
        lock: AbstractContextManager[object],
        show: Callable[[str, SavedGame | None], None],
    ) -> merge.Imported:
        """Add what a backup has and we lack. Its games go by their dates, and keep their order.

        Each game is a change of its own under `lock`, so play goes on during a long import.
        `show` follows each, with its id, and with the game itself if that is on the table.
        """
        store, last_position, ids_here = self._store, 0, {}
        with store.lock:
            self._note(notes := family.merged(store.notes, source.family))
        rules = len(family.under(notes, family.RULES))
        imported = merge.Imported(
            rules=rules, choices=len(notes) - rules, missing=source.games_missing
        )
        for theirs in source.games():
            with lock:
                game, is_news, is_copy = merge.match(theirs, store)
                last_position = max(last_position, store.position(theirs.id))
                if is_news:
                    on_table = game.id == (store.head.current or source.current)
                    saved = game.replay() if on_table else None
                    position = self._add(game, last_position, saved, not source.lists_regulars)
                    last_position = max(last_position, position)
                    show(game.id, saved)
                    ids_here[theirs.id] = game.id
                    imported.games += 1
                    imported.copies += 1 if is_copy else 0
                    if theirs.id in source.altered:
                        imported.altered.append(game.result)
        if imported.games:
            with lock, self._change(store.head.current):
                store.note_endings([ids_here.get(each, "") for each in source.notes.ended])
                self._books = {}
            self._follow()
            self.back_up()
        return imported

    def _add(
        self, game: Transcript, not_before: int, on_table: SavedGame | None, may_add_regulars: bool
    ) -> int:
        """Anyone who has been forgotten, here or where the game comes from, stays so."""
        near = max(not_before, merge.position_by_date(game, self._store))
        with self._change(game.id if on_table else self._store.head.current, game.id) as store:
            position = store.put(game, near)
            may_add = may_add_regulars and len(store.notes) < family.MAX_NOTES
            for key, regular in family.seated(store.notes, game.result, position).items():
                if store.notes.get(key) or (may_add and key not in store.notes):
                    store.note({key: regular})
            if on_table:
                store.note(family.last_game(on_table))
        return position

    def _transcript(self, game_id: str) -> Transcript:
        try:
            return self._store.transcript(game_id)
        except Damaged as damage:  # the next start will find it too, and recover
            self._report = str(damage)
            raise

    def known(self, game_id: object) -> Transcript | None:
        """The game with this id from a file, if it is here and whole."""
        if isinstance(game_id, str) and game_id.isascii():
            with suppress(NotFound, Damaged):
                return self._transcript(game_id)
        return None

    def load(self, game_id: str) -> SavedGame:
        transcript = self._transcript(game_id)
        try:
            return transcript.replay()
        except Refusal as problem:  # it is as it was written, so this is no damage
            raise StorageError(say("storage.unreadable_game", problem=problem)) from problem

    def _undamaged(self) -> Iterator[Transcript]:
        for game_id in self._store.ids():
            with suppress(NotFound, Damaged):
                yield self._transcript(game_id)

    def games(self) -> Iterator[SavedGame]:
        """Oldest first."""
        return map(Transcript.replay, self._undamaged())

    def export(self) -> Iterator[str]:
        """The backup, in pieces."""
        return backup.as_json(self._undamaged(), self._store.head.current, self._store.notes)

    def book(self, without: str | None = None) -> Book:
        """The figures of all games but one. They are added up again when another game changes."""
        with self._store.lock:
            if without not in self._books:
                self._books = dict(list(self._books.items())[-1:])
                self._books[without] = cache(partial(self._add_up, without))
            book = self._books[without]
        with self._adding_up:
            return book()

    def figures(self) -> Book:
        """Of all games. The moves of the one in play do not make the others count again."""
        result = self._store.result(self._store.head.current)
        if result and result["winner"] is None:
            return self.book(without=result["id"]).with_unfinished(result)
        return self.book()

    def _add_up(self, without: str | None) -> Book:
        book = Book()
        for game_id in reversed(self._store.ids_by_ending()):
            if game_id != without and (result := self._store.result(game_id)):
                book.add(result)
        return book

    def _note(self, notes: Mapping[str, Any]) -> None:
        with self._store.lock:
            if self._store.news_in(notes):
                with self._change(self._store.head.current) as store:
                    store.note(notes)
                self._follow()

    def preference(self, key: str) -> Any:
        """What was last remembered under this key, as JSON gives it, or None."""
        return self._store.notes.get(family.PREFERENCE + key)

    def remember(self, key: str, value: Any) -> None:
        """Keep a choice of the family's beyond any one game."""
        schema.verify(Preference(key, value))
        self._note({family.PREFERENCE + key: value})

    def named_rules(self) -> dict[str, Rules]:
        """The family's own rules, in the order of their names."""
        return family.named_rules(self._store.notes)

    def name_rules(self, name: str, rules: Rules | None) -> None:
        """Keep these rules in place of any of that name. None forgets the name."""
        name = check_name(name)
        self._note({family.RULES + name_key(name): rules and NamedRules(name, rules).to_json()})

    def regulars(self) -> list[Regular]:
        """Every person who has played, the latest first."""
        return family.regulars(self._store.notes)

    def colour(self, name: str) -> int | None:
        """A regular's, however the name is spelt."""
        regular = self._store.notes.get(family.REGULAR + name_key(name))
        return regular["colour"] if regular else None

    def forget_regular(self, name: str) -> None:
        """Until they play again. Their games stay."""
        self._note({family.REGULAR + name_key(name): None})
