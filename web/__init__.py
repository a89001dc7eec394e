"""The scoreboard. It offers routes only: no name here is public."""

__all__: list[str] = []
