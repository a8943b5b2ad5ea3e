"""The list of objects, with a switch on each to hide or lock it."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QFontMetrics, QIcon
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeView

from boxtrail.gui.editing import Editing
from boxtrail.gui.icons import icon
from boxtrail.gui.theme import swatch
from boxtrail.gui.workspace import Workspace
from boxtrail.project.document import Cause, Event

Index = QModelIndex | QPersistentModelIndex
# By column: the field, its title, and its icon when off and on.
_SWITCHES = {
    1: ("hidden", "Hide", "eye-outline", "eye-off"),
    2: ("locked", "Lock", "lock-open-variant-outline", "lock"),
}


class _Objects(QAbstractTableModel):
    def __init__(self, workspace: Workspace, parent: QTreeView) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.ids: list[int] = []
        self.icons: dict[str, QIcon] = {}

    def reload(self) -> None:
        if self.ids != list(self._workspace.tracks):
            self.beginResetModel()
            self.ids = list(self._workspace.tracks)
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index | None = None) -> int:
        return 1 + len(_SWITCHES)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        track, switch = (
            self._workspace.tracks.get(self.ids[index.row()]),
            _SWITCHES.get(index.column()),
        )
        if track is None:
            return None
        if role == Qt.ItemDataRole.DisplayRole and not switch:
            return track.name
        if role == Qt.ItemDataRole.SizeHintRole:
            return QSize(0, QFontMetrics(QApplication.font()).height() + 8)
        if role == Qt.ItemDataRole.ToolTipRole and switch:
            return switch[1]
        if role != Qt.ItemDataRole.DecorationRole:
            return None
        if not switch:
            return swatch(track.shown_colour)
        on = getattr(track, switch[0])
        name = switch[2 + on]
        if name not in self.icons:
            self.icons[name] = icon(name, muted=not on)
        return self.icons[name]


class ObjectList(QTreeView):
    def __init__(self, workspace: Workspace, editing: Editing) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        self._workspace, self._editing = workspace, editing
        self._objects = _Objects(workspace, self)
        self._shown: object = None
        self.setModel(self._objects)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QTreeView.Shape.NoFrame)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setMinimumSectionSize(20)
        for column in _SWITCHES:
            self.setColumnWidth(column, 26)
        self.pressed.connect(self._press)
        workspace.edited.connect(self._follow_edit)
        workspace.selection_changed.connect(self._reload)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._objects.icons.clear()
        super().changeEvent(event)

    def _press(self, index: QModelIndex) -> None:
        track = self._workspace.tracks[self._objects.ids[index.row()]]
        self._workspace.select(track.id)
        if switch := _SWITCHES.get(index.column()):
            self._editing.change(switch[1], track, **{switch[0]: not getattr(track, switch[0])})

    def _follow_edit(self, event: Event) -> None:
        if event.cause is not Cause.RUN:
            self._reload()

    def _reload(self) -> None:
        self._objects.reload()
        if track := self._workspace.track:
            self.setCurrentIndex(self._objects.index(self._objects.ids.index(track.id), 0))
        tracks = self._workspace.tracks.values()
        shown = [(one.label, one.colour, one.hidden, one.locked) for one in tracks]
        if shown != self._shown:
            self._shown = shown
            self.viewport().update()
