"""Careers, the record book, head to head, and records as they fall."""

import shutil
from contextlib import closing

import pytest

from scorekeeper import Rules
from scorekeeper.coach.review import review
from scorekeeper.figures import records
from scorekeeper.game.moves import Adjust, Correct, Seat, SetScore
from scorekeeper.game.names import Seated
from scorekeeper.storage.spreadsheet import as_csv
from scorekeeper.storage.transcript import Transcript
from scorekeeper.table.table import Table
from scorekeeper.view.state import sheet
from tests.helpers import ZERO, dice, moves, seats
from tests.scorekeeper.storage.games import SAMPLES, carry

WIN, LOSE = f"111234 bank {ZERO}", f"{ZERO} 111234 bank"  # for the first of two, to 1,000
HAL = {"name": "Hal", "computer": "best"}


def play(table, script, players=("Ann", "Bob"), target=1000, **rules):
    table.start(players, Rules(target=target, **rules))
    return table.play(*moves(script)).saved


def careers(table, *columns):
    return [tuple(row[each] for each in columns) for row in table.archive.figures().career_rows()]


def held(table):
    found = records.held(table.archive.figures())
    return {each["title"]: (each["player"], each["value"]) for each in found}


def news(table):
    saved = table.snapshot.saved
    return records.broken(saved.game, table.archive.book(without=saved.id))


def test_spellings_are_one_player_and_a_deleted_game_stops_counting(table):
    won = play(table, WIN, ["D'Arcy ", "Bob"])
    play(table, f"{ZERO} 222346 bank", ["d’arcy"])
    columns = ("wins", "games", "turns", "best_turn", "average_turn", "zero_rate")
    assert careers(table, *columns) == [(1, 1, 3, 1000, 400, 1 / 3), (0, 1, 1, 0, 0, 1)]
    table.delete(won.id)
    assert careers(table, "name", "wins", "best_turn") == [("d’arcy", 0, 200)]


def test_the_average_turn_counts_wipes_and_penalties(table):
    script = f"111234 bank 222234 {ZERO} {ZERO} {ZERO}"
    play(table, script, ["Ann"], 5000, four_twos_wipe=True, three_zeros_penalty=True)
    assert careers(table, "average_turn") == [(-200,)]


def test_undone_and_corrected_readings_do_not_count(table):
    play(table, "666666 undo 122346 fix:111234")
    assert table.archive.figures().faces == [3, 1, 1, 1, 0, 0]


def test_a_computer_has_no_career_no_record_and_no_real_dice(table):
    play(table, "122346 bank 111234 235 23")
    play(table, "123456 bank 522346 bank", [HAL, "Ann"])
    assert (news(table), table.snapshot.game.winner) == ([], 0)
    assert sorted(careers(table, "name", "games", "wins")) == [("Ann", 1, 0), ("Bob", 0, 0)]
    assert sum(table.archive.figures().faces) == 17 + 6
    assert held(table) == {"Best turn": ("Ann", 100), "Biggest loss in one turn": ("Bob", 1050)}


def test_the_book_holds_streaks_quickest_wins_and_head_to_head(table):
    for script in (LOSE, WIN, WIN, WIN, LOSE, "", WIN, WIN):
        play(table, script)
    play(
        table,
        f"111234 bank {ZERO} {ZERO} 111234 bank 522346 bank {ZERO}",
        ["Cy", "Bob", "Ann"],
        2000,
    )
    assert held(table) == {
        "Best turn": ("Bob", 1000),  # equalled since, but never beaten
        "Most wins in a row": ("Ann", 3),
        "Quickest win to 2,000": ("Cy", 2),
        "Quickest win to 1,000": ("Bob", 1),
    }
    assert careers(table, "name", "streak") == [("Ann", 0), ("Bob", 0), ("Cy", 1)]
    assert table.archive.figures().rivalries() == [
        {"names": ["Ann", "Bob"], "ahead": [5, 3]},
        {"names": ["Cy", "Ann"], "ahead": [1, 0]},
        {"names": ["Cy", "Bob"], "ahead": [1, 0]},
    ]


