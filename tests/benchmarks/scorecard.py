"""Scores labelled games (NAME.mp4 with NAME.json) in each FOLDER, with nobody answering.

What the tracker saw of each game is cached, so a change to the referee is scored in seconds.
A throw is missed unless its faces are scored before the next one is over; any other that is scored
is false. Both are faults. Questions and the marks that are left at the end are doubts.
"""

import hashlib
import json
import pickle
import runpy
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

import vision
from device import eye
from device.recording.playback import Playback
from device.recording.replay import hold_last
from scorekeeper.referee import sighting
from scorekeeper.rules.house import Rules
from scorekeeper.table.snapshot import NO_CAMERA
from vision.area import PlayArea
from vision.media.video import video_frames
from vision.tracker.__main__ import sheet
from vision.tracker.tracker import Tracker

CACHE = Path(tempfile.gettempdir()) / "tenk-scorecard"
LATE = 0.5  # seconds that it takes to read the next throw, which may bring this one's score


@dataclass(frozen=True)
class Handicap:
    slower: float = 0.0  # frames are dropped as on a machine this many times slower; 0 drops none
    hands: str = "seen"  # or "everywhere" or "nowhere", whatever the watcher sees
    rough: str | None = None  # a script whose `film` adds the `room`
    room: str = ""


def tracker_for(labels, handicap):
    tracker = Tracker(area=PlayArea(**labels.get("area", {})))
    if handicap.hands != "seen":
        tracker.scene.watcher.hands = lambda shape: np.full(shape, handicap.hands == "everywhere")
    return tracker


def frames_of(video, handicap):
    if handicap.room:
        return runpy.run_path(handicap.rough)["film"](str(video), handicap.room.split("+"), 1)
    return video_frames(video)


def watch(video, labels, handicap):
    """When the table is told what, and the processor's seconds for each frame."""
    tracker, told, costs = tracker_for(labels, handicap), [], []
    free_at, phase, waiting = 0, "waiting", None
    for seconds, frame in hold_last(frames_of(video, handicap)):
        costs.append(0)
        if waiting and free_at < seconds:  # as in the camera loop, only the newest frame waits
            start = time.process_time()
            rest = tracker.update(*waiting)
            costs[-1] = time.process_time() - start
            free_at = max(free_at, waiting[1]) + costs[-1] * handicap.slower
            if rest or tracker.phase != phase:
                told.append((free_at, phase := tracker.phase, rest and eye.sighting(rest)))
        waiting = frame, seconds
    return told, float(np.mean(costs))


def watched(video, labels, handicap, stale=False):
    """From the cache, if vision's code and models are as they were or it may be `stale`."""
    parts = [Path(vision.__file__).parent / name for name in ("reader", "tracker")]
    files = [file for part in parts for kind in ("py", "onnx") for file in part.rglob(f"*.{kind}")]
    files += [Path(eye.__file__), Path(sighting.__file__), video]
    version = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).digest()
    path = CACHE / hashlib.sha256(repr((video.resolve(), handicap)).encode()).hexdigest()
    if path.exists() and ((kept := pickle.loads(path.read_bytes()))[0] == version or stale):
        return kept[1]
    seen = watch(video, labels, handicap)
    CACHE.mkdir(mode=0o700, exist_ok=True)
    path.write_bytes(pickle.dumps((version, seen)))
    return seen


def play(labels, told):
    playback = Playback()
    playback.table.camera(None)
    playback.table.start(labels["players"], Rules(**labels.get("rules", {})))
    presses = [(seconds, None, None) for seconds in labels["presses"]]
    for playback.time, phase, seen in sorted([*told, *presses], key=lambda each: each[0]):
        if phase:
            playback.table.see(phase, seen)
        elif playback.table.snapshot.game.winner is None:  # or it would begin a rematch
            playback.table.press()
    playback.table.camera(NO_CAMERA)
    return playback


def wrong_with_no_mark(labels, log):
    """The first turn with the wrong player or points counts, unless it is marked."""
    game, marked = log.game, {mark.turn for mark in log.marks}
    for true, turn in zip(labels.get("turns", ()), [*game.all_turns, None], strict=False):
        if turn is None:
            return int(not log.asked and not log.marks)
        if (game.seat_of(turn.player.id), turn.points) != (true["player"], true["points"]):
            return int(turn.id not in marked)
    return 0


