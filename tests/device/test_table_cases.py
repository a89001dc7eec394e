"""What happens at a table, on frames: through the tracker, the reader and the referee.

The cases that are about the button and the game alone are in scorekeeper/referee.
"""

import json
from contextlib import closing
from itertools import groupby

import numpy as np
import pytest

from device.eye import Eye
from device.recording.playback import Playback
from device.recording.replay import Replay
from scorekeeper import Rules
from scorekeeper.table import recording
from scorekeeper.table.commands import Press
from scorekeeper.table.table import Table
from scorekeeper.view.doubts import question_json, question_text
from tests.helpers import dice, moves, totals
from vision.area import PlayArea
from vision.media.video import video_frames
from vision.render.table import FPS, SimulatedTable
from vision.tracker.tracker import Tracker

pytestmark = pytest.mark.slow


class Evening(Replay):
    def __init__(self, reader, **rules):
        super().__init__(["Ann", "Bob"], Rules(**rules), Tracker(reader))
        self.tray, self.states = SimulatedTable(seed=2), set()
        self.do()

    def do(self, *actions, settle=0.6):
        for action in (*actions, self.tray.wait(settle)):
            for frame in action:
                self.show(self.time + 1 / FPS, frame)
                self.states.add(self.status.activity)

    def throw(self, faces, **trouble):
        self.do(self.tray.throw(dice(faces), **trouble))

    def take(self, faces=None):
        self.do(self.tray.pick_up(self.pieces(faces)))

    def land_at(self, places):
        self.tray._free_place = lambda *_: np.array(places.pop(0), float)

    def pieces(self, faces=None):
        left = self.tray.dice[::-1]
        return [left.pop([p.face for p in left].index(f)) for f in dice(faces)] if faces else left

    def answer(self, label):
        question = question_json(self.status.question)
        labels = [answer["label"] for answer in question["answers"]]
        self.table.answer(question["id"], labels.index(label))

    @property
    def status(self):
        return self.table.snapshot.status

    @property
    def scored(self):
        return ["".join(map(str, throw["dice"])) for throw in self.throws]

    @property
    def game(self):
        return self.table.snapshot.game

    @property
    def question(self):
        return self.status.question and question_text(self.status.question)


@pytest.fixture
def evening(reader):
    return Evening(reader)


def assert_second_throw(evening, points):
    evening.throw("12346")
    assert (evening.scored, evening.game.turn_points) == (["123345", "12346"], points)
    assert evening.status.questions == 0


def test_lift(evening):
    evening.throw("152334")
    evening.take("5")
    evening.take()
    assert_second_throw(evening, 200)  # unseen, so the 1 is taken to be the keeper
    assert evening.states == {"waiting", "rolling", "reading"}


def test_leave(evening):
    evening.throw("152334")
    evening.take("12334")
    assert_second_throw(evening, 150)


def test_slide(evening):
    evening.throw("152334")
    evening.do(evening.tray.slide(*evening.pieces("5")))
    evening.take("12334")
    assert_second_throw(evening, 150)


@pytest.mark.parametrize("shows", [5, 6])
def test_set_down(evening, shows):
    evening.throw("152334")
    evening.take("5")
    evening.do(evening.tray.put_down([shows]))
    evening.take("12334")
    assert_second_throw(evening, 150)


@pytest.mark.parametrize("seconds", [4, 12])
def test_a_hand_covers_dice_or_may_be_hiding_some(evening, seconds):
    rolling = list(evening.tray.throw(dice("111234")))[:-1]
    hover = list(evening.tray.hover(seconds, over=evening.tray.dice[0].place))
    evening.do(rolling, hover[4:-4], settle=0)
    assert evening.scored == []
    evening.do(hover[-4:])
    assert (evening.scored, evening.question) == (["111234"], None)


@pytest.mark.parametrize("seed", range(6))
def test_a_still_hand_along_the_trays_edge_is_a_hand(evening, seed):
    evening.land_at([(100 + 85 * n, 70 + 30 * (n % 2)) for n in range(6)])
    evening.throw("234456")
    evening.tray._rng, rests = np.random.default_rng(seed), []
    evening.eye.on_rest = rests.append
    evening.do(evening.tray.hover(0.5, evening.tray.dice[seed].place))
    assert rests == []


def test_a_hand_that_rests_on_a_die_for_long_makes_no_throw(evening):
    evening.throw("111552")
    evening.take("11155")
    for _ in range(3):
        evening.do(evening.tray.hover(9, evening.tray.dice[0].place))
    assert (evening.scored, evening.status.questions) == (["111255"], 0)


