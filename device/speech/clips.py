"""A natural voice's recorded phrases, and calls joined from them."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from device.speech.sound import Sound
from device.speech.text import STOPS, Clause, clauses
from scorekeeper.game.state import Game
from scorekeeper.rules.dice import ALL_DICE, STEP
from scorekeeper.rules.house import Rules
from scorekeeper.wording import ENGLISH, has, section
from scorekeeper.wording.language import language_of

# Every part of the wording that a call may quote.
SPOKEN = (
    "calls",
    *(f"doubts.{part}" for part in ("reading", "right", "wait", "undone")),
    *(f"play.{part}" for part in ("over", "size", "no_bank")),
    *(
        f"table.{part}"
        for part in ("start_on_phone", "computers_turn", "press_to_skip", "press_to_bank")
    ),
    "log.nothing_to_undo",
)
OVERSHOOT = 10_000  # points past the target for which totals have clips
SOLO_TURNS = 50  # counts of turns that have clips
LONGEST = 24  # words in a clip
PAUSES = {"": 0.0, ",": 0.06}  # seconds after a clause; a sentence has PAUSE
PAUSE = 0.2
COUNT = "{count:dice}"  # recorded within its sentence, where "two" cannot be taken for "to"
_VALUE = re.compile(rf"\{{[^}}]*\}}[^\s{STOPS}]*")  # with any ending, as in {name}'s


def _entries(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    else:
        for each in part.values():
            yield from _entries(each)


@cache
def _sentences(language: str) -> list[str]:
    """A key that the wording lacks is passed over. Any call gets its clips on first use."""
    return [text for key in filter(has, SPOKEN) for text in _entries(section(key, language))]


def _thousands(most: int) -> list[str]:
    """Each ends in a comma, so that the voice does not fall before the hundreds that follow."""
    return [f"{each:,}," for each in range(1000, most + 1, 1000)]


def numbers_for(game: Game) -> list[str]:
    """What only some games need: totals near a high target, and a solo game's count of turns."""
    turns = range(SOLO_TURNS) if len(game.players) == 1 else ()
    return [*_thousands(game.rules.target + OVERSHOOT), *map(str, turns)]


def with_names(names: Iterable[str], language: str = ENGLISH) -> list[str]:
    """Each name in every form that a sentence gives it."""
    forms = {
        form for text in _sentences(language) for form in _VALUE.findall(text) if "{name}" in form
    }
    return [form.format(name=name) for name in names for form in sorted(forms)]


def vocabulary(language: str = ENGLISH) -> list[str]:
    """All that calls are made of, but for names and the family's word for a zero."""
    counts, grammar = range(1, ALL_DICE + 1), language_of(language)
    whole = (text.replace(COUNT, grammar.dice(n)) for text in _sentences(language) for n in counts)
    return [
        *(stretch for sentence in whole for stretch in _VALUE.split(sentence)),
        *map(grammar.dice, counts),
        *map(grammar.word, counts),
        grammar.either(["", ""]),
        *map(str, (*range(ALL_DICE + 1), *range(STEP, 1000, STEP))),
        *_thousands(Rules().target + OVERSHOOT),
    ]


class Clips:
    """A folder of WAV files, each named after its words. Any thread may call in."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _file(self, words: Sequence[str]) -> Path:
        digest = hashlib.sha256(" ".join(words).casefold().encode()).hexdigest()
        return self._folder / f"{digest[:24]}.wav"

    def _cover(self, words: tuple[str, ...]) -> list[Path] | None:
        """The fewest clips that say these words."""
        best: dict[int, list[Path]] = {0: []}  # for the first so many words
        for start in range(len(words)):
            if start not in best:
                continue
            for end in range(start + 1, min(start + LONGEST, len(words)) + 1):
                shorter = end not in best or len(best[start]) + 1 < len(best[end])
                if shorter and (file := self._file(words[start:end])).exists():
                    best[end] = [*best[start], file]
        return best.get(len(words))

    def missing(self, texts: Iterable[str]) -> list[Clause]:
        """The pieces to record so that all these texts can be said."""
        pieces = (piece for text in texts for each in clauses(text) for piece in each.pieces())
        new = {self._file(each.words): each for each in pieces if not self._cover(each.words)}
        return [piece for piece in new.values() if len(piece.words) <= LONGEST]

    def keep(self, piece: Clause, sound: Sound) -> None:
        """Whole or not at all, even if the power fails."""
        file = self._file(piece.words)
        partial = file.with_suffix(f".{os.getpid()}")
        with partial.open("wb") as stream:
            stream.write(sound.trimmed().wav())
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)

    def joined(self, text: str) -> Sound | None:
        """None when a clip is missing. A damaged one is removed, so that it is made again."""
        parts: list[Sound] = []
        for clause in clauses(text):
            if not (files := self._cover(clause.words)):
                return None
            for file in files:
                try:
                    parts.append(Sound.from_wav(file.read_bytes()))
                except ValueError:
                    file.unlink()
                    return None
            parts.append(Sound.silence(PAUSES.get(clause.stop, PAUSE), parts[-1].rate))
        return Sound.joined(parts[:-1]) if parts else None
