"""A form for one tracker's settings, built from its settings class."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QGridLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QToolButton,
    QWidget,
)

from boxtrail.gui.inspector.look import line_height, small_font, tool_button
from boxtrail.gui.theme import plain_label
from boxtrail.trackers.settings import About, Settings

_DECIMALS = 8
_FILE_SETTING = "weights"


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        point = self.locale().decimalPoint()
        return super().textFromValue(value).rstrip("0").removesuffix(point)


class SettingsForm(QWidget):
    changed = Signal(str, object)
    """The user gave this setting this value."""

    def __init__(self, defaults: Settings, names: Iterable[str] = (), eager: bool = True) -> None:
        """With only the named settings, if any are named.

        An `eager` form reports a number while it is being typed, not only once it is confirmed.
        """
        super().__init__()
        self.editors: dict[str, Any] = {}
        self.resets: dict[str, QToolButton] = {}
        self._defaults = asdict(defaults)
        self.notes: dict[str, QLabel] = {}
        self._about, self._eager = defaults.about(), eager
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(2)
        grid.setColumnStretch(0, 1)
        common = Settings.about()
        for name in names or sorted(self._about, key=common.__contains__):
            about, default, row = self._about[name], self._defaults[name], grid.rowCount()
            title = plain_label(about.title)
            self.notes[name] = note = plain_label(muted=True)
            for label in (title, note):
                label.setWordWrap(True)
            note.setContentsMargins(0, 0, 0, 9)
            self.editors[name] = editor = self._editor(name, about, default)
            self.resets[name] = reset = tool_button("↺", f"Back to {_worded(default)}")
            reset.setAutoRaise(True)
            reset.clicked.connect(partial(self._reset, name))
            grid.addWidget(title, row, 0)
            grid.addWidget(reset, row, 1)
            if name == _FILE_SETTING:
                self.choose = tool_button("Choose…", "A file made by boxtrail pretrain, say")
                self.choose.clicked.connect(self._choose_file)
                grid.addWidget(self.choose, row, 2, Qt.AlignmentFlag.AlignRight)
                grid.addWidget(editor, row + 1, 0, 1, 3)
            else:
                grid.addWidget(editor, row, 2)
            grid.addWidget(note, grid.rowCount(), 0, 1, 3)
        grid.setRowStretch(grid.rowCount(), 1)
        self._fit_font()

    def show_settings(self, settings: Settings, used: Mapping[str, object]) -> None:
        """`used` is what the frame on screen was tracked with."""
        for name, editor in self.editors.items():
            about, value = self._about[name], getattr(settings, name)
            if value != _value_of(editor):  # or it would retype what is being typed
                with QSignalBlocker(editor):
                    editor.metaObject().userProperty().write(editor, value)
            note = about.explanation
            if about.paper is not None:
                note += f" Paper: {_worded(about.paper)}."
            if used.get(name, value) != value:
                note += f" This frame had: {_worded(used[name])}."
            self.notes[name].setText(note)
            self.resets[name].setVisible(value != self._defaults[name])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:  # it scrolls the form, and alters nothing on the way
            event.ignore()
            return True
        return False

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_font()

    def _editor(self, name: str, about: About, default: object) -> QWidget:
        editor: Any
        if isinstance(default, bool):
            editor = QCheckBox()
            edited = editor.toggled
        elif about.choices:
            editor = QComboBox()
            editor.addItems(about.choices)
            edited = editor.currentTextChanged
        elif isinstance(default, str):
            editor = QLineEdit()
            edited = editor.textEdited
        else:
            editor = QSpinBox() if isinstance(default, int) else _NumberBox(decimals=_DECIMALS)
            editor.setRange(*about.limits or (-(10**9), 10**9))
            editor.setKeyboardTracking(self._eager)
            if isinstance(default, float):
                editor.setSingleStep(0.05 if default >= 0.05 or not default else default / 2)
            edited = editor.valueChanged
        edited.connect(partial(self._announce, name))
        if typed := hasattr(editor, "editingFinished"):
            editor.editingFinished.connect(editor.clearFocus)  # Enter gives the keys back
        editor.setAccessibleName(about.title)
        editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus if typed else Qt.FocusPolicy.TabFocus)
        editor.installEventFilter(self)
        return editor

    def _announce(self, name: str, *_: object) -> None:
        self.changed.emit(name, _value_of(self.editors[name]))

    def _choose_file(self) -> None:
        start, kinds = self.editors[_FILE_SETTING].text(), "Weights (*.safetensors)"
        if path := QFileDialog.getOpenFileName(self, "Choose weights", start, kinds)[0]:
            self.changed.emit(_FILE_SETTING, path)

    def _reset(self, name: str) -> None:
        self.changed.emit(name, self._defaults[name])

    def _fit_font(self) -> None:
        for note in self.notes.values():
            note.setFont(small_font(self))
        for name, editor in self.editors.items():
            if name != _FILE_SETTING:
                editor.setFixedWidth(round(line_height(self) * 5.8))


def _value_of(editor: QWidget) -> object:
    return editor.metaObject().userProperty().read(editor)


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else Path(str(value)).name or "empty"
