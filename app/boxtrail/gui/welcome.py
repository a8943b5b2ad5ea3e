"""What the empty window shows."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from boxtrail.gui.actions import Actions
from boxtrail.gui.files import Files
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.gui.workspace import Workspace

MOST_LISTED = 6


class Welcome(QWidget):
    def __init__(self, workspace: Workspace, files: Files, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._files = workspace, files
        title = plain_label("Drop a video here")
        font = title.font()
        font.setPointSizeF(font.pointSizeF() * 2.2)
        title.setFont(font)
        self.buttons = QHBoxLayout()
        for id, text in (
            *(("open", "Open a video…"), ("open_folder", "Open a folder of images…")),
            *(("demo", "Try the demo"), ("lessons", "Lessons")),
        ):
            button = QPushButton(text)
            button.setMinimumSize(170, 34)
            button.clicked.connect(actions[id].trigger)
            self.buttons.addWidget(button)
        self.recent = unfocused(QListWidget())
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setSpacing(3)
        self.recent.itemClicked.connect(self._open_recent)
        self._recent_title = plain_label("Recent", muted=True)
        column = QVBoxLayout()
        column.setSpacing(12)
        column.addStretch(2)
        steps = plain_label(
            "Then drag a box round an object and press Track. Your work saves itself.", muted=True
        )
        for label in (title, steps):
            column.addWidget(label, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(12)
        column.addLayout(self.buttons)
        column.addSpacing(12)
        column.addWidget(self._recent_title)
        column.addWidget(self.recent)
        column.addStretch(3)
        row = QHBoxLayout(self)
        row.addStretch()
        row.addLayout(column)
        row.addStretch()

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for path in map(Path, self._workspace.preferences.recent[:MOST_LISTED]):
            self.recent.addItem(f"{path.name}   —   {path.parent}")
        for widget in (self._recent_title, self.recent):
            widget.setVisible(self.recent.count() > 0)
        self.recent.setFixedHeight(self.recent.count() * (self.recent.sizeHintForRow(0) + 6) + 6)

    def _open_recent(self, item: QListWidgetItem) -> None:
        self._files.open(Path(self._workspace.preferences.recent[self.recent.row(item)]))
