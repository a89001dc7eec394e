"""What the TV loads keeps to Chromium 79. The browser tests take the newer functions away."""

import re

import pytest

from tests.helpers import ROOT

STATIC = ROOT / "web/static"
IMPORT = re.compile(r'(?:from |import ?\(?|(?:load|lazy)\()"(\.[^"]+)"')
# Each with the Chromium that first had it.
TOO_NEW = {
    ".js": {
        r"\?\.(?!\d)|\?\?": 80,
        r"\|\|=|&&=|\.replaceAll\(|Promise\.any": 85,
        r"\.replaceChildren\(": 86,
        r"(?m)^(?:await|const .* = await) ": 89,
        r"Object\.hasOwn\(": 93,
        r"\.findLast|structuredClone": 97,
        r"AbortSignal\.timeout": 103,
        r"\.to(?:Sorted|Reversed|Spliced)\(|\.groupBy\(": 110,
    },
    ".css": {
        r"\binset:|(?:margin|padding)-(?:block|inline):": 87,
        r":is\(|:where\(|aspect-ratio:": 88,
        r":has\(|@container": 105,
    },
}


def with_imports(path, found):
    if path not in found:
        found.add(path)
        for name in IMPORT.findall(path.read_text()):
            with_imports((path.parent / name).resolve(), found)
    return found


@pytest.mark.parametrize("kind", TOO_NEW)
def test_the_tv_loads_nothing_too_new(phone, kind):
    files = set()
    for name in re.findall(r'"/static/([^"]+)"', phone.get("/tv").text):
        with_imports(STATIC / name, files)
    assert {STATIC / "tv/tv.css", STATIC / "coach/advice.js"} <= files
    assert [
        f"{path.relative_to(STATIC)}: {found[0]} needs Chromium {version}"
        for path in sorted(files)
        if path.suffix == kind
        for pattern, version in TOO_NEW[kind].items()
        if (found := re.search(pattern, path.read_text()))
    ] == []
