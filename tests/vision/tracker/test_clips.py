"""The tracker on real footage, as `tenk read` tells it."""

import csv

import pytest

from device.cli.results import throws
from device.recording.replay import Replay
from scorekeeper import Rules
from tests.helpers import moves
from vision.media.video import video_frames
from vision.tracker.tracker import Tracker

pytestmark = pytest.mark.slow
CLIPS = ["red-1", "red-2", "red-3", "red-4", "eight-throws", "handheld-1", "handheld-2"]


def told(path, reader, dark=False):
    frames = video_frames(path)
    frames = ((time, frame * (n > 0 or not dark)) for n, (time, frame) in enumerate(frames))
    readings = throws(path.name, frames, Tracker(reader))
    return [(each.t, "".join(map(str, each.reading.faces))) for each in readings]


@pytest.mark.parametrize("dark", [False, True], ids=["as filmed", "after a black frame"])
@pytest.mark.parametrize("name", CLIPS)
def test_each_throw_is_told_once_while_it_lies_still(shared, reader, name, dark):
    seen = told(shared / f"clips/{name}.mp4", reader, dark)
    with (shared / "clips/labels.csv").open() as file:
        truth = [row for row in csv.DictReader(file) if row["file"] == f"{name}.mp4"]
    assert [faces for _, faces in seen] == [row["faces"] for row in truth] != []
    for (time, _), row in zip(seen, truth, strict=True):
        assert float(row["rest_from"]) - 0.3 <= time <= float(row["rest_until"]) + 0.1


def test_a_die_that_real_fingers_turn_changes_no_score(shared, reader):
    replay = Replay(["Ann", "Bob"], Rules(), Tracker(reader))
    replay.table.play(*moves("111552"))
    result = replay.play(video_frames(shared / "harder/turned-by-hand.avi"), [])
    assert [throw["dice"] for throw in result["throws"]] == [[1, 1, 1, 5, 5, 2]]
    assert result["questions"] == 0


@pytest.mark.parametrize("dark", [False, True])
def test_dice_that_are_tossed_on_a_tray_and_drift_as_they_rest(shared, reader, dark):
    seen = told(shared / "harder/green-toss.mp4", reader, dark)
    assert [faces for _, faces in seen] == ["35", "15", "12", "24", "11"]
    assert [time for time, _ in seen] == pytest.approx([1.7, 2.75, 3.8, 5.25, 6.4], abs=0.7)
