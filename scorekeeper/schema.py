"""Reads outside data into frozen dataclasses, by their annotations, with errors that say why.

Requests, moves, rules, backups and settings all come through `parse`. A field is a bool, a
`Literal`, another dataclass, `tuple[X, ...]`, `X | None`, or `Annotated[X, check]`, where a check
takes the value and the field's name and gives the value back.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import MISSING, dataclass, fields, is_dataclass
from difflib import get_close_matches
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from scorekeeper.errors import Malformed
from scorekeeper.wording import has, say, shown

T = TypeVar("T")
Check = Callable[[Any, str], Any]


def called(name: str) -> str:
    """What a sentence calls a field: its name, unless the wording has a better one."""
    return say(f"input.field.{name}") if has(f"input.field.{name}") else name


class Wrong(Malformed):
    """A value that does not fit. `unquoted` says so without it, where it could be a password."""

    unquoted: str


def wrong(name: str, value: object, expected: str) -> Wrong:
    text = say("input.wrong", what=called(name), expected=expected, value=shown(value))
    refusal = Wrong(text, field=name)
    refusal.unquoted = say("input.wrong_unquoted", what=called(name), expected=expected)
    return refusal


@dataclass(frozen=True)
class Whole:
    """A whole number within bounds, and a multiple of `step`."""

    low: int
    high: int
    step: int = 1

    def __call__(self, value: object, name: str) -> int:
        if type(value) is not int or not self.low <= value <= self.high:
            raise wrong(name, value, say("input.whole", low=self.low, high=self.high))
        if value % self.step:
            raise wrong(name, value, say("input.multiple", step=self.step))
        return value


@dataclass(frozen=True)
class Real:
    low: float
    high: float

    def __call__(self, value: Any, name: str) -> float:
        if type(value) not in (int, float) or not self.low <= value <= self.high:
            raise wrong(name, value, say("input.number", low=self.low, high=self.high))
        return float(value)


@dataclass(frozen=True)
class Text:
    """Text that fits a pattern. `expected` is the key of the words that describe it."""

    pattern: str
    expected: str

    def __call__(self, value: object, name: str) -> str:
        if not isinstance(value, str) or not re.fullmatch(self.pattern, value):
            raise wrong(name, value, say(self.expected))
        return value


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise wrong(name, value, say("input.flag"))
    return value


def mapping(value: object, name: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Malformed(say("input.object", what=called(name)), field=name)
    for key in value:
        if key not in keys:
            close = get_close_matches(str(key)[:60], keys, 1)
            sentence = "input.misspelt" if close else "input.unknown"
            raise Malformed(say(sentence, key=shown(key), what=called(name), close=close))
    return value


def _one_of(options: tuple[object, ...]) -> Check:
    def read(value: object, name: str) -> object:
        if not any(type(value) is type(option) and value == option for option in options):
            raise wrong(name, value, say("input.one_of", options=list(map(shown, options))))
        return value

    return read


def _list_of(item: Check) -> Check:
    def read(value: object, name: str) -> tuple[object, ...]:
        if not isinstance(value, list | tuple):
            raise wrong(name, value, say("input.list"))
        return tuple(item(each, name) for each in value)

    return read


def _object(kind: Any) -> Check:
    checks = _field_checks(kind)
    needed = [f.name for f in fields(kind) if f.default is f.default_factory is MISSING]

    def read(value: object, name: str) -> object:
        if isinstance(value, kind):
            return value
        given = mapping(value, name, checks)
        for key in needed:
            if given.get(key) is None:
                raise Malformed(say("input.missing", key=key, what=called(name)), field=key)
        return kind(**{key: checks[key](each, key) for key, each in given.items()})

    return read


@cache
def _field_checks(kind: Any) -> dict[str, Check]:
    hints = get_type_hints(kind, include_extras=True)
    return {each.name: _check_for(hints[each.name]) for each in fields(kind)}


@cache
def _check_for(kind: Any) -> Check:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        check: Check = parts[1]
        return check
    if origin in (Union, UnionType) and parts[1:] == (NoneType,):
        inner = _check_for(parts[0])
        return lambda value, name: None if value is None else inner(value, name)
    if origin is Literal:
        return _one_of(parts)
    if origin is tuple:
        return _list_of(_check_for(parts[0]))
    if is_dataclass(kind):
        return _object(kind)
    if kind is bool:
        return flag
    raise TypeError(f"{kind} needs a check before it can be read from outside.")


def parse(kind: type[T], value: object, name: str) -> T:
    """`value`, as JSON or TOML gives it, made into a `kind`. Raises `Malformed`."""
    parsed: T = _check_for(kind)(value, name)  # type: ignore[arg-type]
    return parsed


def plain(value: Any) -> Any:
    """What `parse` reads back: JSON, without the fields that are at their default."""
    if isinstance(value, tuple):
        return list(map(plain, value))
    if not is_dataclass(value):
        return value
    given = ((each, getattr(value, each.name)) for each in fields(value))
    return {each.name: plain(held) for each, held in given if held != each.default}


def verify(instance: Any) -> None:
    """For `__post_init__`: hold a dataclass that a program builds to the same checks."""
    for name, check in _field_checks(instance.__class__).items():
        check(getattr(instance, name), name)
