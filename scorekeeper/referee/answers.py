"""Keeps the answers on each mark legal and distinct, when the play before it has changed."""

from dataclasses import replace

from scorekeeper.errors import Illegal
from scorekeeper.game.log import Log
from scorekeeper.game.moves import Explanation, Verdict
from scorekeeper.game.play import apply, find_keep
from scorekeeper.game.state import Game


def kept_legal(log: Log) -> Log:
    """The log, with a revision of each open verdict that needs one. No score changes."""
    revisions = [
        replace(fitted, throw=move_id)
        for move_id, before in log.found.before.items()
        if (fitted := _fitted(log.verdicts[move_id], before, move_id)) != log.verdicts[move_id]
    ]
    after = log.then(*revisions) if revisions else log
    return after if after.game == log.game else log


def _fitted(verdict: Verdict, before: Game, move_id: int) -> Verdict:
    answers = [_adapted(each, before) for each in verdict.explanations]
    outcomes = [_outcome(each, before, move_id) for each in answers]
    if outcomes[verdict.taken] is None:  # it is left out, and its mark offers no answers
        return verdict
    numbers = [verdict.taken]
    for number, outcome in enumerate(outcomes):
        is_new = all(outcome != outcomes[n] for n in numbers)
        if outcome and is_new and number not in numbers:
            numbers.append(number)
    numbers.sort()
    doubt = verdict.doubt
    if doubt and doubt.seen:
        doubt = replace(doubt, expected=tuple(sorted(before.next_sizes)))
    return replace(
        verdict,
        doubt=doubt,
        explanations=tuple(answers[number] for number in numbers),
        taken=numbers.index(verdict.taken),
        close=tuple(numbers.index(number) for number in verdict.close if number in numbers),
        order=tuple(numbers.index(number) for number in verdict.order if number in numbers),
    )


def _adapted(answer: Explanation, before: Game) -> Explanation:
    """As a fold would play it: without a keep or a pass that there is no longer room for."""
    size = len(answer.dice or ())
    if answer.kept and not ((keep := find_keep(before, answer.kept)) and keep.next == size):
        answer = replace(answer, kept=None, why=answer.why if answer.face else "throw")
    if not before.turn:
        return replace(answer, passes=False)
    if size and size not in before.next_sizes:
        return replace(answer, passes=True)
    return answer


def _outcome(answer: Explanation, game: Game, move_id: int) -> Game | None:
    """None if the rules refuse it."""
    try:
        for step in answer.steps:
            game = apply(game, step, move_id)
    except Illegal:
        return None
    return game
