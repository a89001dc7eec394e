"""What the tracker reports of a simulated table, rest by rest."""

from dataclasses import replace
from itertools import chain, cycle, islice, pairwise

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from tests.scenes import tumbling_on_the_spot, write_video
from vision.area import PlayArea
from vision.reader.search import Reader
from vision.reading import Die, Reading
from vision.render.table import FPS, SimulatedTable
from vision.tracker.__main__ import main as draw
from vision.tracker.motion import Glance, Motion
from vision.tracker.placing import Placing
from vision.tracker.tracker import Tracker
from vision.tracker.watcher import HAND, MAPS, WAYS, History
from vision.training.table.camera import Camera
from vision.training.table.physics import Physics
from vision.training.table.scene import Cube, Rig, Scene

MIXES = [
    "",
    "shadow dim exposure",
    "wobble television dim",
    "shadow flicker focus slow",
]


class Watched:
    """A table with a tracker over it, which counts its readings."""

    def __init__(self, reader, seed=2, room=""):
        self.table = SimulatedTable(seed, room=room.split())
        self.tracker, self.time, self.readings, self._reader = Tracker(self), 0.0, 0, reader
        self.free_memory = reader.free_memory
        self.do()

    def read(self, *arguments):
        self.readings += 1
        return self._reader.read(*arguments)

    def do(self, *actions, settle=0.8):
        """The rests that these actions bring."""
        rests = []
        for action in (*actions, self.table.wait(settle)):
            for frame in action:
                self.time += 1 / FPS
                rests.append(self.tracker.update(frame, self.time))
        return [rest for rest in rests if rest]

    def throw(self, faces, **trouble):
        return self.do(self.table.throw(faces, **trouble))

    def land_at(self, places):
        self.table._free_place = lambda *_, **__: np.array(places.pop(0), float)


def came(rests):
    """The faces of the new placings, by the likeliest way in which each came."""
    faces = {each.id: each.die.face for rest in rests for each in rest.placings}
    ways = {}
    for each in (each for rest in rests for each in rest.new if each.real > 0.5):
        ways.setdefault(max(WAYS, key=each.came.get), []).append(faces[each.id])
    return {way: sorted(faces) for way, faces in ways.items()}


def lying(rest):
    return {each.id: each.die.face for each in rest.placings if each.state == "lying"}


@pytest.fixture
def watched(reader):
    return Watched(reader)


@pytest.mark.parametrize(("seed", "room"), list(enumerate(MIXES)))
def test_a_turn_is_followed_in_any_room(reader, seed, room):
    watched = Watched(reader, seed, room)
    table = watched.table
    first = watched.do(table.throw([1, 5, 2, 3, 3, 6]), settle=1.5)
    assert came(first) == {"rolled": [1, 2, 3, 3, 5, 6]}
    slid = watched.do(table.slide(table.dice[0]), table.hover(0.4), settle=1.5)
    assert (set(came(slid)["put"]), len(lying(slid[-1]).keys() & lying(first[-1]))) == ({1}, 5)
    scooped = watched.do(table.pick_up(table.dice[1:]), settle=1.5)
    assert (came(scooped), list(lying(scooped[-1]).values())) == ({}, [1])
    second = watched.do(table.throw([4, 4, 2, 6, 1]), settle=1.5)
    assert came(second) == {"rolled": [1, 2, 4, 4, 6]}
    assert lying(scooped[-1]).keys() < lying(second[-1]).keys()


def test_light_and_sway_alone_change_no_placing(reader):
    watched = Watched(reader, 1, "shadow television flicker wobble")
    before, table = lying(watched.throw([1, 2, 3, 4])[-1]), watched.table
    rests = watched.do(table.wait(5), table.switch_lamp(), table.bump(), settle=3)
    assert (came(rests), lying(rests[-1])) == ({}, before)


def test_an_idle_table_is_reported_twice_more_and_then_read_no_more(watched):
    last = watched.throw([1, 2])[-1]
    first, again = watched.do(settle=9)
    assert [first.idle, again.idle] == pytest.approx([4, 8], abs=0.2)
    readings = watched.readings
    assert (lying(again), watched.do(settle=10), watched.readings) == (lying(last), [], readings)


