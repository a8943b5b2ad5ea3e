"""Giving a lesson, and walking through one frame of one's own video."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from boxtrail.geometry import Box, overlap
from boxtrail.gui.lessons import player
from boxtrail.gui.lessons.classroom import Classroom, Tab
from boxtrail.gui.lessons.shelf import Shelf
from boxtrail.teaching import films, lesson
from boxtrail.teaching.stages import STAGES
from support.inspecting import draw_walker, track_on
from support.lessons import LESSON, share_scenes, write_lesson
from support.user import LEFT


@pytest.fixture
def user(new_user, monkeypatch, tmp_path_factory):
    share_scenes(monkeypatch, tmp_path_factory)
    monkeypatch.setattr(player, "LINGER_SECONDS", 0)
    return new_user()


def entered(user, kind=Classroom):
    teacher = user.window.teacher
    user.wait(lambda: isinstance(teacher.room, kind) and teacher.room.isVisible())
    return teacher.room


def watched(user):
    """The classroom, once it has played and painted its page."""
    room = entered(user)
    user.wait(lambda: room.player.settled)
    room.repaint()
    return room


def open_file(user, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.workspace.attempt(user.window.teacher.choose_lesson)


def open_tab(user, room, tab):
    user.click(room.tabs, room.tabs.tabRect(tab).center())


def test_a_lesson_may_begin_with_two_runs_side_by_side(user, tmp_path, monkeypatch):
    both = LESSON.replace('try = "neighbours"', 'runs = ["MR-CNN", "Helped"]')
    open_file(user, monkeypatch, write_lesson(tmp_path, both))
    assert all(pane.step for pane in watched(user).display.panes)


def test_a_lesson_is_chosen_paged_enlarged_and_left(user, tmp_path, monkeypatch):
    monkeypatch.setattr(lesson, "built_in_lessons", lambda: {"mine": write_lesson(tmp_path)})
    user.window.teacher.show_lessons()
    card = entered(user, Shelf).cards[0]
    user.wait(lambda: not card.poster.isNull())
    user.press("1")
    room = watched(user)
    assert user.window.windowTitle().startswith("Q&A <b>1</b>")
    assert (room.narration.text.text(), room.player.frame) == ("1 < 2 & <i>so on</i>", 8)
    assert room.narration.exhibit.parts[0].step is room.display.panes[0].step

    user.press("PgDown")
    assert watched(user).player.frame == 6
    chart, truth = room.display.chart, room.player.material.truth
    assert [curve.name.split()[0] for curve in chart.curves] == ["MR-CNN", "Helped"]
    for curve, pane in zip(chart.curves, room.display.panes, strict=True):
        assert curve.values[6] == overlap(pane.step.box, truth[6]) > 0.5
    user.click(chart, QPoint(round(chart.x_of(4)), 50))
    user.press("F")
    assert watched(user).display.panes[1].outlines[-1].box == Box.of(truth[5])

    size = room.narration.heading.font().pointSizeF()
    user.press("F5")
    user.wait(lambda: room.narration.heading.font().pointSizeF() > 1.4 * size)
    assert user.window.width() == 1366
    user.press("F5", "PgDown")
    entered(user, Shelf)
    user.press("Esc")
    assert user.window.teacher.room is None
    assert not user.problems


def test_a_setting_or_a_drawn_box_replays_beside_what_was_before(user, tmp_path, monkeypatch):
    open_file(user, monkeypatch, write_lesson(tmp_path))
    room = watched(user)
    first, pane, form = room.player.shown[0], room.display.panes[0], room.narration.form
    user.type(form.editors["neighbours"], "0")
    assert np.isnan(watched(user).display.panes[0].step.candidates.deduced_labels).all()
    assert room.display.chart.curves[1].values is first.curves.overlap
    user.click(form.resets["neighbours"])
    assert watched(user).player.shown[0].take == first.take
    assert room.player.shown[0].curves.boxes[1:] == pytest.approx(first.curves.boxes[1:])

    user.press("D", "D")
    rock = Box(560, 360, 110, 70)
    start, end = (
        watched(user).display.panes[0].view.map(QPointF(*rock.corners[at : at + 2]))
        for at in (0, 2)
    )
    QTest.mousePress(pane, LEFT, pos=start.toPoint())
    QTest.mouseMove(pane, end.toPoint())
    QTest.mouseRelease(pane, LEFT, pos=end.toPoint())
    assert watched(user).player.shown[0].given_at(6) == pytest.approx(rock, abs=2)
    assert overlap(pane.step.box, rock) > 0.5

    open_tab(user, room, Tab.SETTINGS)
    user.click(room.tuning.reset)
    assert room.player.shown[0].take == first.take
    assert not user.workspace.preferences.tracker_settings
    assert user.window.close()  # in the middle of a replay
    assert not user.problems


@pytest.mark.parametrize("tracker", STAGES)
def test_a_frame_of_ones_own_video_is_walked_through_and_stays_as_it_is(
    new_user, tmp_path, tracker
):
    user = new_user()
    draw_walker(user, tmp_path, tracker)
    track_on(user)
    user.go_to(7)
    track, step = user.track, user.workspace.step
    user.press("W")
    for name, stage in STAGES[tracker].items():
        narration = watched(user).narration
        assert narration.heading.text().endswith(name)
        assert narration.text.text() == stage.sentence
        assert stage.equation in narration.equation.text()
        assert narration.figures.text().startswith("Frame 7, as it was tracked")
        assert narration.exhibit.parts
        if stage.view == "spread":
            narration.rounds.slider.setValue(narration.rounds.slider.maximum())
        assert narration.figures.text().endswith(stage.figures(step))
        if narration.route.buttons[-1].isChecked():
            break
        user.press("PgDown")
    room = watched(user)
    user.click(narration.route.buttons[0])
    assert room.page.stage == next(iter(STAGES[tracker]))

    open_tab(user, room, Tab.SETTINGS)
    user.type(room.tuning.form.editors["particles"], "100")
    open_tab(user, watched(user), Tab.WALK)
    assert narration.figures.text().startswith("Frame 7, tracked afresh")
    assert len(room.display.panes[0].step.candidates.boxes) < len(step.candidates.boxes)
    user.press("Delete", "Ctrl+Z", "Esc")
    assert user.window.teacher.room is None
    assert (user.track, user.workspace.frame) == (track, 7)


def test_a_faulty_lesson_file_is_explained(user, tmp_path, monkeypatch):
    open_file(user, monkeypatch, write_lesson(tmp_path, LESSON.replace("[2, 6]", "[2, 60]")))
    assert user.notice == "mine.toml, page 2: frames must be a whole number from 0 to 8, not 60."
    settings = LESSON.replace("neighbours = 4", 'weights = "missing.safetensors"')
    open_file(user, monkeypatch, write_lesson(tmp_path, settings))
    watched(user)
    user.wait(lambda: "missing.safetensors" in user.notice)


def test_the_demo_scene_opens_as_a_video_and_offers_the_lessons(user, tmp_path, monkeypatch):
    scene = lesson.read_lesson(write_lesson(tmp_path)).scene
    monkeypatch.setattr(lesson, "demo_scene", lambda: scene)
    user.window.teacher.open_demo()
    user.wait(lambda: "Drag a box" in user.notice)
    assert user.workspace.video.path == films.film_of(scene).video
    assert list(user.window.notices.buttons) == ["Lessons"]
