"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex

import pytest

from tests.helpers import ROOT, tenk

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_examples_print_what_they_show():
    text = "".join(page.read_text() for page in PAGES)
    examples = re.findall(r"```console\n\$ tenk (.*)\n([^`]*)```", text)
    assert examples
    for command, output in examples:
        assert tenk(*shlex.split(command)).stdout == output


def test_the_python_example():
    result = doctest.testfile(str(ROOT / "docs/reference.md"), False, encoding="utf-8")
    assert (result.failed, result.attempted) == (0, 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [heading.replace(" ", "-") for heading in headings]