@pytest.mark.parametrize("dark", [False, True])
def test_dice_that_lie_there_from_the_start_are_no_throw(watched, dark):
    watched.throw([1, 2, 3])
    watched.tracker.restart()
    first_frames = [0 * next(watched.table.wait(1))] * dark
    assert came(watched.do(first_frames)) == {"put": [1, 2, 3]}


def test_a_die_that_tumbles_on_the_spot_counts_as_it_stops(reader):
    tracker = Tracker(reader)
    rests = [tracker.update(frame, n / FPS) for n, frame in enumerate(tumbling_on_the_spot())]
    assert sorted(lying([rest for rest in rests if rest][-1]).values()) == [1, 1, 1, 1, 2, 5]


def test_a_throw_is_read_again_though_the_thumbnails_show_no_change(watched, monkeypatch):
    frames = chain(watched.table.throw([5]), watched.table.wait(2))
    while not came(watched.do([next(frames)], settle=0)) or watched.tracker.busy:
        pass
    monkeypatch.setattr(Glance, "differs", lambda glance, _: glance.thumbnail[..., 0] * 0)
    piece = watched.table.dice[0]
    piece.face, piece.sprite = 4, None  # it topples on the spot
    watched.do(settle=1)
    assert [each.die.face for each in watched.tracker.scene.placings if each.state == "lying"] == [
        4
    ]


@pytest.mark.parametrize("side", [0, 90, 200, 270])
def test_the_side_is_that_of_the_throwing_arm_not_of_one_that_rests(watched, side):
    watched.table.side, watched.table.person = side, side // 90
    if side != 200:
        watched.table.lean_on_edge(0.03, person=7)
    watched.do(settle=2)
    watched.land_at([(300, 200), (400, 260)])
    rest = next(each for each in watched.throw([2, 5]) if each.side is not None)
    assert abs((rest.side - side + 180) % 360 - 180) < 35


def test_a_knocked_keeper_is_told_from_one_that_was_taken(watched):
    table = watched.table
    watched.throw([1, 5])
    rests = watched.do(table.pick_up(table.dice[:1]), table.throw([2, 3], knock=(table.dice[1], 6)))
    gone = [each for each in rests[-1].placings if each.state == "gone"]
    assert {each.die.face: each.struck > 0.5 for each in gone} == {1: False, 5: True}
    new = [each for rest in rests for each in rest.new]
    assert max(new, key=lambda each: each.came["knocked"]).die.face == 6


@pytest.mark.parametrize(("speed", "lost"), [(25, False), (110, True)])
def test_a_die_is_seen_to_roll_out_of_view(reader, speed, lost):
    rng, view = np.random.default_rng(1), np.array([8, 6])
    rig = Rig(view, np.array([0, 0, 24]), "none", view, wall=0, tower=None)
    camera, tracker = Camera(rig, rng, 480, busy=0), Tracker(reader)
    cubes = [Cube(n, np.array([-7, 2 * n - 3, 2]), np.eye(3), "rolling") for n in range(4)]
    speeds = {n: np.array([speed if n == 3 else 25, 0, 0]) for n in range(4)}
    flight = list(Physics(rig, rng, 4).roll(cubes, speeds, spin=10))
    scenes = [Scene(tuple(each), ()) for each in [[], [], [], *flight, *flight[-1:] * 8]]
    frames = (camera.film(now, before) for before, now in pairwise(scenes))
    *_, rest = filter(None, (tracker.update(frame, n / FPS) for n, frame in enumerate(frames)))
    assert (len(lying(rest)), rest.lost > 0.5) == (4 - lost, lost)


def test_one_die_thrown_again_to_the_same_place_and_face_is_a_new_placing(watched):
    watched.land_at([(300, 200), (305, 204)])
    watched.throw([2])
    table = watched.table
    assert came(watched.do(table.pick_up(table.dice), table.throw([2]))) == {"rolled": [2]}


