"""The tutorial and every guide, followed in the sandbox."""

import re
import shutil

import pytest

from tests.manual.walkthrough import BLOCK, Reader, is_shown_by, patched
from tests.support import ROOT

TUTORIAL, INDEX = ROOT / "docs" / "tutorial.md", ROOT / "docs" / "guides" / "README.md"
GUIDES = sorted(set(INDEX.parent.glob("*.md")) - {INDEX})
SET_UP, LESSON = TUTORIAL.read_text().split("\n## 3. ")


@pytest.fixture(scope="session")
def _practice_project(tmp_path_factory):
    reader = Reader(tmp_path_factory.mktemp("practice"))
    reader.follow(SET_UP)
    return reader.folder


@pytest.fixture
def reader(_practice_project, tmp_path):
    """Someone who has done the tutorial's first two steps."""
    return Reader(shutil.copytree(_practice_project, tmp_path / "clusters", symlinks=True))


def test_the_tutorial_goes_as_shown(reader):
    reader.follow(LESSON)


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_goes_as_shown(reader, guide):
    before = reader.journal()
    reader.follow(guide.read_text())
    assert guide.stem == "rename" or reader.journal() != before, "The guide deployed nothing."


def test_the_index_lists_every_guide():
    assert sorted(re.findall(r"^\| \[.*?\]\(([\w-]+\.md)\)", INDEX.read_text(), re.MULTILINE)) == [
        guide.name for guide in GUIDES
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [TUTORIAL, INDEX, *GUIDES], ids=lambda page: page.stem)
def test_every_link_leads_to_a_page_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.is_file(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("one\ntwo 2\nthree\n", True),
        ("...\ntwo ...\n...\n", True),
        ("one\nthree\n", False),
        ("one\ntwo 2\n", False),
        ("one ... three\n", False),
        ("...\nthree\n...\none\n", False),
        ("", False),
    ],
)
def test_only_what_a_page_marks_is_left_out(shown, fits):
    assert is_shown_by(shown, "one\n\ntwo 2  \nthree\n") == fits


@pytest.mark.parametrize("diff", ["-c\n+d\n", " a\n+d\n"], ids=["nowhere", "twice"])
def test_an_edit_must_fit_in_one_place(diff):
    with pytest.raises(AssertionError, match="does not fit"):
        patched("a\nb\na\n", diff)
