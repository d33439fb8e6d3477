"""The manual's transcripts are real, and its links lead somewhere."""

import re
import shutil

import pytest
from support.command import FIELD, ROOT, profvet

PAGES = [ROOT / "README.md", ROOT / "SECURITY.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/repair.md"])
def test_transcripts(page):
    shutil.copytree(FIELD, ".", dirs_exist_ok=True)
    transcripts = re.findall(r"^\$ profvet (.*?)\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    assert transcripts
    for command, shown in transcripts:
        done = profvet(*command.split(), status=None)
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, done.stderr + done.stdout, re.DOTALL), done.stderr + done.stdout


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_each_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?\.md)\)", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert set(listed) == {page.name for page in (ROOT / "docs").glob("*.md")}
