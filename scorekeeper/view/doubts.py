"""Questions and marks, as words and as JSON. Both have one form: a reading, and "Right?"."""

from collections import Counter
from typing import TypedDict

from scorekeeper.game.log import Log, Mark
from scorekeeper.game.moves import Doubt, Explanation, Move, SetScore, ThrowDice, Verdict
from scorekeeper.game.plan import as_explanation
from scorekeeper.referee.readings import Reading, readings
from scorekeeper.referee.verdicts import WAITS
from scorekeeper.table.snapshot import Question
from scorekeeper.view.news import word_for_zero
from scorekeeper.wording import has, joined, say


class AnswerJson(TypedDict):
    label: str
    face: int | None  # set when the answer is best shown as a die
    points: int  # that the turn then stands at
    worth: str  # those points and whose they are, in words
    dice: list[int] | None
    scoring: list[int]  # those of the dice that score


class QuestionJson(TypedDict):
    id: int
    kind: str
    text: str
    answers: list[AnswerJson]
    taken: int  # the answer that the text puts
    offered: list[int]  # that one, and the likeliest for each other score


class MarkJson(TypedDict):
    throw: int
    turn: int | None
    text: str
    answers: list[AnswerJson]
    taken: int | None
    offered: list[int]
    dice: list[int] | None  # that were counted


def _effect(explanation: Explanation) -> str:
    """What it does to the game."""
    if explanation.player is not None:
        return "skips"
    if explanation.passes:
        return "passes" if explanation.dice else "ended"
    if explanation.dice:
        return "throw"
    return "bank" if explanation.banks else "nothing"


def _is_zero(reading: Reading) -> bool:
    return bool(reading.throw and reading.throw.outcome in ("zero", "wipe"))


def _put(reading: Reading, verdict: Verdict, zero: str) -> str:
    """A reading with its points, as a question."""
    turn, throw = reading.turn, reading.throw
    if _is_zero(reading):
        key = "zero"
    elif turn and throw:
        key = "first" if throw.id == turn.throws[0].id else "later"
    elif reading.counts:
        key = "bank"
    elif verdict.doubt and verdict.doubt.kind in ("press", "removed"):
        key = "no_bank"
    else:
        key = "still" if reading.points else "nothing"
    values = {"name": reading.name, "points": reading.points, "word": word_for_zero(zero)}
    return joined([say(f"doubts.reading.{key}", **values), say("doubts.right")])


def question_text(question: Question, zero: str = "") -> str:
    """`zero` is the family's word for one, if it has any."""
    return _put(question.offered[0], question.verdict, zero)


def way_out(question: Question) -> str:
    """What a reading leaves unsaid: that dice are lacking, or that one may be thrown again."""
    why, doubt = question.verdict.explanation.why, question.verdict.doubt or Doubt("")
    if not question.offered[0].counts and doubt.expected and doubt.seen not in doubt.expected:
        nearest = min(doubt.expected, key=lambda size: abs(size - doubt.seen))
        return say("doubts.wait.expected", count=nearest)
    if why not in WAITS:
        return ""
    return say("doubts.wait.cocked" if doubt.kind == "cocked" else f"doubts.wait.{why}")


def _label(group: str, reading: Reading, *keys: str) -> str:
    """By the first key that the group has: another release may have stored a code of its own."""
    key = next(key for key in (*keys, "otherwise") if key and has(f"doubts.{group}.{key}"))
    answer = reading.explanation
    values = {"dice": answer.dice or (), "kept": answer.kept or (), "face": answer.face}
    return say(f"doubts.{group}.{key}", name=reading.name, **values)


def _answer(reading: Reading, label: str, face: int | None, zero: str) -> AnswerJson:
    dice, keeps = reading.explanation.dice, reading.throw.keeps if reading.throw else ()
    key = "doubts.worth.zero" if _is_zero(reading) else "doubts.worth.points"
    return {
        "label": label,
        "face": face,
        "points": reading.points,
        "worth": say(key, name=reading.name, points=reading.points, word=word_for_zero(zero)),
        "dice": list(dice) if dice else None,
        "scoring": [n for each in keeps[0].combinations for n in each.dice] if keeps else [],
    }


def _answers(verdict: Verdict, every: list[Reading], zero: str) -> list[AnswerJson]:
    """A face alone will do for the answers of one kind. No two labels are alike."""
    about = verdict.doubt.kind if verdict.doubt else ""
    kinds = [(each.why, _effect(each)) for each in verdict.explanations if each.face]
    shown_as_dice = max(kinds, key=kinds.count, default=None)

    def short(reading: Reading) -> AnswerJson:
        answer, effect = reading.explanation, _effect(reading.explanation)
        if answer.face and (answer.why, effect) == shown_as_dice:
            return _answer(reading, _label("face", reading, answer.why), answer.face, zero)
        return _answer(reading, _label("answer", reading, f"{about}_{effect}", effect), None, zero)

    def in_full(reading: Reading) -> AnswerJson:
        key = "kept" if reading.explanation.kept else _effect(reading.explanation)
        return _answer(reading, _label("in_full", reading, key), None, zero)

    listed = list(map(short, every))
    labels = Counter(each["label"] for each in listed)
    return [
        in_full(reading) if shown["dice"] and labels[shown["label"]] > 1 else shown
        for shown, reading in zip(listed, every, strict=True)
    ]


def _offered(first: list[Reading], every: list[Reading]) -> list[int]:
    """A card offers one answer for each score, and "no throw" last."""
    by_worth: dict[object, int] = {}
    for each in first + sorted(every, key=lambda each: not each.counts):
        by_worth.setdefault((each.counts, each.worth), each.number)
    return list(by_worth.values())


def question_json(question: Question | None, zero: str = "") -> QuestionJson | None:
    if not question:
        return None
    verdict, offered = question.verdict, question.offered
    every = readings(verdict, question.before, question.throw)
    return {
        "id": question.id,
        "kind": verdict.doubt.kind if verdict.doubt else "",
        "text": joined([question_text(question, zero), way_out(question)]),
        "answers": _answers(verdict, every, zero),
        "taken": offered[0].number,
        "offered": _offered(offered, every),
    }


def _left_out(move: Move) -> str:
    if isinstance(move, SetScore):
        return say("doubts.left_out.score", points=move.points)
    if isinstance(move, ThrowDice | Verdict) and (dice := as_explanation(move).dice):
        return say("doubts.left_out.throw", dice=dice)
    return say("doubts.left_out.otherwise")


def _mark_json(mark: Mark, log: Log, zero: str) -> MarkJson:
    throw, turn = mark.throw, mark.turn
    if not (verdict := mark.verdict):
        text = _left_out(log.verdicts.get(throw) or log.moves[throw - 1])
        return MarkJson(
            throw=throw, turn=turn, text=text, answers=[], taken=None, offered=[], dice=None
        )
    every = readings(verdict, log.before(throw), throw)
    taken, answers = every[verdict.taken], _answers(verdict, every, zero)
    close = [each for each in every if each.number in verdict.close and each.counts]
    return {
        "throw": throw,
        "turn": turn,
        "text": _put(taken, verdict, zero),
        "answers": answers,
        "taken": taken.number,
        "offered": _offered([taken, *close], every),
        "dice": answers[taken.number]["dice"],
    }


def marks_json(log: Log, zero: str = "") -> list[MarkJson]:
    return [_mark_json(mark, log, zero) for mark in log.marks]
