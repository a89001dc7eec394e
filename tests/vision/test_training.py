"""The rendered scenes and the examples cut from them, which need no PyTorch."""

import numpy as np
import pytest

from vision.reader.nets import CROP
from vision.tracker.watcher import WAYS
from vision.training import films, footage, gadgets, samples, scenes
from vision.training.truth import Frame, TrueDie, Truth


def test_scenes_give_examples_of_every_face_and_of_none():
    rng, faces = np.random.default_rng(0), set()
    for scene in map(scenes.render, range(25)):
        window, maps = samples.for_finder(scene, rng)
        assert window.shape == (samples.WINDOW, samples.WINDOW, 3)
        assert np.isfinite(maps).all()
        for crop, truth in filter(None, (samples.for_judge(scene, rng) for _ in range(20))):
            assert crop.shape == (CROP, CROP, 3)
            faces.add(truth[0])
    assert faces == set(range(7))


def test_the_counters_examples_are_all_dice():
    rng = np.random.default_rng(0)
    cuts = (samples.for_counter(scene, rng) for scene in [*map(scenes.render, range(10))] * 20)
    crops, truths = map(np.array, zip(*filter(None, cuts), strict=True))
    assert (crops.shape[1:], set(truths[:, 0])) == ((CROP, CROP, 3), set(range(1, 7)))


def test_the_map_of_a_crops_pips_has_more_of_them_for_a_six_than_for_a_two():
    rng, shares = np.random.default_rng(0), {face: [] for face in range(7)}
    for scene in map(scenes.render, range(40)):
        for _, truth in filter(None, (samples.for_judge(scene, rng) for _ in range(20))):
            shares[truth[0]].append(truth[-(samples.PIP_MAP**2) :].mean())
    assert np.isnan(shares[samples.NOT_A_DIE]).all()
    assert np.nanmedian(shares[6]) > 1.5 * np.nanmedian(shares[2]) > 0


@pytest.mark.parametrize("seed", range(20))
def test_a_gadgets_decoys_lie_on_it(seed):
    canvas = np.full((300, 300, 3), 2, np.float32)  # brighter than any paint
    decoys = gadgets.drop_gadget(canvas, 20, np.random.default_rng(seed))
    assert decoys
    assert all(canvas[int(y), int(x)].min() < 1.9 for x, y, _ in decoys)


@pytest.mark.parametrize("seed", [6, 7], ids=["the demo's table", "the physics table"])
def test_footage_gives_examples_of_dice_that_roll_are_put_down_and_have_gone(seed):
    take = films.film(seed, photos=())
    assert all(np.isfinite(part).all() and len(part) == len(take.shots) for part in take)
    assert np.less_equal(take.shots.shape[2:], footage.CANVAS).all()
    asked = take.places[take.places[..., 4] > 0]
    assert set(asked[:, 2]) >= {WAYS.index("rolled"), WAYS.index("put"), len(WAYS)}


def test_the_truth_follows_a_die_that_is_thrown_knocked_and_lost():
    def frame(time, x, state, way):
        dice = {0: TrueDie(np.array([x, 50.0]), 1, state, way)}
        return Frame(time, None, np.zeros((100, 100), np.uint8), dice, [], np.pi)

    truth, told = Truth(die_size=10, start=0), []
    for each in [
        frame(1, 20, "lying", "rolled"),
        frame(5, 20, "lying", "rolled"),
        frame(6, 60, "rolling", "knocked"),
        frame(7, 120, "rolling", "knocked"),
    ]:
        truth.follow(each)
        places = truth.places(np.random.default_rng(0))
        told.append(((*WAYS, "bare")[int(places[0, 2])], places[1, 3], *truth.throw()[:2]))
    assert told == [
        ("rolled", 0, 0, -1),
        ("put", 0, 0, 0),
        ("knocked", 1, 0, -1),
        ("knocked", 1, 1, -1),
    ]
