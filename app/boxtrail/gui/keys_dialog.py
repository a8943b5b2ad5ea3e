"""Lists every key, and lets the user change them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QKeySequenceEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from boxtrail.gui.actions import Actions
from boxtrail.gui.commands import COMMANDS, MENUS
from boxtrail.gui.theme import plain_label
from boxtrail.gui.workspace import Workspace

_MOUSE = (
    "Picture: the wheel zooms, dragging the background pans, a double click fits.\n"
    "Timeline: drag a lane to select a range; the wheel zooms, and pans with Shift."
)


class KeysDialog(QDialog):
    def __init__(self, workspace: Workspace, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._actions = workspace, actions
        self.setWindowTitle("Keys")
        self.resize(560, 600)
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setHeaderLabels(["Command", "Keys"])
        self.tree.setColumnWidth(0, 330)
        self.items: dict[str, QTreeWidgetItem] = {}
        for name, groups in MENUS.items():
            heading = QTreeWidgetItem(self.tree, [name.replace("/", " › ")])
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            heading.setForeground(0, self.palette().link())
            for command in (command for group in groups for command in group):
                self.items[command.id] = QTreeWidgetItem(heading, [command.title.rstrip("…")])
        self.tree.expandAll()
        self.editor = QKeySequenceEdit()
        self.editor.setEnabled(False)
        self.editor.setMaximumSequenceLength(1)
        self.editor.editingFinished.connect(self._assign)
        self.tree.currentItemChanged.connect(self._pick)
        self.note = plain_label("Select a command to give it another key.", muted=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults).clicked.connect(
            self._restore
        )
        buttons.rejected.connect(self.reject)
        row = QHBoxLayout()
        row.addWidget(plain_label("New key"))
        row.addWidget(self.editor, 1)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tree)
        layout.addWidget(plain_label(_MOUSE, muted=True))
        layout.addLayout(row)
        layout.addWidget(self.note)
        layout.addWidget(buttons)
        self._show_keys()

    @property
    def _current(self) -> str | None:
        return next(
            (id for id, item in self.items.items() if item is self.tree.currentItem()), None
        )

    def _pick(self) -> None:
        self.editor.clear()
        self.editor.setEnabled(self._current is not None)

    def _assign(self) -> None:
        """A key has one command, so it is taken from any that had it."""
        id, key = self._current, self.editor.keySequence()
        if id is None or key.isEmpty():
            return
        keys = dict(self._workspace.preferences.keys)
        self.note.setText(f"{key.toString()} is now {COMMANDS[id].title}.")
        for other in COMMANDS.keys() - {id}:
            kept = [text for text in self._actions.keys(other) if QKeySequence(text) != key]
            if kept != self._actions.keys(other):
                keys[other] = kept
                self.note.setText(f"{key.toString()} was taken from {COMMANDS[other].title}.")
        self._use(keys | {id: [key.toString()]})

    def _restore(self) -> None:
        self.note.setText("All keys are as they came.")
        self._use({})

    def _use(self, keys: dict[str, list[str]]) -> None:
        self._workspace.prefer(keys=keys)
        self._actions.bind_keys()
        self._show_keys()

    def _show_keys(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        for id, item in self.items.items():
            item.setText(
                1, "  or  ".join(key.toString(native) for key in self._actions[id].shortcuts())
            )
