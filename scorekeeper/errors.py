"""Why something was refused. Each message is one sentence that a player can act on."""

from typing import Any


class Refusal(Exception):
    """Nothing was changed. `details` holds what a page needs to offer a way out."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class Malformed(Refusal):
    """The request makes no sense in any game."""


class Illegal(Refusal):
    """The move makes sense, but not now."""


class NotFound(Refusal):
    """There is no such game."""


class StorageError(Refusal):
    """The data folder cannot be read or written."""
