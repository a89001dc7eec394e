"""The reader, on drawn dice and on real photos."""

import io
from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.benchmarks.faces import chances_and_truths
from tests.benchmarks.photos import labelled
from tests.scenes import thrown
from tests.vision.reader import scenes
from vision.media import photo
from vision.reader import camera
from vision.reader.decision import decide
from vision.reader.nets import CROP, MODELS, Judgements, Nets
from vision.reading import Die
from vision.render.table import SimulatedTable
from vision.render.tray import Piece

ALL = [1, 2, 3, 4, 5, 6]


@pytest.fixture(scope="module")
def photos(shared, reader):
    files = labelled(shared / "photos")
    return [
        (path, faces, tier, reader.read(photo.decode(path.read_bytes())))
        for path, faces, tier in files
    ]


@pytest.mark.slow
def test_real_photos_are_read_right_and_doubt_is_honest(photos):
    counts = Counter()
    for _, faces, tier, reading in photos:
        counts.update(
            {tier: 1, (tier, "right"): reading.faces == faces, (tier, "sure"): reading.sure}
        )
        counts["sure but wrong"] += reading.sure and reading.faces != faces
    assert counts["table", "right"] >= 0.97 * counts["table"] > 0
    assert counts["hard", "right"] >= 0.85 * counts["hard"] > 0
    assert counts["table", "sure"] >= 0.9 * counts["table"]
    assert counts["sure but wrong"] <= 1


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned_by_tag(image, kind):
    tags = Image.Exif()
    tags[0x0112] = 6  # "turn me clockwise to view"
    return saved(image.transpose(Image.Transpose.ROTATE_90), kind, exif=tags, quality=95)


VARIANTS = {
    "EXIF": lambda image: turned_by_tag(image, "JPEG"),
    "mirrored": lambda image: saved(image.transpose(Image.Transpose.FLIP_LEFT_RIGHT), "BMP"),
    "enlarged": lambda image: saved(
        image.resize((image.width * 5 // 2, image.height * 5 // 2)), "BMP"
    ),
    "PNG with alpha": lambda image: saved(image.convert("RGBA"), "PNG", compress_level=1),
    "WebP": lambda image: saved(image, "WEBP", quality=90, method=0),
    "progressive": lambda image: saved(image, "JPEG", progressive=True, quality=90),
}


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_same_faces_however_a_photo_is_saved(photos, reader, variant):
    for path, _, _, reading in [each for each in photos if each[2] == "table"][::8]:
        with Image.open(path) as image:
            assert reader.read(photo.decode(VARIANTS[variant](image))).faces == reading.faces, (
                path.name
            )


@pytest.mark.parametrize("size", [25, 40, 70])
def test_small_and_middling_dice(reader, size):
    assert reader.read(thrown(ALL, size=size)[1]).faces == ALL


def test_a_die_has_a_chance_for_each_face(reader):
    chances = np.array([die.chances for die in reader.read(thrown(ALL)[1]).dice])
    assert chances.sum(1) == pytest.approx(1, abs=1e-5)
    assert chances == pytest.approx(np.eye(6), abs=0.05)


@pytest.mark.parametrize("width", [13, 15, 17])
def test_a_blurred_five_is_never_a_sure_four(reader, width):
    frames = [cv2.blur(thrown([5] * 6, seed=seed)[1], (width, width)) for seed in range(4)]
    dice = [die for frame in frames for die in reader.read(frame, 46).dice]
    assert dice
    assert all(die.face == 5 or die.doubt for die in dice)


@pytest.mark.parametrize("seed", range(4))
def test_a_picture_so_blurred_that_dice_are_missed_is_not_sure(reader, seed):
    reading = reader.read(cv2.GaussianBlur(thrown(ALL, seed)[1], (0, 0), 4.6))
    assert reading.dice
    assert not reading.sure


@pytest.mark.parametrize("streak", [(19, 1), (1, 23), (27, 1)])
def test_a_shaken_one_is_never_a_sure_two_or_three(reader, streak):
    frames = [cv2.blur(thrown([1] * 6, seed=seed)[1], streak) for seed in range(4)]
    dice = [die for frame in frames for die in reader.read(frame, 46).dice]
    assert dice
    assert all(die.face == 1 or die.doubt for die in dice)


@pytest.mark.parametrize("face", ALL)
def test_a_die_400_pixels_wide(reader, face):
    table, frame = thrown([face], size=100)
    x, y = table.dice[0].place
    close_up = cv2.resize(cv2.getRectSubPix(frame, (200, 170), (x, y)), None, fx=4, fy=4)
    assert reader.read(close_up).faces == [face]


def test_dice_25_pixels_wide_in_a_wide_picture(reader):
    frame = cv2.copyMakeBorder(
        thrown(ALL, size=25)[1][30:-30, 30:-30], 270, 270, 350, 350, cv2.BORDER_REPLICATE
    )
    assert reader.read(frame).faces == ALL


@pytest.mark.parametrize("seed", range(4))
def test_an_empty_table_reads_as_empty(reader, seed):
    reading = reader.read(next(SimulatedTable(seed).wait(1)))
    assert (reading.dice, reading.sure) == ((), True)


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (5000, 3)])
def test_odd_shapes_read_as_empty(reader, shape):
    assert reader.read(np.zeros((*shape, 3), np.uint8)).dice == ()


