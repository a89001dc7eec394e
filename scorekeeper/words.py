"""Numbers and dice as a player says them."""

from collections.abc import Iterable

NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def number(count: int) -> str:
    return NUMBERS[count] if 0 <= count < len(NUMBERS) else str(count)


def dice_count(count: int) -> str:
    return f"{number(count)} {'die' if count == 1 else 'dice'}"


def any_of(counts: Iterable[int]) -> str:
    """For example "three, four or five dice"."""
    *others, last = sorted(counts)
    return (", ".join(map(number, others)) + " or " if others else "") + dice_count(last)


def faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, sorted(dice)))
