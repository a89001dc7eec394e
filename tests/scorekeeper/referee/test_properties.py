"""What holds for any sequence of sightings, presses and answers."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.recording.playback import Playback
from scorekeeper import Illegal
from scorekeeper.game.fold import explained
from scorekeeper.game.moves import Pick, SetScore, Stray
from scorekeeper.game.saved import SavedGame
from scorekeeper.table import recording
from scorekeeper.view.doubts import marks_json
from scorekeeper.view.state import state
from scorekeeper.view.status import status_json
from tests.scorekeeper.referee.test_seats import Circle
from tests.scorekeeper.referee.tray import Tray

NUMBER = st.integers(0, 63)
ACTS = st.one_of(
    st.tuples(
        st.sampled_from(["throw", "fitting throw", "fitting throw"]),
        st.text("123456", min_size=6, max_size=6),
        NUMBER,
        st.sampled_from([0.98, 0.98, 0.98, 0.5, 0.02]),
        st.sampled_from([None, None, None, None, "cocked", "unclear"]),
    ),
    st.tuples(st.sampled_from(["take", "knock", "answer", "pick", "stray", "set"]), NUMBER),
    st.tuples(st.sampled_from(["press", "press", "hold", "rest"]), st.booleans()),
)
PLAY = st.lists(ACTS, min_size=8, max_size=30)
RULES = st.fixed_dictionaries(
    {"target": st.sampled_from([1500, 100_000])},
    optional={
        "steal": st.just(True),
        "last_die_bonus": st.just(True),
        "take_over": st.just(True),
        "dice": st.just(5),
        "opening_score": st.just(500),
    },
)
BY_PEOPLE = ("answer", "pick", "stray", "set", "hold")


def act(tray, kind, first, *more):
    marks, throws = tray.log.marks, [t.id for turn in tray.game.all_turns for t in turn.throws]
    if kind.endswith("throw"):
        sizes = sorted(tray.game.next_sizes) if kind != "throw" else range(1, 7)
        if kind != "throw":
            tray.take()
        size = sizes[more[0] % len(sizes)] if sizes else 6
        seat = (tray.game.current + (more[0] % 7 == 0)) % len(tray.game.players)
        facts = {"cover": 0.3 * (more[0] > 58), "side": 120 * seat, "waits": more[0] % 3 > 0}
        facts["after"] = 0.5 if more[0] == 9 else 2
        tray.throw(first[:size], doubt=more[2], chance=more[1], **facts)
    elif kind == "take":
        tray.take("".join(str(die.face) for n, die in enumerate(tray.lying) if first >> n % 6 & 1))
    elif kind == "knock" and tray.lying:
        tray.throw("15234"[: first % 5 + 1], knocked=tray.lift(str(tray.lying[-1].face)))
    elif kind == "press" and tray.game.winner is None:
        tray.press(moving=first)
    elif kind == "hold":
        tray.table.hold()
    elif kind == "rest":
        tray.rest()
    elif kind == "answer" and tray.question:  # an answer that is offered is never refused
        tray.table.answer(tray.question["id"], first % len(tray.question["answers"]))
    elif kind == "pick" and marks and (mark := marks[first % len(marks)]).verdict:
        tray.tap(Pick(mark.throw, first % len(mark.verdict.explanations)))
    elif kind == "stray" and throws:
        tray.tap(Stray(throws[first % len(throws)]))
    elif kind == "set":
        with suppress(Illegal):
            tray.tap(SetScore(first * 50))


@pytest.mark.slow
@settings(max_examples=40)
@given(PLAY, RULES)
def test_the_game_stays_legal_can_be_shown_and_replays_from_its_log_and_its_recording(acts, rules):
    tray, entries = Tray(**rules), []
    recording.follow(tray.table, entries.append)
    for each in acts:
        act(tray, *each)
        game, snapshot = tray.game, tray.table.snapshot
        assert game.winner is not None or game.next_sizes
        by_turns = {turn.player.id: total for turn, total in game.running_totals()}
        assert all(by_turns.get(player.id, 0) == player.total for player in game.players)
        json.dumps([state(snapshot), status_json(snapshot.status)])
        if not tray.question:  # the table goes by the referee's best hypothesis
            assert tray.table._live.state.memory.beam[0].game == game
    saved = tray.table.snapshot.saved
    assert SavedGame.from_json(json.loads(json.dumps(saved.to_json()))) == saved
    playback = Playback()
    for entry in recording.entries(map(recording.as_line, entries)):
        playback.enter(entry)
    assert playback.table.snapshot.saved == saved


@pytest.mark.slow
@settings(max_examples=25)
@given(PLAY, RULES)
def test_no_throw_waits_for_ever(acts, rules):
    tray = Tray(**rules | {"target": 100_000})
    for each in acts:
        act(tray, *each)
        assert sum(v.standing == "asked" for v in tray.log.verdicts.values()) <= 1
    tray.rest()
    tray.press(after=6)
    assert (tray.question, tray.status.press_waits) == (None, False)
    tray.take()
    tray.throw("111234"[: tray.game.rules.dice])
    tray.press(after=6)
    assert tray.game.turns[-1].throws[-1].dice[:3] == (1, 1, 1)


@pytest.mark.slow
@settings(max_examples=40)
@given(PLAY, RULES)
def test_a_turn_that_people_have_had_their_word_on_never_changes_by_itself(acts, rules):
    tray, settled = Tray(**rules), ()
    for each in acts:
        moves = len(tray.log.moves)
        act(tray, *each)
        if each[0] in BY_PEOPLE and len(tray.log.moves) > moves:
            settled = tray.game.turns
        assert tray.game.turns[: len(settled)] == settled


def assert_answers_hold(log, move_id, shown):
    """Each gives its own game, in which the move is what its label says."""
    answers = log.verdicts[move_id].explanations
    before = log.before(move_id)
    games = [explained(before, each, move_id) for each in answers]
    assert all(games.count(game) == 1 for game in games)
    assert len({each["label"] for each in shown}) == len(shown) == len(answers)
    for number, (answer, label) in enumerate(zip(answers, shown, strict=True)):
        after = log.play(Pick(move_id, number))
        assert move_id not in after.found.refused
        turn = after.game.turn_of(move_id)
        throws = turn.throws if turn else ()
        place = next((n for n, throw in enumerate(throws) if throw.id == move_id), None)
        assert (None if place is None else throws[place].dice) == answer.dice
        assert label["face"] in (None, *(answer.dice or ())) or answer.why == "knock"
        if answer.kept:
            assert throws[place - 1].kept.dice == answer.kept
        if answer.player is not None:
            assert turn.player.id == answer.player
        if "same player threw them" in label["label"]:
            assert place > 0
        if "next player" in label["label"]:
            assert place == 0


@pytest.mark.slow
@settings(max_examples=40)
@given(PLAY, RULES, st.booleans())
def test_every_answer_is_legal_distinct_and_does_what_its_label_says(acts, rules, seated):
    tray = Circle(3, **rules | {"dice": 6, "opening_score": 0}) if seated else Tray(**rules)
    for each in acts:
        act(tray, *each)
        if each[0] in BY_PEOPLE or each is acts[-1]:
            if tray.question:
                assert_answers_hold(tray.log, tray.log.asked, tray.question["answers"])
            for mark in marks_json(tray.log):
                if mark["answers"]:
                    assert_answers_hold(tray.log, mark["throw"], mark["answers"])