def test_the_game_in_play_counts_at_once_and_takes_no_record_by_a_tie(table):
    play(table, WIN)
    play(table, "111234 bank", ["Cy", "Ann"], 5000)
    assert (held(table)["Best turn"], len(careers(table))) == (("Ann", 1000), 3)
    table.play(*moves(f"{ZERO} 123456 bank"))
    assert held(table)["Best turn"] == ("Cy", 3000)
    assert table.archive.figures().career_rows() == table.archive.book().career_rows()


def test_a_record_is_news_in_the_turn_that_breaks_it_and_goes_with_an_undo(table):
    play(table, f"122346 23346 {ZERO} {WIN}")
    assert news(table) == []
    play(table, WIN)
    play(table, "155234 234 111234 bank", target=5000)
    assert [(each["kind"], each["turn"]) for each in news(table)] == [("biggest_loss", 1)]
    table.play(*moves(f"123456 bank {ZERO} 123456 bank {ZERO}"))
    assert [each["text"] for each in news(table)] == [
        "A record loss! Ann lost 200 in one turn; the worst was 100.",
        "A new record! Ann scored 3,000 in one turn; the best was 1,000.",
        "A new record! Ann has won 3 games in a row.",
    ]
    table.play(*moves("undo"))
    assert len(news(table)) == 2


def test_solo_is_no_career_win_and_counts_turns_against_a_personal_best(table):
    def solo():
        saved = table.snapshot.saved
        return records.solo(saved.game, table.archive.book(without=saved.id))

    play(table, "111234 bank", ["Bob"])
    play(table, f"{ZERO} {ZERO} 111234 bank", ["Ann"])
    assert solo() == {"turns": 3, "best": None, "text": "Done in 3 turns."}
    play(table, ZERO, ["ann"])
    assert solo() == {"turns": 1, "best": 3, "text": "1 turn so far. Your best is 3."}
    table.play(*moves("111234 bank"))
    assert solo()["text"] == "Done in 2 turns. Your best was 3."
    assert [each["kind"] for each in news(table)] == ["solo"]
    assert careers(table, "games", "wins") == [(0, 0), (0, 0)]
    play(table, WIN)
    assert solo() is None


def test_the_figures_replay_nothing_and_follow_a_correction_to_a_past_game(table, monkeypatch):
    past = play(table, WIN)
    current = play(table, "122346 bank")
    book = table.archive.book(without=current.id)
    table.play(*moves(ZERO))
    assert table.archive.book(without=current.id) is book
    table.amend(past.id, Correct(dice("111554"), throw=1))
    monkeypatch.delattr(Transcript, "replay")
    assert records.held(table.archive.book(without=current.id))[0]["value"] == 1100


def test_streaks_follow_the_order_in_which_games_ended_wherever_they_go(tmp_path, table):
    """Ann wins, wins, loses the game that was begun first, and wins: two in a row, then one."""
    with closing(Table(tmp_path)) as home:
        old = play(home, "")
        play(home, WIN)
        play(home, WIN)
        home.resume(old.id)
        home.play(*moves(LOSE))
        play(home, WIN)
        assert news(home) == []
        carry(home, table)
    (tmp_path / "games.sqlite").unlink()
    with closing(Table(tmp_path)) as rebuilt:
        for each in (table, rebuilt):
            assert careers(each, "name", "streak") == [("Ann", 1), ("Bob", 0)]
            assert held(each)["Most wins in a row"] == ("Ann", 2)
            assert each.archive.results(9)[-1][1]["id"] == old.id


