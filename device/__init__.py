"""The `tenk` command and the hardware. It offers commands only: no name here is public."""

__all__: list[str] = []
