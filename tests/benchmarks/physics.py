"""Films seeded games at the physics table into FOLDER, each as SEED.mp4 with SEED.json.

The seeds from 100,000 on, and some of the players' manners, are kept out of training and fitting.
"""

import json
import math
from pathlib import Path

import click
import cv2

from scorekeeper.game.log import Log
from scorekeeper.game.moves import Bank, ThrowDice
from scorekeeper.rules.house import Rules
from vision.reader.search import Reader
from vision.training.table.manners import HABITS, any_manners
from vision.training.table.scene import FPS
from vision.training.table.studio import Studio

BANK_FROM = {1: 300, 2: 300, 3: 400, 4: 600, 5: 1000, 6: 2000}  # by the dice left to throw
RATES = {"forgotten press": 0.05, "stray press": 0.01, "smaller keep": 0.15}  # as in `manners`


class PhysicsGame:
    """`frames` plays it, and `labels` then tells the truth. `rates` are times a family's."""

    def __init__(self, seed, reader, target=1000, rates=0, dice=6):
        self.studio, self._rates = Studio(seed, reader, slant=bool(rates)), rates
        self._rng = rng = self.studio.rng
        self._names = ["Ann", "Bob", "Cy", "Di"][: rng.choice([2, 2, 3, 4])]
        first, apart = rng.uniform(0, 7), math.tau / len(self._names)
        sides = [first + n * apart for n in range(len(self._names))]
        self._seats = [any_manners(rng, side, True, rates) for side in sides]
        self._rules = {"opening_score": 0, "target": target, "dice": dice}
        self._truth = Log.begin(self._names, Rules(**self._rules))
        self._presses, self._throws = [], []

    def frames(self):
        return self.studio.film(self._game())

    def labels(self):
        game = self._truth.game
        return {
            "players": self._names,
            "rules": self._rules,
            "area": vars(self.studio.area),
            "presses": self._presses,
            "throws": self._throws,
            "turns": [
                {"player": game.seat_of(t.player.id), "points": t.points} for t in game.turns
            ],
            "totals": [player.total for player in game.players],
        }

    def _inclined(self, manner):
        inclined = bool(self._rates and self._rng.random() < self._rates * RATES[manner])
        self.studio.table.notes += [manner] * inclined
        return inclined

    def _game(self):
        table = self.studio.table
        yield from table.wait(0.5)
        while self._truth.game.winner is None:
            table.manners = self._seats[self._truth.game.current]
            if not self._rates:
                table.rest_an_arm(self._rng.random() < 0.15)
            yield from self._turn()
            yield from table.pass_on(self._seats[self._truth.game.current].side)

    def _throw(self, in_play, kept):
        """A die that is cocked or has left the tray is thrown again."""
        table, again = self.studio.table, in_play
        while again:
            before = dict(table.cubes)
            yield from table.throw(again)
            rest_from = self.studio.time - 1 / FPS
            others = [cube for n, cube in table.cubes.items() if n not in again]
            table.notes += ["knocked" for cube in others if cube is not before[cube.number]]
            yield from table.look()
            again = [number for number in table.astray() if number in in_play]
            table.notes += ["cocked" if table.cubes[each].cocked else "out" for each in again]
        dice = sorted(table.cubes[number].face for number in in_play)
        notes, table.notes = sorted({table.manners.throw, *table.notes}), []
        player = self._truth.game.current
        self._throws.append(
            {"rest_from": rest_from, "player": player, "dice": dice, "notes": notes}
        )
        self._truth = self._truth.play(ThrowDice(tuple(dice), kept))

    def _turn(self):
        table, rng, kept = self.studio.table, self._rng, None
        in_play = all_dice = list(range(self._rules["dice"]))
        while True:
            yield from self._throw(in_play, kept)
            if not (game := self._truth.game).turn:
                return
            if rng.random() < 0.25:
                yield from table.fidget()
            keep, keepers = game.keeps[0], []
            if game.can_bank and game.turn_points >= BANK_FROM[keep.next]:
                self._truth = self._truth.play(Bank())
                if self._truth.game.winner is not None or not self._inclined("forgotten press"):
                    self._presses.append(self.studio.time)
                return
            if self._inclined("stray press"):
                self._presses.append(self.studio.time)
            if keep.next < len(all_dice) and self._inclined("smaller keep"):
                most = max(each.next for each in game.keeps)
                keep = next(each for each in game.keeps if each.next == most)
            for face in keep.dice:
                keepers.append(next(n for n in in_play if table.cubes[n].face == face))
                in_play = [number for number in in_play if number not in keepers]
            if in_play:
                habit = str(rng.choice(HABITS))
                table.notes.append(habit)
                yield from table.keep(keepers, habit)
                yield from table.dither(in_play, habit)
            kept, in_play = keep.dice, in_play or all_dice


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--first", default=100_000, help="The first game's seed.")
@click.option("--games", default=200)
@click.option("--target", default=1000, help="The points that end a game.")
@click.option("--rates", default=0.0, help="Times a family's. With 0 the games are rough.")
@click.option("--dice", default=6)
def main(folder, first, games, target, rates, dice):
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    reader = Reader()
    for seed in range(first, first + games):
        game = PhysicsGame(seed, reader, target, rates, dice)
        size, codec = game.studio.camera.shape[::-1], cv2.VideoWriter.fourcc(*"mp4v")
        video = cv2.VideoWriter(str(folder / f"{seed}.mp4"), codec, FPS, size)
        for _, frame in game.frames():
            video.write(frame)
        video.release()
        (folder / f"{seed}.json").write_text(json.dumps(game.labels()))


if __name__ == "__main__":
    main()