@pytest.mark.parametrize("thinking", [0, 30])
def test_a_die_under_a_hand_is_hidden_and_then_the_same_placing(watched, thinking):
    before, table = lying(watched.throw([2, 2, 4])[-1]), watched.table
    watched.do(settle=thinking)
    rests = watched.do(table.hover(1, over=table.dice[0].place))
    assert "hidden" in {each.state for rest in rests for each in rest.placings}
    assert (lying(rests[-1]), rests[-1].cover) == (before, 0)


def test_a_hand_that_comes_with_the_dice_to_an_idle_table_may_hide_some(watched):
    watched.do(settle=10)
    watched.table.side = 0
    watched.land_at([(420, 100), (520, 160)])
    throw = watched.table.throw([2, 5])
    watched.table.lean_on_edge(0.35)
    assert watched.do(throw)[-1].cover > 0.02


def test_an_arm_that_has_long_rested_in_the_tray_hides_no_throw(watched):
    watched.table.lean_on_edge(0.35)
    watched.do(settle=3)
    watched.table.side = 0
    watched.land_at([(420, 100), (520, 160)])
    rests = watched.throw([2, 5])
    assert (came(rests), rests[-1].cover < 0.02) == ({"rolled": [2, 5]}, True)


def test_a_throw_is_read_at_once_beside_an_arm_that_never_rests(watched):
    depths = cycle([0.24, 0.28, 0.32, 0.36, 0.2])

    def beside_the_arm(frames):
        for frame in frames:
            watched.table.lean_on_edge(next(depths))
            yield frame

    watched.table.side = 0
    watched.land_at([(420, 100), (520, 160)])
    actions = watched.table.wait(1.6), watched.table.throw([2, 5]), watched.table.wait(0.27)
    assert came(watched.do(*map(beside_the_arm, actions), settle=0)) == {"rolled": [2, 5]}


def test_poor_looks_at_a_die_do_not_spoil_a_clear_one():
    dark = np.zeros((99, 99, 3), np.uint8)
    placing = Placing(1, Die(5, 50, 50, 30, 0.999, None, (0, 0, 0, 0, 1, 0)), {}, dark, 0)
    for time in (1, 2, 3):
        placing.read(Die(1, 50, 50, 30, 0.5, "unclear", (0.5, 0.1, 0.1, 0.1, 0.1, 0.1)), dark, time)
    assert (placing.die.face, placing.die.doubt, placing.die.chances[0] < 0.01) == (5, None, True)


@pytest.mark.parametrize(("confidence", "face", "doubt"), [(0.995, 5, None), (0.9, 6, "cocked")])
def test_a_die_that_was_read_for_sure_stays_so_as_fingers_tip_it(confidence, face, doubt):
    dark = np.zeros((99, 99, 3), np.uint8)
    placing = Placing(1, Die(5, 50, 50, 30, confidence, None, (0, 0, 0, 0, 1, 0)), {}, dark, 0)
    placing.read(Die(6, 50, 50, 30, 0.999, "cocked", (0, 0, 0, 0, 0, 1)), dark, 3)
    assert (placing.die.face, placing.die.doubt) == (face, doubt)


def test_a_finger_that_partly_covers_a_die_does_not_become_its_pattern():
    die, finger = np.random.default_rng(0).integers(0, 255, (2, 99, 99, 3), np.uint8)
    clear = Die(5, 50, 50, 30, 0.999, None, (0, 0, 0, 0, 1, 0))
    placing = Placing(1, clear, {}, die, 0)
    placing.read(replace(clear, doubt="covered"), finger, 1)
    assert placing.template.find(finger, 50, 50)[0] < 0.5 < placing.template.find(die, 50, 50)[0]


