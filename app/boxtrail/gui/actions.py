"""Qt's actions and menus for the table of commands, kept in step with the workspace."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from boxtrail.gui.commands import COMMANDS, MENUS, Command, Needs
from boxtrail.gui.icons import icon
from boxtrail.gui.theme import literal

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow


class Actions(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._actions = {id: self._create(command) for id, command in COMMANDS.items()}
        self.menus: dict[str, QMenu] = {}
        self._playing = False
        for name, groups in MENUS.items():
            parent, _, title = name.rpartition("/")
            self.menus[name] = menu = self.menus.get(parent, window.menuBar()).addMenu(title)
            for group in groups:
                menu.addActions([self[command.id] for command in group])
                menu.addSeparator()
        self._recent = QMenu("Open recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        self.menus["File"].insertMenu(self["relink"], self._recent)
        self.bind_keys()
        QApplication.instance().focusChanged.connect(self._watch_typing)  # type: ignore[union-attr]

    def __getitem__(self, id: str) -> QAction:
        return self._actions[id]

    def keys(self, id: str) -> list[str]:
        return self._workspace.preferences.keys.get(id, COMMANDS[id].keys.split())

    def key(self, id: str) -> str:
        """The first of a command's keys, as this system writes it."""
        return self[id].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def bind_keys(self) -> None:
        for id, action in self._actions.items():
            action.setShortcuts([QKeySequence(key) for key in self.keys(id)])
            action.setToolTip(COMMANDS[id].title + (f"  ({self.key(id)})" if self.key(id) else ""))

    def load_icons(self) -> None:
        for id, command in COMMANDS.items():
            if command.icon:
                self[id].setIcon(icon("pause" if id == "play" and self._playing else command.icon))

    def refresh(self) -> None:
        workspace, project = self._workspace, self._workspace.project
        met = {
            Needs.NOTHING: True,
            Needs.PROJECT: project,
            Needs.VIDEO: project and workspace.video,
            Needs.OBJECT: workspace.track,
            Needs.TWO_OBJECTS: len(workspace.tracks) > 1,
            Needs.TRACKABLE: workspace.track and workspace.video,
            Needs.RUN: self._window.tracking.jobs,
            Needs.UNDO: project and project.undo_title,
            Needs.REDO: project and project.redo_title,
        }
        for id, command in COMMANDS.items():
            self[id].setEnabled(bool(met[command.needs]) and self._window.teacher.allows(id))
            if command.checked:
                self[id].setChecked(command.checked(self._window))
        self["undo"].setText(literal(f"Undo {met[Needs.UNDO] or ''}".strip()))
        self["redo"].setText(literal(f"Redo {met[Needs.REDO] or ''}".strip()))
        if self._playing != self._window.playback.playing:
            self._playing = not self._playing
            self["play"].setIcon(icon("pause" if self._playing else "play"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While the user types, keys go to the text; Enter and Esc hand them back."""
        if isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride:
                if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                    event.accept()
                    return True
            elif event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING_KEYS:
                window = self._window
                self._workspace.background.post((window.teacher.room or window.canvas).setFocus)
        return False

    def _watch_typing(self, old: QWidget | None, new: QWidget | None) -> None:
        if (
            new
            and new.window() is self._window
            and new.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
            and not new.inherits("QAbstractItemView")
        ):
            new.installEventFilter(self)

    def _create(self, command: Command) -> QAction:
        action = QAction(command.title, self._window, checkable=command.checked is not None)
        action.setAutoRepeat(command.repeats)
        action.setIconVisibleInMenu(False)
        action.triggered.connect(self._guarded(partial(command.run, self._window)))
        return action

    def _guarded(self, call: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            self._workspace.attempt(call)
            self.refresh()

        return run

    def _list_recent(self) -> None:
        self._recent.clear()
        for name in self._workspace.preferences.recent:
            action = self._recent.addAction(literal(name))
            action.triggered.connect(self._guarded(partial(self._window.files.open, Path(name))))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)


_LEAVING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
