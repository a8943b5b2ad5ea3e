"""Reading lessons, and saying what is wrong with a faulty one."""

import re
from pathlib import Path

import pytest

from boxtrail.cli import main
from boxtrail.errors import InputError
from boxtrail.teaching.lesson import built_in_lessons, demo_scene, find_lesson, read_lesson
from support.lessons import LESSON, write_lesson


def test_the_built_in_lessons_read_and_every_page_has_words():
    names = ["particles", "labels", "occlusion", "drift", "look-alikes", "side-by-side"]
    assert list(built_in_lessons()) == names
    for lesson in map(find_lesson, names):
        assert lesson.summary
        assert all(page.text for page in lesson.pages)
    assert demo_scene().things[0].kind == "robot"


def test_the_manuals_example_is_a_lesson(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    example = re.search("```toml\n(.*?)```", manual, re.DOTALL)[1]
    assert len(read_lesson(write_lesson(tmp_path, example)).pages) == 2


def test_what_is_left_out_has_a_default(tmp_path):
    lesson = find_lesson(str(write_lesson(tmp_path)))
    first, second = lesson.pages
    assert (first.takes, first.frames, first.settings) == (("MR-CNN",), (0, 8), ("neighbours",))
    assert second.overlays == ("box", "truth")
    assert lesson.scene.things[0].path[1] == (8, 0.1, 7, 0, 0)
    assert (lesson.takes[0].settings.neighbours, lesson.takes[1].corrections) == (4, (5,))


def test_a_file_from_notepad_reads_the_same(tmp_path):
    plain, path = read_lesson(write_lesson(tmp_path)), tmp_path / "урок 1.toml"
    text = LESSON.replace('kind = "robot"', 'Kind = "Robot"')
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_lesson(path) == plain


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('title = "First"', "title = First", "is not valid TOML: .*line 26"),
        ('title = "First"', "", "page 1: title is missing"),
        ('title = "First"', 'titel = "First"', "page 1: there is no key 'titel'; choose from"),
        ('"rock"', '"cat"', "scene, thing 2: kind must be one of penguin, .*not 'cat'"),
        ('kind = "rock"', 'kind = "rock"\ncolour = "red"', 'colour must be written like "#'),
        ("frame = 8,", "frame = 0,", "thing 1, path 2: frame must be a whole number from 1"),
        ("z = 6.5", "z = nan", "z must be a number from 4 to 100"),
        ("frames = 9", "frames = 9.5", "scene: frames must be a whole number"),
        ("neighbours = 4", "neighbors = 4", "run 1: There is no setting 'neighbors'"),
        ("neighbours = 4", "neighbours = -1", "run 1: The setting neighbours must be from 0"),
        ("corrections = 5", "corrections = 9", "run 2: corrections must be .* from 1 to 8"),
        ('name = "Helped"', 'name = "mr-cnn"', "each run needs a name of its own"),
        ('"MR-CNN", "Helped"', '"MDT"', "page 2: runs must be one of MR-CNN, Helped"),
        ("[2, 6]", "[6, 2]", r"page 2: frames must be one frame, or \[first, last\]"),
        ('view = "memory"', 'stage = "score"', "page 2: a page with a stage shows one run"),
        ('try = "neighbours"', 'try = "spread_"', "page 1: try must be one of seed"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, right, wrong, message):
    with pytest.raises(InputError, match=f"^mine.toml.*{message}"):
        read_lesson(write_lesson(tmp_path, LESSON.replace(right, wrong)))


def test_a_file_that_is_no_lesson_is_refused(tmp_path):
    path = tmp_path / "mine.toml"
    for content, message in (
        (b"", "title is missing"),
        (LESSON.encode("utf-16"), "saved as UTF-8"),
        (b"#" * 300_000, "256 KB at most"),
    ):
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            read_lesson(path)


def test_the_command_names_the_lessons_before_any_window_opens(capsys):
    assert main(["demo", "oclusion"]) != 0
    assert "choose particles, labels, occlusion" in capsys.readouterr().err
