"""Follows a game's sums from its English calls alone, as a player would. Plain rules only."""

import re
from collections import defaultdict

NUMBER, NAME = r"([\d,]*\d)", r"(\w+)"


class Listener:
    """Notes each sentence that does not follow from those before it."""

    def __init__(self):
        self.totals, self.player, self.points = defaultdict(int), None, 0
        self.asked = []  # the player and points of readings that play may since have taken
        self.last_bank = None

    def hear(self, text):
        """Gives the sentences of one call that do not add up."""
        if question := re.match(r"(.*?)\. Right\?", text):
            self._question(question[1])
            return []
        sentences = re.split(r"(?<=[.!?]) ", text)
        return [each for each in sentences if not self._follows(each[:-1])]

    def _question(self, reading):
        if first := re.fullmatch(rf"{NAME}, {NUMBER}", reading):
            self.asked = [(first[1], _number(first[2]))]
        elif later := re.fullmatch(rf"That makes {NUMBER}", reading):
            self.asked = [(self.player, _number(later[1]))]

    def _stands_at(self, points, name=None):
        """Was that the last thing heard of the turn, whether as a call or as a question?"""
        heard, self.asked = [(self.player, self.points), *self.asked], []
        known = [who for who, had in heard if had == points and name in (None, who)]
        self.player = known[-1] if known else name or self.player
        return bool(known)

    def _follows(self, sentence):
        def said(pattern):
            found = re.fullmatch(pattern, sentence)
            return found and [_number(each) for each in found.groups()]

        follows = True
        if values := said(rf"{NAME}, {NUMBER}") or said(rf"{NAME} has {NUMBER} this turn"):
            self.player, self.points = values
        elif values := said(rf"{NAME}'s turn"):
            self.player, self.points = values[0], 0
        elif values := said(rf"Kept {NUMBER}"):
            heard = [(self.player, self.points), *self.asked]
            more = [who for who, had in heard if had > values[0]]
            follows, self.points, self.asked = bool(more), values[0], []
            self.player = more[-1] if more else self.player
        elif values := said(rf"Plus {NUMBER}, makes {NUMBER}"):
            follows, self.points = self._stands_at(values[1] - values[0]), values[1]
        elif values := said(rf"{NAME} loses {NUMBER}"):
            follows = self._stands_at(values[1], values[0])
        elif values := said(rf"{NAME} banks {NUMBER}") or said(rf"Banking {NUMBER} for {NAME}"):
            name, points = self.last_bank = sorted(values, key=lambda each: isinstance(each, int))
            follows = self._stands_at(points, name)
            self.totals[name] += points
        elif values := said(rf"{NAME} banks, total {NUMBER}"):
            name, total = values
            self.last_bank = name, total - self.totals[name]
            follows, self.totals[name] = self._stands_at(self.last_bank[1], name), total
        elif sentence == "I took that bank back":
            self.totals[self.last_bank[0]] -= self.last_bank[1]
        elif values := said(rf"Total {NUMBER}"):
            follows, self.totals[self.player] = self.totals[self.player] == values[0], values[0]
        elif values := said(rf"{NAME}'s total is {NUMBER}"):
            self.totals[values[0]] = values[1]
        return follows


def _number(text):
    return int(text.replace(",", "")) if text[0].isdigit() else text


def lost_by_ear(calls, totals):
    """What a listener could not follow: nothing, if every sum adds up and ends on these totals.

    `calls` is a transcript, and `totals` gives each player's by name.
    """
    listener = Listener()
    lost = [f"{call['t']} s: {each}" for call in calls for each in listener.hear(call["text"])]
    heard = {name: listener.totals[name] for name in totals}
    return lost + ([f"heard {heard}, not {totals}"] if heard != totals else [])
