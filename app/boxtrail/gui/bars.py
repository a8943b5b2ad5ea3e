"""The toolbar over the picture and the transport bar under it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QSizePolicy,
    QSpinBox,
    QToolBar,
    QToolButton,
    QWidget,
)

from boxtrail.gui.actions import Actions
from boxtrail.gui.editing import Editing
from boxtrail.gui.lane_painting import LaneLegend
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.gui.workspace import Workspace
from boxtrail.results import Overlay
from boxtrail.trackers import TITLES

_SHORT_TITLES = {"draw": "Draw", "redraw": "Redraw", "fill": "Fill"}


class MainBar(QToolBar):
    def __init__(self, workspace: Workspace, actions: Actions, editing: Editing) -> None:
        super().__init__(movable=False, iconSize=QSize(20, 20))
        self._workspace, self._actions = workspace, actions
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for id, title in _SHORT_TITLES.items():
            actions[id].setIconText(title)
        self.tracker = unfocused(QComboBox(), "The selected object's tracker")
        for name, title in TITLES.items():
            self.tracker.addItem(title, name)
        self.tracker.activated.connect(lambda: editing.choose_tracker(self.tracker.currentData()))
        overlays, menu = (
            unfocused(QToolButton(autoRaise=True), "What the tracker weighed"),
            QMenu(self),
        )
        overlays.setText("Overlays ▾")
        menu.addActions([actions[overlay] for overlay in Overlay])
        overlays.clicked.connect(
            lambda: menu.popup(overlays.mapToGlobal(overlays.rect().bottomLeft()))
        )
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        for item in (
            *("open", None, "undo", "redo", None, "draw", "redraw", None),
            *(self.tracker, "track_back", "track", "fill", "stop", None, "next_doubt", "accept"),
            *(gap, overlays, "inspector", None, "export"),
        ):
            if isinstance(item, QWidget):
                self.addWidget(item)
            elif item:
                self.addAction(actions[item])
            else:
                self.addSeparator()
        for id in ("undo", "redo"):
            self.button(id).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        for signal in (workspace.selection_changed, workspace.edited, workspace.view_changed):
            signal.connect(self._show_tracker)
        self._show_tracker()

    def button(self, id: str) -> QToolButton:
        return next(
            b for b in self.findChildren(QToolButton) if b.defaultAction() is self._actions[id]
        )

    def _show_tracker(self) -> None:
        track = self._workspace.track
        self.tracker.setCurrentIndex(
            self.tracker.findData((track or self._workspace.preferences).tracker)
        )


class TransportBar(QToolBar):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__(iconSize=QSize(20, 20))
        self._workspace = workspace
        self.addActions([actions[id] for id in ("first", "previous", "play", "next", "last")])
        self.frame = QSpinBox()
        self.frame.setKeyboardTracking(False)
        self.frame.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.frame.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.frame.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.frame.setToolTip("Type a frame to go to; the first is 0")
        self.frame.setMinimumWidth(56)
        self.frame.valueChanged.connect(workspace.go_to)
        self._place = plain_label(muted=True)
        for widget in (plain_label("   Frame "), self.frame, self._place, LaneLegend()):
            self.addWidget(widget)
        workspace.shown.connect(self._refresh)
        workspace.selection_changed.connect(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        self.frame.setEnabled(workspace.project is not None)
        if not workspace.project:
            self._place.clear()
            return
        self.frame.blockSignals(True)
        self.frame.setMaximum(workspace.length - 1)
        self.frame.setValue(workspace.frame)
        self.frame.blockSignals(False)
        minutes, seconds = divmod(round(workspace.project.footage.times[workspace.frame], 2), 60)
        span = "      Range {}–{}".format(*workspace.span) if workspace.span else ""
        self._place.setText(f" / {workspace.length - 1}      {minutes:02.0f}:{seconds:05.2f}{span}")
