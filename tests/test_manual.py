"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from boxtrail.cli import main
from boxtrail.trackers import TITLES, settings_class
from support.clips import write_clip

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_clip(Path("clip.mp4"), 42)
    Path("keys.csv").write_text("frame,x,y,w,h\n5,40,40,40,40\n9,45,42,40,40\n")
    for line in "".join(blocks("command-line.md", "sh")).splitlines():
        assert not main(shlex.split(line)[1:]), line
    for code in blocks("python.md", "python"):
        exec(code, {})
    assert "20 120.0 80.0 40.0 90.0 manual" in capsys.readouterr().out
    assert all(map(Path.exists, map(Path, ("filled.csv", "review.mp4", "part.gif", "still.png"))))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("name", TITLES)
def test_every_setting_is_named(name):
    assert [
        key for key in settings_class(name).about() if f"`{key}`" not in text_of(f"{name}.md")
    ] == []
