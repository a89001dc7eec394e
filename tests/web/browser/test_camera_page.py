"""The Camera page under a finger: the play area, and the walk from first picture to first sound."""

import pytest
from playwright.sync_api import expect

from scorekeeper.wording import say
from tests.device.hardware.header import Header, build
from tests.helpers import Server, eventually
from tests.scenes import write_video
from tests.web.browser.finger import tap

WHOLE = {"shape": "rectangle", "left": 0, "top": 0, "right": 1, "bottom": 1}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("film") / "v.avi", [1, 2, 3, 4, 5, 6])


@pytest.fixture(scope="module")
def filming(video, tmp_path_factory):
    with Server("serve", "--camera", video, "--data", tmp_path_factory.mktemp("games")) as server:
        yield server


@pytest.fixture
def filmed(filming):
    filming.post("/api/camera/area", **WHOLE)
    filming.post("/api/pause", paused=False)
    return filming


def swipe(page, start, end, finish="touchEnd"):
    """From one point of the picture to another, in fractions of it."""
    page.wait_for_function("() => document.getElementById('view').naturalWidth > 0")
    page.locator("#viewer").scroll_into_view_if_needed()
    box, screen = page.locator("#viewer").bounding_box(), page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        point = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_timeout(200)  # a finger that lifts in motion flings, which swallows the next tap
    screen.send("Input.dispatchTouchEvent", {"type": finish, "touchPoints": []})


def area(server):
    return server.get("/api/camera")["area"]


def test_a_swipe_scrolls_and_only_a_drawn_and_saved_area_counts(filmed, visit):
    phone = visit(filmed, "/camera")
    swipe(phone, (0.4, 0.9), (0.55, 0.1))
    phone.wait_for_function("() => scrollY > 0")
    tap(phone, "Change the play area")
    swipe(phone, (0.2, 0.2), (0.6, 0.6))
    tap(phone, "Cancel")
    assert area(filmed) == WHOLE

    tap(phone, "Change the play area")
    swipe(phone, (0.9, 0.8), (0.1, 0.2))
    swipe(phone, (0.5, 0.9), (0.53, 0.1))
    expect(phone.locator("#toast")).to_contain_text("too narrow")
    swipe(phone, (0.3, 0.3), (0.6, 0.6), finish="touchCancel")
    tap(phone, "Save")
    expect(phone.locator("#toast")).to_contain_text("saved")
    assert area(filmed) == {**WHOLE, "left": 0.1, "right": 0.9, "top": 0.2, "bottom": 0.8}


def test_a_second_page_follows_a_newer_area_and_cannot_overwrite_it_unseen(filmed, visit):
    first, second = visit(filmed, "/camera"), visit(filmed, "/camera")
    tap(second, "Change the play area")
    tap(first, "Change the play area")
    swipe(first, (0.2, 0.2), (0.7, 0.7))
    tap(first, "Save")
    newer = eventually(lambda: (now := area(filmed)) != WHOLE and now)
    tap(second, "Round")
    tap(second, "Save")
    expect(second.locator("#toast")).to_contain_text("was changed on another screen")
    assert area(filmed) == newer

    expect(second.locator("[name=left]")).to_have_value("0.2")
    tap(second, "Change the play area")
    tap(second, "Round")
    tap(second, "Save")
    expect(first.locator("#area")).to_have_class("round")
    assert area(filmed) == {**newer, "shape": "circle"}


def test_a_drawn_area_outlasts_a_reload_and_done_saves_it_and_ends_its_own_pause(filmed, visit):
    phone = visit(filmed, "/camera")
    tap(phone, "Change the play area")
    swipe(phone, (0.2, 0.2), (0.7, 0.7))
    phone.reload()
    expect(phone.locator("[name=left]")).to_have_value("0.2")
    tap(phone, "Pause scoring")
    expect(phone.locator("#paused")).to_contain_text("Done resumes it")
    tap(phone, "Done")
    phone.wait_for_url("/new")  # since there is no game yet
    assert area(filmed) == {**WHOLE, "left": 0.2, "right": 0.7, "top": 0.2, "bottom": 0.7}
    assert not filmed.get("/api/status")["paused"]


