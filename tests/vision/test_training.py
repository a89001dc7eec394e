"""The rendered scenes and the examples cut from them, which need no PyTorch."""

import numpy as np
import pytest

from vision.reader.nets import CROP
from vision.tracker.history import STEPS, TRACES, WAYS
from vision.tracker.segmenter import Segmenter
from vision.training import examples, films, gadgets, samples, scenes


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


@pytest.mark.parametrize("seed", range(20))
def test_a_gadgets_decoys_lie_on_it(seed):
    canvas = np.full((300, 300, 3), 2, np.float32)  # brighter than any paint
    decoys = gadgets.drop_gadget(canvas, 20, np.random.default_rng(seed))
    assert decoys
    assert all(canvas[int(y), int(x)].min() < 1.9 for x, y, _ in decoys)


@pytest.mark.parametrize("seed", [8, 9], ids=["the demo's table", "the physics table"])
def test_footage_gives_examples_of_dice_that_roll_are_put_down_and_have_gone(seed):
    take, rng = films.film(seed, photos=()), np.random.default_rng(0)
    traces, truths = zip(*examples.traces(take, Segmenter(), rng), strict=True)
    assert {each.shape for each in traces} == {(TRACES, 1, STEPS)}
    assert np.isfinite(traces).all()
    assert {way for way, _ in truths} >= {WAYS.index("rolled"), WAYS.index("put"), len(WAYS)}
