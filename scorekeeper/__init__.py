"""The game of Ten Thousand. Only the names in `__all__` are public."""

from scorekeeper.errors import Illegal, Malformed, Refusal
from scorekeeper.rules import Points, Rules
from scorekeeper.scoring import Keep, keeps

__all__ = ["Illegal", "Keep", "Malformed", "Points", "Refusal", "Rules", "keeps"]