@pytest.mark.parametrize(("faces", "taken"), [("12346", "1"), ("22346", "22346")])
def test_a_throw_is_not_lost_when_dice_are_taken_before_the_hand_ever_leaves(evening, faces, taken):
    def fidget():
        for step in range(15):
            evening.tray.lean_on_edge(0.22 + step % 3 / 100)
            yield from evening.tray.wait(1 / FPS)
        evening.tray.resting_hand = None

    evening.throw("115234")
    evening.take()
    evening.land_at([(330 + 90 * (n % 3), 130 + 200 * (n // 3)) for n in range(5)])
    evening.do(evening.tray.throw(dice(faces)), fidget(), settle=0)
    evening.take(taken)
    assert (evening.scored[1:], evening.question) == ([faces], None)


def test_a_hand_at_the_edge_of_the_view_delays_nothing(evening):
    evening.throw("111234")
    evening.take()
    evening.do(evening.tray.throw(dice("523")), settle=0)
    landed = evening.time
    for wiggle in range(8):
        evening.tray.lean_on_edge(0.02 + wiggle % 2 / 100)
        evening.do(settle=1 / FPS)
    assert evening.scored[1:] == ["235"]
    assert evening.throws[1]["t"] - landed < 0.35


def test_a_die_is_nudged_the_table_is_bumped_a_lamp_changes(evening):
    evening.throw("111552")
    evening.take("11155")
    version, tray = evening.table.snapshot.version, evening.tray
    for trouble in (tray.nudge(tray.dice[0]), tray.bump(), tray.switch_lamp(), tray.hover(1)):
        evening.do(trouble)
    assert (evening.table.snapshot.version, evening.status.questions) == (version, 0)


def test_a_new_die_knocks_a_keeper_to_another_place_or_face(evening):
    evening.throw("152334")
    evening.take("12334")
    evening.throw("12344", knock=(evening.tray.dice[0], 6))
    assert (len(evening.scored[1]), evening.game.turn_points) == (5, 150)
    assert evening.table.snapshot.saved.log.marks or evening.scored[1] == "12344"


def test_one_die_is_thrown_again_and_shows_the_same_face(reader):
    evening = Evening(reader, last_die_bonus=True)
    evening.throw("111552")
    for _ in range(2):  # with no rest between picking it up and throwing it
        evening.do(evening.tray.pick_up(evening.pieces("2")), evening.tray.throw([2]))
    assert (evening.scored[1:], evening.game.current) == (["2", "2"], 1)


def test_a_die_stops_late(evening):
    evening.throw("111234")
    evening.take()
    evening.throw("235", late=True)
    assert (evening.scored[1:], evening.status.questions) == (["235"], 0)


@pytest.mark.parametrize("seed", range(4))
def test_dice_that_a_hand_puts_down_one_by_one_are_nothing(evening, seed):
    evening.tray = SimulatedTable(seed, room=["slow"] * (seed % 2))
    evening.tray.side = 90 * seed
    evening.eye.tracker.restart()
    evening.do()
    evening.do(evening.tray.put_down(dice("123455"), at_edge=False))
    assert (evening.scored, evening.question) == ([], None)


def test_dice_are_set_down_from_a_hand_and_then_come_from_under_a_cup(evening):
    evening.do(evening.tray.put_down(dice("223346"), at_edge=False))
    evening.take()
    evening.do(evening.tray.cup(dice("111356")))
    evening.take()
    evening.do(evening.tray.cup(dice("556")))
    assert (evening.scored, evening.question) == (["111356", "556"], None)


def test_a_die_on_the_spot_of_an_earlier_one_is_a_new_die(evening):
    places = [(150 + 130 * (n % 3), 150 + 170 * (n // 3)) for n in range(6)]
    evening.land_at(places * 2)
    evening.throw("223346")
    evening.take()
    evening.do(evening.tray.throw(dice("211154")))
    assert evening.scored[1:] == ["111245"]


def test_a_throw_whose_frames_were_lost_counts_once_people_play_on(evening):
    list(evening.tray.throw(dice("111234")))
    evening.do()
    evening.take("234")
    evening.throw("523")
    assert (evening.scored, evening.game.turn_points) == (["111234", "235"], 1050)


@pytest.mark.parametrize("tapped", [False, True])
def test_a_die_is_cocked_unclear_or_out_of_view(evening, tapped):
    evening.throw("112346", cocked=True)
    evening.do(settle=4.5)
    assert (evening.scored, evening.status.question.verdict.doubt.kind == "cocked") == ([], True)
    if tapped:
        evening.answer("1")
    else:
        evening.do(evening.tray.pick_up(evening.tray.dice[-1:]))
        evening.throw("1")
    assert (evening.scored, evening.question) == (["111234"], None)


def test_a_die_that_left_the_view_joins_the_throw_when_it_is_thrown_again(evening):
    evening.throw("11234")
    evening.do(settle=8.5)
    assert evening.status.question.verdict.doubt.kind == "missing"
    evening.throw("1")
    assert (evening.scored, evening.question) == (["111234"], None)


def test_hold_for_1_5_s(evening):
    evening.throw("111234")
    evening.table.hold()
    evening.do(evening.tray.hover(0.5), evening.tray.switch_lamp())
    assert (evening.game.turn, evening.question) == (None, None)


def test_a_press_as_the_dice_roll_never_escapes_a_zero(evening):
    evening.throw("111234")
    evening.take("234")
    frames = list(evening.tray.throw(dice("246")))
    evening.do(frames[:7], settle=0)
    evening.table.press()
    evening.do(frames[7:])
    assert (totals(evening.game), evening.game.current) == ([0, 0], 1)


def test_the_power_fails_or_comes_on_a_week_later(reader, tmp_path):
    with closing(Table(tmp_path)) as table:
        table.start(["Ann", "Bob"])
        before = table.play(*moves("111234"))
    evening = Evening(reader)
    list(evening.tray.throw(dice("523")))
    with closing(Table(tmp_path, lambda: evening.time)) as table:
        evening.table, evening.eye = table, Eye(table, Tracker(reader))
        table.camera(None)
        assert evening.status.activity == "paused"
        evening.table.press()
        evening.do(evening.tray.hover(0.5))
        assert (evening.status.activity, table.snapshot.game) == ("waiting", before.game)
        evening.take()
        evening.throw("146")
        assert table.snapshot.game.turn_points == 1100
        assert evening.table.picture(2).startswith(b"\xff\xd8")


def test_a_die_on_the_trays_rim_is_thrown_again(evening):
    evening.eye.tracker.area = PlayArea(left=0.25)
    evening.do()
    evening.land_at([(300, 120), (420, 120), (300, 240), (420, 240), (360, 360), (166, 300)])
    evening.throw("123465")
    evening.take("5")
    evening.land_at([(520, 330)])
    evening.throw("2")
    evening.do(settle=2)
    assert evening.scored == ["122346"]


@pytest.mark.parametrize("shape", ["rectangle", "circle"])
def test_dice_outside_the_play_area_are_ignored(evening, shape):
    evening.eye.tracker.area = PlayArea(shape, 0.25, 0.05, 0.95, 0.95)
    evening.do()
    evening.land_at([(60, 240), *((280 + 100 * (n % 3), 180 + 110 * (n // 3)) for n in range(6))])
    evening.throw("6111234")
    assert (evening.scored, evening.question) == (["111234"], None)


@pytest.mark.parametrize("name", ["lift", "leave", "slide", "trouble"])
def test_a_staged_game(shared, reader, name):
    truth = json.loads((shared / f"games/{name}.json").read_text())
    replay, entries = Replay(truth["players"], Rules(), Tracker(reader)), []
    recording.follow(replay.table, entries.append)
    result = replay.play(video_frames(shared / f"games/{name}.mp4"), truth["presses"])
    for seen, true in zip(result["throws"], truth["throws"], strict=True):
        assert (seen["player"], seen["dice"]) == (true["player"], true["dice"])
        assert -0.2 <= seen["t"] - true["rest_from"] <= 0.35  # a die may slide its last bit
    assert (totals(replay.table.snapshot.game), result["questions"]) == (truth["totals"], 0)

    # The same again, with every press left out after which hot dice were impossible.
    pressed, forgetful, left_out = Playback(), Playback(), 0
    for entry in entries:
        game = pressed.table.snapshot.game
        pressed.enter(entry)
        needless = isinstance(entry.what, Press) and not (game.turn and 6 in game.next_sizes)
        if needless and entry.time < result["throws"][-1]["t"]:
            left_out += 1
        else:
            forgetful.enter(entry)
    assert left_out > 0
    for seen, true in zip(forgetful.throws, truth["throws"], strict=True):
        assert (seen["player"], seen["dice"]) == (true["player"], true["dice"])
    assert totals(forgetful.table.snapshot.game) == truth["totals"]

    # And again, with a stray press after the first throw of every third turn.
    turns = [list(throws) for _, throws in groupby(result["throws"], lambda each: each["player"])]
    strayed = Playback()
    presses = [recording.Line(throws[0]["t"] + 0.5, Press()) for throws in turns[2::3]]
    for entry in sorted([*entries, *presses], key=lambda entry: entry.time):
        strayed.enter(entry)
    assert (len(presses) > 1, totals(strayed.table.snapshot.game)) == (True, truth["totals"])
