"""The record book as a page shows it, and the records that one game has broken."""

from collections.abc import Iterator
from typing import TypedDict, get_args

from scorekeeper.figures.book import Book, Contest, Kind, beats, race
from scorekeeper.figures.result import is_shared, is_solo, swings
from scorekeeper.game.names import name_key
from scorekeeper.game.state import Game, Turn
from scorekeeper.wording import joined, say


class Held(TypedDict):
    kind: Kind
    title: str
    value: int
    figure: str
    player: str
    game: str
    started: str


class Broken(TypedDict):
    id: str
    kind: Kind
    turn: int  # the id of the turn that did it
    player: str
    text: str


class Solo(TypedDict):
    turns: int
    best: int | None
    text: str


def held(book: Book) -> list[Held]:
    def place(contest: Contest) -> tuple[int, int, int]:
        kind = get_args(Kind).index(contest.kind)
        return kind, -(contest.target or 0), book.records[contest].value

    return [
        Held(
            kind=contest.kind,
            title=say(f"records.{contest.kind}.title", target=contest.target),
            value=record.value,
            figure=say(f"records.{contest.kind}.figure", count=record.value),
            player=book.careers[record.person].name,
            game=record.game,
            started=record.started,
        )
        for contest in sorted(book.records, key=place)
        for record in [book.records[contest]]
    ]


def _attempts(game: Game, book: Book) -> Iterator[tuple[Contest, int, Turn, str]]:
    """Each figure of this game that could be a record, with its turn and its player's name."""
    for turn, name, _, thrown, loss in swings(game):
        yield Contest("best_turn"), thrown, turn, name
        yield Contest("biggest_loss"), loss, turn, name
    if game.winner is None or (winner := game.players[game.winner]).computer or not game.turns:
        return
    key, last, solo = name_key(winner.name), game.turns[-1], is_solo(game)
    turns = sum(turn.player.id == winner.id for turn in game.turns)
    if not is_shared(game, winner):
        yield race(game.rules.target, solo, key), turns, last, winner.name
    if key in book.careers and not solo:
        yield Contest("streak"), book.careers[key].streak + 1, last, winner.name


def broken(game: Game, book: Book) -> list[Broken]:
    """`book` holds the other games. A first game breaks nothing, or every turn would."""
    best, found = {contest: record.value for contest, record in book.records.items()}, []
    for contest, value, turn, name in _attempts(game, book):
        kind = contest.kind
        if contest in best and beats(kind, value, best[contest]):
            text = say(f"records.{kind}.broken", name=name, count=value, before=best[contest])
            label = f"{kind}-{turn.id}-{value}"
            found.append(Broken(id=label, kind=kind, turn=turn.id, player=name, text=text))
            best[contest] = value
    return found


def solo(game: Game, book: Book) -> Solo | None:
    """The turns that one person has taken alone, against their best in other games."""
    if not is_solo(game) or game.player.computer:
        return None
    record = book.records.get(race(game.rules.target, True, name_key(game.player.name)))
    turns, best = len(game.turns), record.value if record else None
    text = say("records.solo.so_far" if game.winner is None else "records.solo.done", count=turns)
    if best:
        beaten = game.winner is not None and turns < best
        text = joined([text, say("records.solo.was" if beaten else "records.solo.best", best=best)])
    return Solo(turns=turns, best=best, text=text)