def doubts(reading, piece):
    return [
        d.doubt
        for d in reading.dice + reading.suspects
        if np.hypot(*(piece.place - (d.x, d.y))) < 35
    ]


@pytest.mark.parametrize("face", ALL)
def test_a_cocked_die_is_named(reader, face):
    table, frame = thrown([1, 2, 3, face], seed=face, cocked=True)
    reading = reader.read(frame)
    assert (reading.sure, doubts(reading, table.dice[-1])) == (False, ["cocked"])


@pytest.mark.parametrize("face", ALL)
def test_a_die_that_is_cut_off_is_named(reader, face):
    table, frame = thrown([face], seed=face)
    assert doubts(reader.read(frame[:, : int(table.dice[0].place[0]) + 10]), table.dice[0]) == [
        "cut off"
    ]


@pytest.mark.slow
def test_a_half_covered_die_makes_the_reading_unsure_and_is_nearly_always_named(reader):
    reasons = []
    for seed in range(30):
        table, frame = thrown([seed % 6 + 1], seed=seed)
        x, y = table.dice[0].place.astype(int)
        cv2.line(frame, (x + 22, y - 60), (x + 22, y + 200), (120, 150, 200), 40)
        reading = reader.read(frame)
        assert not reading.sure, seed
        reasons += doubts(reading, table.dice[0])
    assert reasons.count("covered") >= 27


def test_a_tray_that_holds_two_dice_is_not_a_huge_two(reader):
    table, frame = thrown([1, 1], seed=5, size=40)
    scene = np.full((600, 800, 3), 225, np.uint8)
    cv2.circle(scene, (400, 300), 170, frame[240, 30].tolist(), -1)
    for piece, (x, y) in zip(table.dice, [(310, 220), (430, 320)], strict=True):
        scene[y : y + 60, x : x + 60] = cv2.getRectSubPix(frame, (60, 60), tuple(piece.place))
    assert reader.read(scene).faces == [1, 1]


def test_the_nets_are_at_most_2_mb():
    assert 0 < sum(path.stat().st_size for path in MODELS.glob("*.onnx")) <= 2_000_000


@pytest.mark.slow
def test_a_die_that_is_cocked_to_the_left_or_right_is_nearly_always_doubted(reader):
    missed = 0
    for seed in range(60):
        table = SimulatedTable(seed, 30 + seed % 30)
        table.dice = [Piece(n + 1, np.array([150.0 + 110 * n, 160]), seed + n) for n in range(4)]
        table.dice.append(Piece(seed % 6 + 1, np.array([320.0, 300]), np.pi * seed, cocked=True))
        missed += reader.read(next(table.wait(1))).sure
    assert missed <= 2


@pytest.mark.parametrize("name", ["pawns-02", "pawns-04"])
def test_a_pawn_is_no_die(shared, reader, name):
    assert reader.read(photo.decode((shared / f"harder/{name}.jpg").read_bytes())).faces == [3]


@pytest.mark.parametrize("name", ["05", "07", "09"])
def test_translucent_dice(shared, reader, name):
    path = shared / f"harder/red-clear-{name}.jpg"
    reading = reader.read(photo.decode(path.read_bytes()))
    assert reading.sure
    assert (path, reading.faces) in [each[:2] for each in labelled(shared / "harder")]


