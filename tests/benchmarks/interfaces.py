"""The CPU time of each command, route and page, on a small input and on one ten times as large.

Small is 30 stored games, a game of 20 turns on the table, a photo of 1.2 megapixels, and VIDEO.
"""

import random
import re
import resource
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import click
from PIL import Image
from playwright.sync_api import sync_playwright

from scorekeeper.storage.backup import Backup, as_json
from scorekeeper.storage.transcript import Transcript
from scorekeeper.table.table import Table
from tests.benchmarks.server import serve, whole_game
from tests.helpers import ROOT, TENK
from tests.web.browser import chromium
from web.roles import ROLES

GAMES, TURNS, PHOTO = 30, 20, (1280, 960)
PLAYERS = ["Ann", "Bob", "Cy", "Di"]
PAGES = ["/", "/tv", "/sheet", "/new", "/rules", "/history", "/games/<game_id>", "/camera"]
PAGES += ["/speech", "/card", "/system"]
REPEATS = 5
FILLED_IN = {"<code>": "de", "<topic>": "page", "<path:filename>": "shared/base.css"}


class Inputs:
    """Files and a data folder, `scale` times the small ones."""

    def __init__(self, folder, scale, video):
        self.scale, self.folder, self.data = scale, folder, folder / "data"
        rng = random.Random(0)
        games = [whole_game(rng) for _ in range(GAMES * scale)]
        self.finished = games[0].id
        self.backup = folder / "backup.json"
        self.backup.write_text("".join(as_json(map(Transcript.of, games), None, {})))
        with closing(Table(self.data)) as table:
            table.restore(Backup(self.backup.read_bytes()))
        self.photo, self.video = folder / "photo.jpg", folder / "video.mp4"
        with Image.open(ROOT / "tests/samples/throw.jpg") as photo:
            photo.resize([round(side * scale**0.5) for side in PHOTO]).save(self.photo)
        loop = "ffmpeg", "-v", "error", "-stream_loop", str(scale - 1), "-i", video
        subprocess.run([*loop, "-an", "-c", "copy", self.video], check=True)


def commands(given):
    data, call = ("--data", given.data), "Ann banks 1,000. " * given.scale
    for name, *words in (
        ("--help",),
        ("score", 1, 1, 1, 5, 5, 3),
        ("read PHOTO", given.photo),
        ("read VIDEO", given.video),
        ("replay VIDEO", given.video, "--players", "Ann,Bob"),
        ("replay RECORDING", given.folder / "recording.zip"),
        ("say", call, "--out", given.folder / "call.wav", *data),
        ("doctor", *data, "--camera", "none", "--host", "127.0.0.1", "--port", 0),
        ("export", *data),
        ("export --csv", "--csv", *data),
        ("import", given.backup, "--data", given.folder / "empty"),
        ("forget-pin", *data),
    ):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [*TENK, name.split()[0], *map(str, words)]
        ran = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
        assert ran.returncode == 0 or name == "doctor", ran.stderr  # it may find a fault here
        yield f"tenk {name}", sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def seconds_of(server):
    """Linux's clock of another process's CPU time. /proc counts only hundredths of a second."""
    return time.clock_gettime(~server.process.pid << 3 | 2)


def cost(server, method, path, body=None):
    before = seconds_of(server)
    status, _ = server.request(method, path, body)
    return status, seconds_of(server) - before


def reads(server, given):
    """The first answer is timed apart, since it may fill a cache."""
    for route in ROLES:
        method, path = route.split()
        if method != "GET" or path == "/api/events" or "throws" in path:
            continue
        for name, value in {**FILLED_IN, "<game_id>": given.finished}.items():
            path = path.replace(name, value)
        statuses, costs = zip(*(cost(server, method, path) for _ in range(REPEATS)), strict=True)
        if statuses[0] < 400:  # the others need a camera, a question or a Pi
            yield f"{route}, first", costs[0]
            yield route, median(costs[1:])


def changes(server, given):
    state = server.get()
    game, first = state["id"], server.get(f"/api/games/{state['id']}")["turns"][0]
    edits = {
        "throw": {"dice": [1, 2, 3]},
        "keep": {"dice": [1]},
        "correct": {"dice": [1, 1, 5, 2, 3, 4]},
        "bank": {},
        "score": {"points": 1000, "turn": first["id"]},
        "stray": {"throw": first["throws"][0]["id"]},
        "turn": {"player": state["players"][1]["id"], "turn": first["id"]},
        "adjust": {"player": state["players"][0]["id"], "points": 500},
        "rules": {"rules": {"target": 90_000}},
        "players": {"players": [{"id": p["id"], "name": p["name"]} for p in state["players"][1:]]},
    }
    requests = []
    for kind, body in edits.items():
        requests += [(f"game/{kind}", body), ("game/undo", {})]
    requests += [
        (f"games/{game}/preview/score", edits["score"]),
        (f"games/{game}/score", edits["score"]),
        ("button", {"action": "press"}),
        ("pause", {"paused": False}),
        ("photo", given.photo.read_bytes()),
        ("import", given.backup.read_bytes()),
        ("speech", {"volume": 50}),
        ("system", {"mains_hz": 50}),
        ("camera/area", {"shape": "circle"}),
        ("rules", {"name": "Ours", "rules": {}}),
        ("rules/forget", {"name": "Ours"}),
        ("regulars/forget", {"name": "Ed"}),
        ("game/rematch", {}),
        ("games", {"players": PLAYERS}),
        (f"games/{game}/resume", {}),
    ]
    for path, body in requests:
        status, seconds = cost(server, "POST", f"/api/{path}", body)
        assert status == 200, path
        yield f"POST /api/{path.replace(game, '<game_id>')}", seconds
    yield "DELETE /api/games/<game_id>", cost(server, "DELETE", f"/api/games/{given.finished}")[1]


def pages(server, given):
    """The time of the browser's main thread, up to a second after the page has loaded."""
    costs = {}
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for path in PAGES:
            with closing(browser.new_page(viewport=chromium.PHONE)) as page:
                tools = page.context.new_cdp_session(page)
                tools.send("Performance.enable", {"timeDomain": "threadTicks"})
                page.goto(server.url + path.replace("<game_id>", given.finished))
                page.wait_for_timeout(1000)
                metrics = tools.send("Performance.getMetrics")["metrics"]
            costs[f"page {path}"] = next(m["value"] for m in metrics if m["name"] == "TaskDuration")
    return costs.items()


def measure(given, only):
    with serve(given.data) as server:
        yield "tenk serve", seconds_of(server)
        opening = "155234 123 bank " * (TURNS * given.scale)
        server.new_game(f"{opening} 155234", PLAYERS, target=100_000, opening_score=0)
        (given.folder / "recording.zip").write_bytes(server.get("/api/recording.zip"))
        for part in (reads, pages, changes):
            if re.search(only, part.__name__):
                yield from part(server, given)
    if re.search(only, "commands"):
        yield from commands(given)


@click.command(help=__doc__)
@click.argument("video", type=click.Path(exists=True, resolve_path=True))
@click.option("--only", default="", help="Of reads, pages, changes and commands, such as 'pages'.")
def main(video, only):
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        runs = (
            measure(Inputs(Path(one), 1, video), only),
            measure(Inputs(Path(other), 10, video), only),
        )
        for (name, small), (_, large) in zip(*runs, strict=True):
            print(f"{name:48} {small * 1000:8.1f} ms {large * 1000:8.1f} ms", flush=True)


if __name__ == "__main__":
    main()
