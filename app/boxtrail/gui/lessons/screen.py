"""The classroom's left side: the picture, once or twice, over its controls and chart."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from boxtrail.gui.icons import icon
from boxtrail.gui.lessons.chart import Chart
from boxtrail.gui.lessons.pane import Pane
from boxtrail.gui.lessons.player import Player
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.gui.workspace import Workspace
from boxtrail.teaching.lesson import CHARTS

_SPEEDS = {"1×": 1, "½×": 0.5, "¼×": 0.25}
_BUTTONS = {
    "replay": ("replay", "Play this page again"),
    "previous": ("chevron-left", "Previous frame"),
    "play": ("play", "Play or pause"),
    "next": ("chevron-right", "Next frame"),
}


class Screen(QWidget):
    def __init__(self, workspace: Workspace, player: Player, editable: bool) -> None:
        super().__init__()
        self._workspace, self._player = workspace, player
        self._playing = False
        self.panes = [Pane(workspace, player, editable) for _ in range(2)]
        self.chart, self.place = Chart(player), plain_label()
        self.buttons = {
            id: unfocused(QToolButton(autoRaise=True), tip) for id, (_, tip) in _BUTTONS.items()
        }
        self.speed, self.kind = unfocused(QComboBox(), "Speed"), unfocused(QComboBox(), "The chart")
        self.speed.addItems(list(_SPEEDS))
        self.speed.currentTextChanged.connect(self._set_speed)
        titles = f"Overlap with the {player.material.truth_name}", "Confidence", "Patch confidence"
        for title, kind in zip(titles, CHARTS, strict=True):
            self.kind.addItem(title, kind)
        self.kind.currentIndexChanged.connect(self._follow_choice)
        pictures, controls = QHBoxLayout(), QHBoxLayout()
        for pane in self.panes:
            pictures.addWidget(pane, 1)
        for widget in (*self.buttons.values(), self.speed):
            controls.addWidget(widget)
        controls.addSpacing(8)
        controls.addWidget(self.place, 1)
        controls.addWidget(self.kind)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(pictures, 1)
        layout.addLayout(controls)
        layout.addWidget(self.chart)
        self._load_icons()

    def set_up(self, count: int, zoom: float, close_up: bool, chart: str) -> None:
        for at, pane in enumerate(self.panes):
            pane.setVisible(at < count)
            pane.zoom, pane.close_up = zoom, close_up
            pane.point_at(None)
        self.kind.setCurrentIndex(self.kind.findData(chart))

    def refresh(self) -> None:
        self.place.setText(f"Frame {self._player.frame}")
        self.chart.update()
        if self._playing != self._player.playing:
            self._playing = not self._playing
            self._load_icons()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._load_icons()

    def _load_icons(self) -> None:
        for id, (name, _) in _BUTTONS.items():
            self.buttons[id].setIcon(icon("pause" if id == "play" and self._playing else name))
            self.buttons[id].setIconSize(QSize(22, 22) * self._workspace.scale)

    def _set_speed(self, name: str) -> None:
        self._player.set_speed(_SPEEDS[name])

    def _follow_choice(self) -> None:
        self.chart.kind = self.kind.currentData()
        self.chart.update()