@pytest.mark.parametrize("seed", range(4))
def test_dice_are_the_same_placings_after_the_light_has_been_out(reader, seed):
    watched = Watched(reader, seed)
    before = lying(watched.do(watched.table.throw([1, 2, 3, 4, 5, 6]), settle=3)[-1])
    dark = (np.maximum(frame // 40, 22) for frame in watched.table.wait(4))
    assert lying(watched.do(dark)[-1]) == before


@pytest.mark.parametrize("seed", range(1, 4))
def test_dice_that_lie_in_a_very_dim_light_are_not_thrown_again(reader, seed):
    watched = Watched(reader, seed)
    watched.do(watched.table.throw([1, 2, 3, 4, 5, 6]), settle=3)
    assert came(watched.do(frame // 10 for frame in watched.table.wait(3))) == {}


def test_a_cocked_die_is_reported_with_its_doubt(watched):
    rest = watched.throw([1, 2, 3], cocked=True)[-1]
    assert sorted(str(each.die.doubt) for each in rest.placings) == ["None", "None", "cocked"]


@pytest.mark.parametrize("shape", ["rectangle", "circle"])
def test_dice_outside_the_play_area_are_ignored(watched, shape):
    watched.tracker.area = PlayArea(shape, 0.25, 0.05, 0.95, 0.95)
    watched.do()
    watched.land_at([(60, 240), (300, 200), (400, 260)])
    assert came(watched.throw([6, 1, 2])) == {"rolled": [1, 2]}


def test_its_work_is_drawn(tmp_path):
    video, picture = write_video(tmp_path / "a.avi", [1, 2]), tmp_path / "frames.png"
    assert CliRunner().invoke(draw, [str(video), str(picture)]).exit_code == 0
    assert (cv2.imread(str(picture)) == (0, 255, 0)).all(2).any()  # a new die's ring
    assert CliRunner().invoke(draw, [str(video), str(picture)]).exit_code  # no overwriting


@pytest.mark.parametrize("side", [0, 90, 180, 270])
def test_a_hand_in_the_first_frame_leaves_nothing_behind(watched, side):
    watched.table.side = side
    frames = list(watched.table.hover(0.5))
    watched.tracker.restart()
    watched.do(frames[6:])
    assert watched.tracker.phase == "waiting"
    assert came(watched.throw([2, 5])) == {"rolled": [2, 5]}


def test_a_five_that_becomes_a_four_on_the_spot_is_another_placing(watched):
    (five,) = lying(watched.throw([5])[-1])
    watched.do(settle=1)
    piece = watched.table.dice[0]
    piece.face, piece.sprite = 4, None
    now = lying(watched.do(watched.table.hover(0.2, np.array([600.0, 440])))[-1])
    assert (list(now.values()), five in now) == ([4], False)


@pytest.mark.parametrize("width", [11, 15, 17])
def test_a_lens_that_loses_its_focus_changes_no_die(watched, width):
    before = lying(watched.do(watched.table.throw([1, 4, 4, 5, 5, 5]), settle=1.5)[-1])
    watched.do(watched.table.hover(0.3))
    hover = watched.table.hover(1.0, np.array([600.0, 440]))
    rests = watched.do((cv2.blur(frame, (width, width)) for frame in hover), settle=1.5)
    assert (came(rests), lying(rests[-1])) == ({}, before)


def test_a_die_that_a_hand_turns_a_little_is_the_same_placing(watched):
    before, piece = lying(watched.throw([3])[-1]), watched.table.dice[0]
    watched.do(settle=3)
    frames = watched.table.hover(2, over=piece.place)
    watched.do(islice(frames, 2 * FPS), settle=0)
    piece.yaw, piece.sprite = piece.yaw + 0.4, None
    assert lying(watched.do(frames)[-1]) == before


def mislead(watched, **odds):
    """From now on, the watcher says the same of every place."""
    watcher, follow = watched.tracker.scene.watcher, watched.tracker.scene.watcher.follow

    def follow_and_mistake(*arguments):
        follow(*arguments)
        watcher.maps[:HAND] = -20
        for name, each in odds.items():
            watcher.maps[MAPS.index(name)] = np.log(each)

    watcher.follow = follow_and_mistake


@pytest.mark.parametrize(
    ("turn", "shift", "cup", "is_now"),
    [
        (0, 0, 0.999, "the same"),
        (0, 0.35, 0.3, "the same"),
        (0, 0.35, 0.999, "cup"),
        (1, 0, 0.3, "the same"),
        (1, 0, 0.9, "put"),
        (1, 0, 0.999, "cup"),
    ],
)
def test_a_die_near_a_hidden_one_with_its_face(watched, turn, shift, cup, is_now):
    (before,), table = lying(watched.throw([3])[-1]), watched.table
    mislead(watched, cup=cup, put=1 - cup, bare=1)  # as on a busy cloth, which is never surely bare
    piece = table.dice.pop()
    watched.do(settle=3)
    piece.yaw, piece.sprite = piece.yaw + turn, None
    piece.place = piece.place + [shift * watched.tracker.scene.placings[0].die.size, 0]
    table.dice.append(piece)
    (now,) = (each for each in watched.do()[-1].placings if each.state == "lying")
    assert ("the same" if now.id == before else max(now.came, key=now.came.get)) == is_now


@pytest.mark.parametrize(("bare", "is_in_sight"), [(0.5, True), (0.95, False)])
def test_a_pattern_keeps_a_missed_die_in_sight_unless_its_place_looks_bare(
    watched, monkeypatch, bare, is_in_sight
):
    watched.throw([3])
    mislead(watched, put=1 - bare, bare=bare)
    monkeypatch.setattr(Reader, "read", lambda *_: Reading())
    assert bool(lying(watched.do(settle=5)[-1])) == is_in_sight


def placings_after(*readings):
    """Each is a time, a die or None, and the watcher's odds that it rolled. No two look alike."""
    scene, rng = Tracker().scene, np.random.default_rng(0)
    for time, die, odds in readings:

        def history(_, put=1, odds=odds):
            came = {"rolled": odds / (odds + put), "put": put / (odds + put)}
            return History(dict.fromkeys(WAYS, 0) | came, 0, 0)

        scene.watcher.history = history
        picture = rng.integers(0, 255, (120, 160, 3), np.uint8)
        scene.take(Reading((die,) if die else ()), Motion(picture, time))
    in_sight = (each for each in scene.placings if each.state == "lying")
    return {each.id: (each.die.face, max(WAYS, key=each.came.get)) for each in in_sight}


SIX = Die(6, 80, 60, 30, 0.999, None, (0, 0, 0, 0, 0, 1))
FOUR = Die(4, 80, 60, 30, 0.999, None, (0, 0, 0, 1, 0, 0))
FAINT_ONE = Die(1, 80, 60, 30, 0.3, "unclear", (1, 0, 0, 0, 0, 0))
HALF_COVERED = replace(FAINT_ONE, x=90, doubt="covered")


def test_a_die_that_was_half_covered_is_the_same_placing_when_it_shows():
    assert placings_after((0, replace(HALF_COVERED, x=98), 999), (2, SIX, 999)) == {
        1: (6, "rolled")
    }


def test_a_die_that_lands_on_a_pattern_in_the_cloth_is_new():
    assert placings_after((0, FAINT_ONE, 999), (4, SIX, 999)) == {2: (6, "rolled")}


@pytest.mark.parametrize(
    ("shift", "odds", "placings"),
    [(8, 999, {2: (6, "rolled")}), (8, 9, {1: (6, "put")}), (1, 999, {1: (6, "put")})],
)
def test_a_die_is_thrown_to_nearly_where_one_with_its_face_lay(shift, odds, placings):
    assert placings_after((0, SIX, 0), (2, replace(SIX, x=80 + shift), odds)) == placings


@pytest.mark.parametrize(("seconds", "way"), [(1.5, "put"), (4, "rolled")])
def test_a_finger_that_hides_two_pips_just_after_a_throw_throws_no_four(seconds, way):
    assert placings_after((0, SIX, 999), (seconds, FOUR, 20)) == {2: (4, way)}


def test_a_glimpse_of_other_pips_does_not_bring_a_hidden_die_back():
    assert placings_after((0, SIX, 0), (1, None, 0), (2, HALF_COVERED, 0)) == {}
