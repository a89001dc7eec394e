"""Rebuilds the reader's two nets. Not part of the wheel: see docs/reader.md."""