def test_a_place_that_the_finder_is_sure_of_is_a_suspect_whatever_the_judge_says():
    no_die, nothing = np.array([[0.994, *[0.001] * 6]]), np.zeros(1)
    place, level = np.array([[99.0, 99, 40]]), np.zeros((1, 2))
    judged = Judgements(no_die, nothing, nothing, place, level, np.zeros((1, CROP, CROP, 3)))
    readings = [decide(judged, np.array([score]), (200, 200, 3)) for score in (0.6, 0.8)]
    assert [(len(each.dice), len(each.suspects)) for each in readings] == [(0, 0), (0, 1)]


@pytest.mark.slow
def test_a_faces_chance_is_about_how_often_it_is_the_true_one(reader):
    chances, truths = chances_and_truths(reader, 150)
    for low, high, error in (0, 0.1, 0.005), (0.1, 0.9, 0.08), (0.9, 1, 0.02):
        band = (chances > low) & (chances <= high)
        assert truths[band].mean() == pytest.approx(chances[band].mean(), abs=error)


@pytest.mark.parametrize("seed", range(100, 106))
def test_a_printed_circle_with_four_spots_is_not_a_sure_four_and_hides_no_die(reader, seed):
    picture, ((x, y, size, face),) = scenes.board(seed)
    reading = reader.read(picture)
    seen = reading.dice + reading.suspects
    assert [die.face for die in seen if np.hypot(die.x - x, die.y - y) < size / 2] == [face]
    assert reading.faces == [face] or not reading.sure


def test_a_flat_die_that_shows_its_side_to_the_lens_is_not_cocked(shared, reader):
    video = cv2.VideoCapture(str(shared / "solid/palm.mp4"))
    video.set(cv2.CAP_PROP_POS_MSEC, 152_900)
    frame = video.read()[1]
    for size in (None, 46):
        reading = reader.read(frame, size)
        assert (reading.faces, reading.sure) == ([1, 3, 4, 5, 5, 6], True)


@pytest.mark.slow
@pytest.mark.parametrize(("cocked", "fewest", "most"), [(False, 22, 25), (True, 0, 5)])
def test_under_a_wide_lens_flat_dice_are_sure_and_cocked_ones_are_not(reader, cocked, fewest, most):
    trays = (scenes.tray(seed, cocked) for seed in range(1000, 1025))
    assert fewest <= sum(reader.read(picture, dice[0, 2]).sure for picture, dice in trays) <= most


def test_four_more_looks_agree_on_the_way_that_a_die_leans():
    nets = Nets(MODELS)
    for seed in range(1000, 1006):
        picture, dice = scenes.tray(seed, cocked=True)
        once = nets.judge(picture, dice[:1, :3])
        assert nets.tilts(picture, once.places) == pytest.approx(once.tilts, abs=np.radians(15))


def leans(centres, degrees, earlier=()):
    found = camera.leans(np.array(centres), np.radians(degrees), np.array([640, 480]), earlier)
    return np.degrees(found).round().tolist()


def test_a_slant_that_all_dice_share_is_the_cameras():
    middle = [(320, 240)] * 3
    assert leans(middle, [(0, -40), (0, -40), (35, -40)]) == [0, 0, 35]
    assert leans(middle[:1], [(0, -40)]) == [40]


@pytest.mark.parametrize(("tilt", "lean"), [((0, -30), 0), ((0, 0), 30)])
def test_earlier_dice_show_the_slant_for_a_die_that_lies_alone(tilt, lean):
    earlier = [Die(1, 320, 240, 40, 1, tilt=(0, np.radians(-30)))] * 3
    assert leans([(320, 240)], [tilt], earlier) == [lean]


def test_dice_lie_flat_under_a_camera_that_has_been_aimed_anew():
    before = [Die(1, 320, 240, 40, 1, tilt=(0, 0))] * 25
    assert leans([(320, 240)] * 3, [(0, -30)] * 3, before) == [0, 0, 0]
    one_throw = [Die(1, 320, 240, 40, 1, tilt=(0, np.radians(-30)))] * 5
    assert leans([(320, 240)], [(0, -30)], before + one_throw) == [0]


def test_a_die_at_the_edge_that_looks_flat_leans_on_the_wall():
    *others, last = leans([(600, 240), (320, 20), (40, 240)], [(28, 0), (0, -22), (5, 0)])
    assert (max(others), last) == (0, 33)
