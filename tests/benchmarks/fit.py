"""Fits the referee's costs to the labelled games in each FOLDER, and prints them.

Each cost in turn is moved a step up or down, for as long as that lowers the scorecard's faults and
doubts by more than chance would. Never measure on the same games.
"""

from collections import Counter
from pathlib import Path

import click

from scorekeeper.referee import costs, groups
from tests.benchmarks.scorecard import Handicap, games_in, play, score, watched

# What the table is promised, and what these games never show, is not fitted.
FIXED = {"LIKELY", "CLEAR", "VERY_CLEAR", "OPEN", "BEAM", "SPARE", "ROLL_OFF", "AFTER_THE_END"}
FIXED |= {"COULD_GO_ON", "TOOK_OVER", "SKIPPED", "SKIPPED_ODDLY", "IDLE_PRESS", "QUICK_BANK"}
FIXED |= {"PRESS_AFTER_ZERO", "ALL_AGAIN", "FORGOT", "FORGOT_AGAIN", "STRAY"}
WEIGHTS = {"faults": 1, "questions": 0.3, "marks": 0.3, "with a turn wrong and no mark": 2}
GAIN = 0.015  # the least share of the penalty that a step must save


def penalty(games):
    groups.splits.cache_clear()
    counts = sum((score(labels, play(labels, told))[0] for labels, told in games), Counter())
    return sum(weight * counts[name] for name, weight in WEIGHTS.items())


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--only", multiple=True, help="The name of a cost.")
def main(folders, only):
    videos = [each for folder in folders for each in games_in(folder)]
    games = [(labels, watched(video, labels, Handicap())[0]) for video, labels in videos]
    best = penalty(games)
    for name in only or [name for name in vars(costs) if name.isupper() and name not in FIXED]:
        first = value = getattr(costs, name)
        size = 0.15 if name == "APART" else 1.0
        for step in (size, -size):
            while value + step >= 0 and (step > 0 or value <= first):
                setattr(costs, name, value + step)
                if (tried := penalty(games)) > best * (1 - GAIN):
                    break
                best, value = tried, value + step
        setattr(costs, name, value)
        print(f"{name} = {value:.2f}  # was {first}; penalty {best:.1f}", flush=True)


if __name__ == "__main__":
    main()
