"""Changing a tracker's settings."""

from dataclasses import asdict

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from boxtrail.gui.preferences import Preferences
from boxtrail.trackers import TITLES, settings_class
from support.inspecting import draw_walker, inspect, open_panel, track_on, turn_to


def settings_page(user):
    turn_to(user, "Settings")
    return open_panel(user).settings


def test_a_typed_value_applies_from_the_next_run(new_user, tmp_path):
    user = new_user()
    draw_walker(user, tmp_path)
    form = settings_page(user).form
    user.type(form.editors["neighbours"], "0")
    track_on(user)  # Enter gave the keys back
    subject = inspect(user, 3)
    assert subject.run.settings["neighbours"] == len(subject.step.trace.edges) == 0
    turn_to(user, "Graph")
    assert open_panel(user).search.view.step is subject.step

    settings_page(user)
    user.click(form.resets["neighbours"])
    assert "This frame had: 0." in form.notes["neighbours"].text()
    assert Preferences.load().settings("mrcnn") == settings_class("mrcnn")()

    user.click(form.editors["manifold_weight"])
    user.press("Ctrl+A")
    QTest.keyClicks(form.editors["manifold_weight"], "0.025")  # and straight to the Track button
    assert Preferences.load().settings("mrcnn").manifold_weight == 0.025


@pytest.mark.parametrize("tracker", TITLES)
def test_every_setting_is_explained_and_the_presets_fill_the_form(new_user, tmp_path, tracker):
    user, kind = new_user(), settings_class(tracker)
    draw_walker(user, tmp_path, tracker)
    page = settings_page(user)

    def shown():
        editors = page.form.editors.items()
        return {name: box.metaObject().userProperty().read(box) for name, box in editors}

    for name, about in kind.about().items():
        note = page.form.notes[name].text()
        assert note.startswith(about.explanation)
        assert ("Paper: " in note) == (about.paper is not None)
    editor = page.form.editors[next(iter(page.form.editors))]
    over = editor.mapTo(user.window, QPointF(editor.rect().center()))
    QTest.wheelEvent(user.window.windowHandle(), over, QPoint(0, -120))
    assert shown() == asdict(kind())
    for button, preset in ((page.paper, "paper"), (page.defaults, "default")):
        user.click(button)
        assert shown() == asdict(kind.build(preset))
        assert Preferences.load().settings(tracker) == kind.build(preset)
        assert not button.isEnabled()


def test_the_chosen_weights_are_the_ones_used(new_user, tmp_path, monkeypatch):
    user, path = new_user(), tmp_path / "mine.safetensors"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    draw_walker(user, tmp_path)
    page = settings_page(user)
    user.click(page.form.choose)
    user.click(page.paper)
    assert page.form.editors["weights"].text() == str(path)
    track_on(user)
    assert str(path) in user.notice
    user.click(open_panel(user).occluder)
    user.wait(lambda: len(user.problems) == 2)
    assert user.workspace.tool is None
