"""The translations, and how a sentence finds its way into one."""

import random
import shutil
from string import Formatter

import pytest

from scorekeeper import wording
from scorekeeper.calls.listening import listen
from scorekeeper.errors import Illegal
from scorekeeper.wording import ENGLISH, catalogue, formatted, joined, say, translated
from scorekeeper.wording.language import FORMS, language_of
from tests.scorekeeper.calls.games import SOME_RULES, play_at_random

TRANSLATIONS = [code for code in wording.languages() if code != ENGLISH]
# For the command line and the log, or stored, as a computer's name and a recovery's report are.
ENGLISH_ONLY = {
    "backup": "added incomplete",
    "doctor": "by_hand",
    "language": "words",
    "rules": "score",
    "seats": "computer_names another_computer",
    "server": "port_in_use cannot_serve no_such_camera stopped open",
    "settings": "unreadable not_utf8 shared_pin each_of address camera folder host_name hosts "
    "network password pin speaker",
    "speech": "install command",
    "storage": "no_games unusable in_use newer start_to_recover recovered games_lost moves_lost "
    "more_may_be_lost kept_as",
}


def placeholders(entry, key=""):
    """Each sentence's key, with the names and forms in it. Plural forms are one sentence."""
    if isinstance(entry, dict) and not {"one", "other"} <= entry.keys():
        for name, each in entry.items():
            yield from placeholders(each, f"{key}.{name}" if key else name)
    else:
        text = " ".join(entry.values()) if isinstance(entry, dict) else str(entry)
        yield key, {(name, form) for _, name, form, _ in Formatter().parse(text) if name}


def to_translate(topic, language):
    entries, left_out = catalogue.written(topic, language), ENGLISH_ONLY.get(topic, "").split()
    return dict(placeholders({key: entries[key] for key in entries if key not in left_out}))


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_every_language_has_every_sentence_with_the_same_placeholders(language):
    own_forms, faults = {"", *FORMS, *language_of(language).words}, []
    for topic in set(wording.topics()) - {"recording"}:
        english, own = to_translate(topic, ENGLISH), to_translate(topic, language)
        faults += [f"{topic}.{key} is missing" for key in english.keys() - own.keys()]
        faults += [f"{topic}.{key} is not in English" for key in own.keys() - english.keys()]
        for key in english.keys() & own.keys():
            if dict(own[key]).keys() != dict(english[key]).keys():
                faults.append(f"{topic}.{key} has other placeholders")
            if any(form.lower() not in own_forms for _, form in own[key] - english[key]):
                faults.append(f"{topic}.{key} has an unknown form")
    assert not faults, "\n".join(sorted(faults))


@pytest.mark.parametrize(
    ("language", "size", "number", "share"),
    [
        ("en", "Ann should throw one, two or three dice, not four.", "1,250", "2.5%"),
        ("de", "Ann muss einen, zwei oder drei Würfel werfen, nicht vier.", "1.250", "2,5 %"),
        ("fr", "Ann doit lancer un, deux ou trois dés, et non quatre.", "1 250", "2,5 %"),
        ("es", "Ann debe tirar uno, dos o tres dados, no cuatro.", "1.250", "2,5 %"),
    ],
)
def test_lists_and_numbers_are_the_languages_own(language, size, number, share):
    refusal = Illegal(say("play.size", name="Ann", sizes={3, 1, 2}, count=4))
    text = joined([str(refusal), formatted(1250), formatted(0.025, ".1%")])
    assert translated(text, language).split() == f"{size} {number} {share}".split()


def test_plurals_are_the_languages_own_and_a_name_is_never_translated():
    turns = say("records.solo.figure", count=0)
    assert (turns, translated(turns, "fr")) == ("0 turns", "0 tour")
    assert translated(say("calls.up", name="New game."), "de") == "New game. ist dran."


@pytest.fixture
def dutch(tmp_path, monkeypatch):
    shutil.copytree(catalogue.FOLDER / ENGLISH, tmp_path / ENGLISH)
    (folder := tmp_path / "nl").mkdir()
    (folder / "language.toml").write_text('name = "Nederlands"\nlocale = "nl"')
    (folder / "calls.toml").write_text('banked = "{name} schrijft {points:,}."\nup = "{naam}!"')
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    wording.languages.cache_clear()
    yield
    wording.languages.cache_clear()


def test_a_language_is_one_folder_and_english_stands_in_for_its_gaps_and_slips(dutch):
    assert wording.languages() == ("en", "nl")
    calls = [say(f"calls.{key}", name="Ann", points=1250) for key in ("banked", "new_game", "up")]
    assert translated(calls, "nl") == ["Ann schrijft 1.250.", "New game.", "Ann's turn."]


def test_no_call_of_a_game_stays_english_or_grows_much_longer(table):
    said = []
    listen(table, lambda calls: said.extend(call.text for call in calls))
    for rules in SOME_RULES:
        list(play_at_random(table, random.Random(1), ["Ann", "Bob"], rules))
    english = " ".join(said).split()
    for language in TRANSLATIONS:
        words = " ".join(translated(said, language)).replace("\u202f", "").split()
        shared = {word for word in set(words) & set(english) if word.isalpha()}
        assert shared <= {"Ann", "Bob", "Plus", "a", "in", "bonus", "minus", "total"}
        assert len(words) < 1.35 * len(english)