def score(labels, playback):
    """The game's counts; each fault's time, kind, dice and manners; and each right call's delay."""
    scored, truth, faults, delays = playback.throws, labels["throws"], [], []
    rests = [-inf, *(true["rest_from"] for true in truth), inf]
    for true, start, end in zip(truth, rests, rests[2:], strict=False):
        same = [t for t in scored if t["dice"] == true["dice"] and start < t["t"] < end + LATE]
        if same:
            scored.remove(same[0])
            delays.append(same[0]["t"] - true["rest_from"])
        else:
            faults.append((true["rest_from"], "missed", true["dice"], true.get("notes", [])))
    for each in scored:
        nearest = min(truth, key=lambda true: abs(true["rest_from"] - each["t"]))
        faults.append((each["t"], "false", each["dice"], nearest.get("notes", [])))
    snapshot = playback.table.snapshot
    counts = {
        "games": 1,
        "on the right totals": int([p.total for p in snapshot.game.players] == labels["totals"]),
        "with a turn wrong and no mark": wrong_with_no_mark(labels, snapshot.saved.log),
        "throws": len(truth),
        "faults": len(faults),
        "questions": snapshot.status.questions,
        "marks": len(snapshot.saved.log.marks),
    }
    return Counter(counts), sorted(faults), delays


def games_in(folder, pattern="*"):
    for path in sorted(folder.glob(f"{pattern}.json")):
        yield path.with_suffix(".mp4"), json.loads(path.read_text())


def report(folder, pattern, handicap, stale, pictures):
    total, manners, delays, costs = Counter(), defaultdict(Counter), [], []
    for video, labels in games_in(folder, pattern):
        told, cost = watched(video, labels, handicap, stale)
        counts, faults, late = score(labels, play(labels, told))
        total.update(counts)
        delays += late
        costs.append(cost)
        for note in (note for true in labels["throws"] for note in true.get("notes", [])):
            manners[note]["throws"] += 1
        for seconds, kind, dice, notes in faults:
            print(f"  {video.stem} at {seconds:.1f} s: {kind}", *dice, f"({', '.join(notes)})")
            for note in notes:
                manners[note]["faults"] += 1
            if pictures:
                frames = frames_of(video, handicap)
                picture = sheet(tracker_for(labels, handicap), frames, start=seconds - 6)
                cv2.imwrite(str(pictures / f"{video.stem}-{seconds:.0f}.png"), picture)
        if not counts["on the right totals"] or counts["with a turn wrong and no mark"]:
            print(f"  {video.stem}: {dict(counts)}", flush=True)
    by_manner = (f"{name} {n['faults']}/{n['throws']}" for name, n in sorted(manners.items()))
    print("  faults by manner:", ", ".join(by_manner))
    print(
        f"{folder.name}: {', '.join(f'{count} {name}' for name, count in total.items())}. "
        f"In 1,000 throws, {1000 * total['faults'] / total['throws']:.1f} faults and "
        f"{1000 * (total['questions'] + total['marks']) / total['throws']:.0f} doubts. "
        f"Delay {median(delays):.2f} s, 9 in 10 within {np.quantile(delays, 0.9):.2f} s. "
        f"A frame costs {1000 * np.mean(costs):.2f} ms.",
        flush=True,
    )


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--games", default="*", help="A pattern of names.")
@click.option("--slower", default=0.0, help="Drop frames as a machine this much slower would.")
@click.option("--hands", type=click.Choice(["seen", "everywhere", "nowhere"]), default="seen")
@click.option("--rough", type=click.Path(exists=True), help="The script that adds a room.")
@click.option("--room", default="", help="A mix such as shadow+dim.")
@click.option("--stale", is_flag=True, help="Use the cache even if vision has changed.")
@click.option("--pictures", type=click.Path(exists=True, path_type=Path), help="Of each fault.")
def main(folders, games, stale, pictures, **handicap):
    cv2.setNumThreads(1)
    if handicap["room"] and not handicap["rough"]:
        raise click.UsageError("A room needs --rough.")
    for folder in folders:
        report(folder, games, Handicap(**handicap), stale, pictures)


if __name__ == "__main__":
    main()