def test_done_leaves_the_pause_of_another_and_one_die_is_no_test_throw(filmed, visit):
    filmed.post("/api/pause", paused=True)
    one_die = {**filmed.get("/api/camera"), "fault": None, "advice": [], "faces": [5], "sure": True}
    phone = visit(
        filmed,
        "/camera",
        before=lambda page: page.route("**/api/camera", lambda r: r.fulfill(json=one_die)),
    )
    tap(phone, "Pause scoring")
    expect(phone.locator("#throw-result")).to_contain_text("I see one die")
    expect(phone.locator("#paused")).to_contain_text("Resume it on the scoreboard")
    tap(phone, "Done")
    phone.wait_for_url("/new")
    assert filmed.get("/api/status")["paused"]


def test_a_new_owner_tries_every_part_and_the_game_is_untouched(video, tmp_path, visit):
    header = Header(build(tmp_path), tmp_path / "dev", {0: "pinctrl-bcm2711"})
    (settings := tmp_path / "c.toml").write_text('pin = "2468"\nspeaker = "none"')
    flags = ("--camera", video, "--data", tmp_path, "--config", settings)
    with Server("serve", *flags, env=header.env) as server:
        phone = visit(server, "/camera", guest=True)
        tap(phone, "Cancel")
        tap(phone, "Unlock")
        phone.get_by_role("dialog").locator("input").fill("2468")
        tap(phone, phone.locator("dialog[open] .primary"))
        expect(phone.locator("#advice")).to_contain_text("Put a few dice in view")
        expect(phone.locator("#focus")).to_be_hidden()

        # The film begins with the game, and its throw lands within a second.
        phone.evaluate("""async () => {
            const post = (path, body) => fetch(path, {method: "POST", body: JSON.stringify(body)});
            await post("/api/games", {players: ["Ann"]});
            await post("/api/pause", {paused: true});
            await post("/api/game/throw", {dice: [1, 1, 1, 2, 3, 4]});
        }""")
        before = server.get()
        tap(phone, "Pause scoring")
        expect(phone.locator("#throw-result .die")).to_have_count(6)
        expect(phone.locator("#throw-result")).to_contain_text("the camera is ready")

        tap(phone, "Try the button")
        expect(phone.locator("#press-result")).to_contain_text("Press the bank button now")
        header.press(17)
        expect(phone.locator("#press-result")).to_contain_text("The bank button works")
        assert (server.get(), server.get("/api/status")["table"]) == (before, "paused")

        quiet = len(header.levels(22))
        tap(phone, "Light and buzzer")
        expect(phone.locator("#sound-result")).to_contain_text("buzzer on GPIO 22")
        eventually(lambda: len(header.levels(22)) > quiet + 500)

        tap(phone, "Speaker")
        expect(phone.locator("#sound-result")).to_have_text(say("speech.state.none"))

        tap(phone, "Done")
        phone.wait_for_url("/")
        tap(phone, "Resume")
        eventually(lambda: server.get("/api/status")["table"] == "waiting")
        phone.goto("/camera")
        tap(phone, "Try the button")
        expect(phone.locator("#press-result")).to_contain_text("Press the bank button now")
        phone.goto("/card")
        expect(phone.locator("#card")).to_contain_text("Press the button to bank")
        eventually(lambda: not server.get("/api/panel")["testing"], seconds=5)  # it lasts for 20
        header.press(17)
        eventually(lambda: server.get()["players"][0]["total"] == 1000)


def test_the_page_focuses_a_module_3(tmp_path, visit):
    fakes = "from tests.device.hardware.fakes import *\n"
    (tmp_path / "picamera2.py").write_text(fakes + "Picamera2 = picamera2('imx708')")
    (tmp_path / "libcamera.py").write_text(fakes + "controls = LIBCAMERA.controls")
    with Server(
        "serve", "--camera", "pi", "--data", tmp_path, env={"PYTHONPATH": str(tmp_path)}
    ) as server:
        phone = visit(server, "/camera")
        tap(phone, "Pause and focus")
        expect(phone.locator("#focus-result")).to_contain_text("In focus")
        expect(phone.locator("#paused")).to_be_visible()
    assert (tmp_path / "focus.json").read_text() == "3.25"


def test_with_no_hardware_each_step_says_so(rig, visit):
    phone = visit(rig, "/camera")
    expect(phone.locator("#fault")).to_have_text("There is no camera.")
    expect(phone.locator("#press-result")).to_contain_text("Bank on the page")
    expect(phone.locator("#test-signals")).to_be_hidden()
    expect(phone.locator("main .problem")).to_have_count(0)