@pytest.mark.parametrize("sample", ["resumed-1.sqlite", "resumed-2.sqlite"])
def test_the_same_games_as_a_release_stored_them(tmp_path, sample):
    shutil.copy(SAMPLES / sample, tmp_path / "games.sqlite")
    with closing(Table(tmp_path)) as table:
        assert careers(table, "name", "streak") == [("Ann", 1), ("Bob", 0)]
        assert held(table)["Most wins in a row"] == ("Ann", 2)


def test_only_a_player_who_has_had_a_turn_loses_by_leaving(table):
    play(table, f"{ZERO} {ZERO}", ["Ann", "Bob", "Cy", "Di"])
    table.play(seats((0, "Ann"), (3, "Di")), *moves(f"{ZERO} 111234 bank {ZERO}"))
    assert sorted(careers(table, "name", "games", "wins")) == [
        ("Ann", 1, 1),
        ("Bob", 1, 0),
        ("Di", 1, 0),
    ]
    assert not any("Cy" in each["names"] for each in table.archive.figures().rivalries())


def test_whoever_takes_over_a_seat_gets_its_outcome_but_not_its_turns(table):
    play(table, f"123456 bank {ZERO}", target=3100)
    table.play(seats((0, "Eve"), (1, "Bob")), *moves(f"122346 bank {ZERO}"))
    assert careers(table, "name", "games", "wins", "turns", "best_turn") == [
        ("Eve", 1, 1, 1, 100),
        ("Ann", 0, 0, 1, 3000),
        ("Bob", 1, 0, 2, 0),
    ]
    assert held(table) == {"Best turn": ("Ann", 3000)}
    assert table.archive.figures().rivalries() == [{"names": ["Eve", "Bob"], "ahead": [1, 0]}]


@pytest.mark.parametrize(
    ("old", "new", "same_person", "holder"),
    [
        ("Grandpa", "Grandma", False, "Grandpa"),
        ("Grandpa", "Grandma", None, "Grandpa"),
        ("Gran", "Tom", False, "Gran"),
        ("Peggy", "Margaret", True, "Margaret"),
        ("ann", "Ann", None, "Ann"),
    ],
)
def test_people_say_whose_the_turns_under_a_new_name_are(table, old, new, same_person, holder):
    play(table, f"123456 bank {ZERO}", [old, "Bob"], 5000)
    table.play(Seat((Seated(new, 0, same_person=same_person), Seated("Bob", 1))))
    saved = table.play(*moves("122346 bank")).saved
    assert held(table) == {"Best turn": (holder, 3000)}
    assert [turn["name"] for turn in sheet(saved)["turns"]] == [holder, "Bob", new]
    rows = "".join(as_csv([saved])).splitlines()[1:]
    assert [row.split(",")[3].strip('"') for row in rows] == [holder, "Bob", new]
    shares = {each["name"]: each["total"] for each in review(saved.game)}
    assert shares == ({new: 3100} if holder == new else {holder: 3000, new: 100}) | {"Bob": 0}


def test_a_score_set_by_hand_is_no_best_turn(table):
    play(table, "122346 bank", target=10_000)
    play(table, "", target=10_000)
    table.play(SetScore(5000))
    assert (held(table), news(table)) == ({"Best turn": ("Ann", 100)}, [])


def test_an_adjustment_counts_toward_no_average_or_record(table):
    play(table, "")
    table.play(Adjust(0, 900), *moves(f"122346 bank {ZERO}"))
    assert careers(table, "name", "wins", "turns", "average_turn")[0] == ("Ann", 1, 1, 100)
    assert held(table) == {"Best turn": ("Ann", 100)}


def test_points_that_were_taken_over_are_lost_only_once_a_throw_has_scored(table):
    rules = {"target": 5000, "take_over": True}
    missed = play(table, "111234 bank 234", **rules).game
    assert (missed.turns[-1].stolen, held(table)) == (1000, {"Best turn": ("Ann", 1000)})
    play(table, "111234 bank 523 23", **rules)
    assert held(table)["Biggest loss in one turn"] == ("Bob", 1050)
