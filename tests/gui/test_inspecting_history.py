"""The patch history, and saving plots and figures."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from boxtrail.gui import dialogs
from boxtrail.gui.inspector.curves import curves_of
from boxtrail.project.changes import Run
from boxtrail.project.rows import Source, make_rows
from boxtrail.results import Update
from support.inspecting import LENGTH, choose, draw_walker, inspect, open_panel, track_on, turn_to


@pytest.fixture
def user(new_user, tmp_path):
    user = new_user()
    draw_walker(user, tmp_path)
    track_on(user)
    return user


def test_it_shares_the_timelines_axis_and_a_click_goes_to_the_frame(user):
    history, timeline = open_panel(user, "history"), user.window.timeline
    user.wait(lambda: history.curves)
    assert history.curves.confidence[:, :4] == pytest.approx(
        user.track.rows["figures"]["patch_confidence"][1:, :4]
    )
    user.click(history, QPoint(history.x_of(4), 50))
    assert user.workspace.frame == 4
    at = history.mapTo(user.window, QPointF(history.x_of(4), 50))
    QTest.wheelEvent(user.window.windowHandle(), at, QPoint(0, 120))
    left, right = user.workspace.timeline
    assert right - left < LENGTH
    assert history.x_of(6) == pytest.approx(timeline.position_of(6).x(), abs=1)


def test_a_long_history_loses_no_dip_mark_or_gap():
    frames = np.r_[:20_000, 21_000:36_000]
    rows = make_rows(frames, (0, 0, 9, 9), source=Source.TRACKED, run=7)
    figures = rows["figures"]
    figures["patch_count"], figures["patch_confidence"], figures["patch_weight"] = 5, 0.875, 0.2
    figures["patch_confidence"][12_345, 2] = 0.25
    figures["patch_count"][9_000] = 0  # a keyframe that no tracker saw is no gap at this zoom
    figures["update"][500], rows["source"][9_000] = Update.GLOBAL, Source.MANUAL
    curves = curves_of(rows, {7: Run(7, "mdt", {"freeze_below": 0.75})}, 0, 36_000, 1000)
    assert len(curves.x) <= 1000
    assert np.argwhere(curves.confidence < 0.875).tolist() == [[12_345 // 36, 2]]
    assert curves.weight == pytest.approx(0.2)
    assert np.flatnonzero(curves.update).tolist() == [500 // 36]
    assert np.flatnonzero(~curves.joined).tolist() == [19_999 // 36, len(curves.x) - 1]
    assert curves.keyframes.tolist() == [250]
    assert (curves.threshold == 0.75).all()


def test_plots_save_as_png_and_svg_and_the_figures_as_csv(user, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "choose_target", lambda parent, title, path, kinds: path)
    inspector, history = open_panel(user), open_panel(user, "history")
    inspect(user, 5)

    def save(menu, kind, name):
        if menu is history.menu:
            point = QPoint(300, 50)
            event = QContextMenuEvent(
                QContextMenuEvent.Reason.Mouse, point, history.mapToGlobal(point)
            )
            QApplication.sendEvent(history, event)
        else:
            menu.popup(inspector.save.mapToGlobal(QPoint()))  # a click would wait for the menu
        choose(user, menu, kind.upper())
        user.wait(lambda: f"Saved walk-{name}.{kind}" in user.notice)
        return tmp_path / f"walk-{name}.{kind}"

    for tab, word in (
        ("Patches", "Eq. 13"),
        ("Graph", "deduced label"),
        ("Memory", "Positives"),
        (None, "10"),
    ):
        menu, name = (inspector.menu, f"{tab.lower()}-5") if tab else (history.menu, "history")
        if tab:
            turn_to(user, tab)
        image = QImage(str(save(menu, "png", name)))
        assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 100
        words = "".join(ElementTree.parse(save(menu, "svg", name)).getroot().itertext())
        assert word in words
        assert user.track.name in words

    with save(inspector.menu, "csv", "patches").open() as file:
        lines = list(csv.DictReader(file))
    assert [float(line["top_left_weight"]) for line in lines] == pytest.approx(
        user.track.rows["figures"]["patch_weight"][1:, 0], abs=1e-6
    )

    monkeypatch.setattr(dialogs, "choose_target", lambda *_: tmp_path / "walk.mp4" / "plot.png")
    inspector.menu.popup(QPoint())
    choose(user, inspector.menu, "PNG")
    user.wait(lambda: user.problems)
    assert "walk.mp4" in user.notice
