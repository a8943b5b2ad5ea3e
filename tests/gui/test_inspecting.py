"""Finding out why a tracker did what it did."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from boxtrail.geometry import Box
from boxtrail.storage import FOLDERS
from support.inspecting import (
    LENGTH,
    draw_walker,
    hover,
    inspect,
    open_panel,
    track_on,
    turn_to,
)
from support.stage import walk

SEARCH_TABS = {"mrcnn": "Graph", "mdt": "Particles"}


def shown_confidences(inspector):
    return [term.confidence for term in inspector.patches.bars.terms if term.colour]


def kept_confidences(user, frame):
    figures = user.track.row_at(frame)["figures"][0]
    return figures["patch_confidence"][: figures["patch_count"]].tolist()


@pytest.mark.parametrize("tracker", SEARCH_TABS)
def test_it_follows_a_run_and_shows_earlier_frames_also_after_reopening(
    new_user, tmp_path, tracker
):
    user = new_user()
    draw_walker(user, tmp_path, tracker)
    inspector = open_panel(user)
    user.wait(lambda: "You drew this box" in inspector.patches.message.text())
    user.workspace.prefer(real_time=True)
    user.press("T", settle=False)
    user.wait(lambda: inspector.patches.target.step)
    user.finish_runs()
    first = inspect(user, 5).step
    assert shown_confidences(inspector) == kept_confidences(user, 5)
    assert len(first.patches) == {"mrcnn": 4, "mdt": 5}[tracker]
    assert user.window.close()

    user = new_user()
    user.open(tmp_path / "walk.mp4")
    subject, inspector = inspect(user, 5), open_panel(user)
    assert (subject.step.box, subject.step.patches, subject.trial) == (first.box, first.patches, "")

    turn_to(user, SEARCH_TABS[tracker])
    view, boxes = inspector.search.view, subject.step.candidates.boxes
    plot = view.graph if tracker == "mrcnn" else view.cloud
    outermost = int(plot.points[: len(boxes), 0].argmin())
    hover(user, plot, plot.position_of(outermost).toPoint())
    assert np.hypot(*(plot.position_of(view.lit) - plot.position_of(outermost)).toTuple()) < 2
    if view.lit < len(boxes):
        assert user.workspace.pointed == Box.of(boxes[view.lit])
    hover(user, inspector.tabs, QPoint(5, 5))
    assert user.workspace.pointed is view.lit is None
    centre = Box.of(boxes[7]).centre
    hover(user, user.window.canvas, user.position_of(centre))
    assert user.workspace.pointed == Box.of(boxes[view.lit])
    assert user.workspace.pointed.centre == pytest.approx(centre, abs=1.5)

    turn_to(user, "Memory")
    memory = inspector.memory.view
    cell, sample = next(memory.cells(memory.rect()))
    assert (sample.by_user, sample.positive, sample.frame) == (True, True, 0)
    user.click(memory, cell.center())
    assert user.workspace.frame == 0


def test_dropped_evidence_is_named_and_can_be_run_again(new_user, tmp_path):
    user = new_user()
    draw_walker(user, tmp_path)
    track_on(user)
    assert user.window.close()
    for path in FOLDERS.user_cache_path.glob("evidence*"):
        path.unlink()

    user = new_user()
    user.open(tmp_path / "walk.mp4")
    track, inspector = user.track, open_panel(user)
    assert inspect(user, 6).step is None
    assert "no longer in the cache" in inspector.patches.message.text()
    assert shown_confidences(inspector) == kept_confidences(user, 6)
    user.click(inspector.patches.rerun)
    user.wait(lambda: inspector.subject.step)
    assert (inspector.mark.text(), inspector.mark.isVisible()) == ("Re-run", True)
    assert inspector.subject.step.box == pytest.approx(track.box_at(6), abs=3)
    assert inspect(user, 4).trial == "Re-run"
    assert inspect(user, 9).can_rerun
    assert not inspector.mark.isVisible()
    assert user.track is track
    assert not user.workspace.evidence.get(inspector.subject.run.id, 6)


@pytest.mark.parametrize("tracker", SEARCH_TABS)
def test_the_occluder_lowers_the_covered_patch_and_changes_nothing(new_user, tmp_path, tracker):
    user = new_user()
    draw_walker(user, tmp_path, tracker)
    inspector, track, picture = open_panel(user), user.track, user.workspace.picture.copy()
    user.wait(inspector.occluder.isEnabled)
    user.click(inspector.occluder)
    user.wait(lambda: inspector.subject.step)
    assert inspector.mark.text() == "Occluder trial"
    before, box = shown_confidences(inspector), walk(0)

    user.drag((box.x - 6, box.y - 6), box.centre)
    user.wait(lambda: inspector.subject.step is not inspector.subject.uncovered)
    user.wait(lambda: (inspector.subject.picture != picture).any())
    assert np.argmin(np.subtract(shown_confidences(inspector), before)) == 0
    assert shown_confidences(inspector)[0] < before[0]

    user.press("Esc")
    user.wait(lambda: not inspector.occluder.isChecked())
    assert inspector.subject.step is user.workspace.tool is None
    assert user.track is track
    assert not user.workspace.project.runs
    assert (user.workspace.picture == picture).all()
    assert (user.workspace.video[0] == picture).all()


def test_a_trial_ends_with_its_frame_its_panel_or_its_window(new_user, tmp_path):
    user = new_user()
    draw_walker(user, tmp_path)
    inspector = open_panel(user)
    for leave, back in (("F", "D"), ("F3", "F3")):
        user.wait(lambda: inspector.occluder.isEnabled() and not inspector.occluder.isChecked())
        user.click(inspector.occluder)
        assert user.workspace.tool is inspector.trials.occluder is not None
        user.press(leave)
        assert user.workspace.tool is inspector.trials.run is None
        user.press(back)
    user.wait(lambda: inspector.occluder.isEnabled() and not inspector.occluder.isChecked())
    user.click(inspector.occluder)
    assert user.window.close()
    assert not user.problems


def test_hidden_panels_do_no_work_and_catch_up_when_shown(new_user, tmp_path):
    user = new_user()
    draw_walker(user, tmp_path)
    assert user.window.inspector.content is user.window.history.content is None
    inspector, history = open_panel(user), open_panel(user, "history")
    user.press("F3", "F4")
    subject, curves = inspector.subject, history.curves
    track_on(user)
    assert inspector.subject is subject
    assert history.curves is curves
    user.press("F3", "F4")
    user.wait(lambda: inspector.subject.step and len(history.curves.x) == LENGTH - 1)
    assert inspector.search.view is None
