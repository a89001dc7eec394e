"""What a script got from a release, it still gets. Replies may gain fields, and lose none."""

import json
import math
from contextlib import closing

import pytest

from tests.compatibility.script import SAMPLES, Script

ABSENT = "<absent>"
# Changed on purpose, as the changelog says: a score set by hand is no best turn, and a new name is
# a new person unless the request says otherwise.
MENDED = (
    ".best_turn was 300, and is 0",
    ".best_turn was 200, and is 0",
    ".name was 'Annie', and is 'Ann'",
)


def differences(old, new, path=""):
    """Each place where the new reply does not give what the recorded one did."""
    match old, new:
        case {"$type": name}, _:
            same = type(new).__name__ == name and new is not ABSENT
        case {"$near": number, "$within": within}, int() | float():
            same = abs(new - number) <= within
        case dict(), dict():
            for key, value in old.items():
                yield from differences(value, new.get(key, ABSENT), f"{path}.{key}")
            return
        case list(), list() if len(old) == len(new):
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from differences(*pair, f"{path}[{index}]")
            return
        case float(), int() | float():
            same = math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9)
        case _:
            same = (type(old), old) == (type(new), new)
    if not same:
        yield f"{path} was {old!r:.200}, and is {new!r:.200}"


@pytest.mark.slow
@pytest.mark.parametrize("release", ["0.2"])
def test_recorded_requests_and_commands_get_the_same_replies(tmp_path, release):
    found = []
    with closing(Script(tmp_path)) as script:
        lines = (SAMPLES / f"release-{release}.jsonl").read_text().splitlines()
        assert "names" in json.loads(lines[-1])["send"], "the recording is cut short"
        for number, line in enumerate(map(json.loads, lines), 1):
            for change in differences(line["reply"], script.send(line["send"])):
                if not change.endswith(MENDED):
                    found.append(f"line {number}, {line['send']!s:.100}: {change}")
    assert not found, "\n".join(found[:30])


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ({"a": [1, {"b": None}]}, {"a": [1, {"b": None, "c": 2}], "d": 3}, 0),
        ({"a": 1, "b": None}, {"a": True}, 2),
        ([1, 2], [1, 2, 3], 1),
        ({"a": {"$type": "str"}}, {}, 1),
        ([{"$near": 0.5, "$within": 0.02}] * 3, [0.51, 0.53, None], 2),
    ],
)
def test_the_comparison_allows_new_fields_and_nothing_else(old, new, count):
    assert len(list(differences(old, new))) == count
