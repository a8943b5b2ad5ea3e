"""A form for one tracker's settings, built from its settings class."""

from dataclasses import asdict
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QToolButton,
    QWidget,
)

from boxtrail.gui.inspector.look import line_height, small_font, tool_button
from boxtrail.gui.theme import plain_label
from boxtrail.trackers.settings import About, Settings

_DECIMALS = 8


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        point = self.locale().decimalPoint()
        return super().textFromValue(value).rstrip("0").removesuffix(point)


class SettingsForm(QWidget):
    changed = Signal(str, object)
    """The user gave this setting this value."""

    def __init__(self, kind: type[Settings]) -> None:
        super().__init__()
        self.editors: dict[str, Any] = {}
        self.resets: dict[str, QToolButton] = {}
        self._defaults = asdict(kind())
        self._notes = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(2)
        grid.setColumnStretch(0, 1)
        common = Settings.about()
        ordered = sorted(kind.about().items(), key=lambda item: item[0] in common)
        for at, (name, about) in enumerate(ordered):
            default = self._defaults[name]
            title = plain_label(about.title)
            paper = "" if about.paper is None else f" Paper: {_worded(about.paper)}."
            note = plain_label(about.explanation + paper, muted=True)
            for label in (title, note):
                label.setWordWrap(True)
            note.setContentsMargins(0, 0, 0, 9)
            self._notes.append(note)
            self.editors[name] = editor = self._editor(name, about, default)
            self.resets[name] = reset = tool_button("↺", f"Back to {_worded(default)}")
            reset.setAutoRaise(True)
            reset.clicked.connect(partial(self._reset, name))
            grid.addWidget(title, 2 * at, 0)
            grid.addWidget(reset, 2 * at, 1)
            grid.addWidget(editor, 2 * at, 2)
            grid.addWidget(note, 2 * at + 1, 0, 1, 3)
        grid.setRowStretch(grid.rowCount(), 1)
        self._fit_font()

    def show_settings(self, settings: Settings) -> None:
        for name, value in asdict(settings).items():
            editor = self.editors[name]
            editor.blockSignals(True)
            editor.setProperty(editor.metaObject().userProperty().name(), value)
            editor.blockSignals(False)
            self.resets[name].setVisible(value != self._defaults[name])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the form; it must not alter a setting on the way."""
        if event.type() == QEvent.Type.Wheel:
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
            finished = editor.toggled
        elif about.choices:
            editor = QComboBox()
            editor.addItems(about.choices)
            finished = editor.currentTextChanged
        elif isinstance(default, str):
            editor = QLineEdit()
            finished = editor.editingFinished
        else:
            editor = QSpinBox() if isinstance(default, int) else _NumberBox(decimals=_DECIMALS)
            editor.setRange(*about.limits or (-(10**9), 10**9))
            editor.setKeyboardTracking(False)
            if isinstance(default, float):
                editor.setSingleStep(0.05 if default >= 0.05 or not default else default / 2)
            finished = editor.valueChanged
        finished.connect(partial(self._announce, name))
        editor.setAccessibleName(about.title)
        editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        editor.installEventFilter(self)
        return editor

    def _announce(self, name: str, *_: object) -> None:
        editor = self.editors[name]
        self.changed.emit(name, editor.property(editor.metaObject().userProperty().name()))

    def _reset(self, name: str) -> None:
        self.changed.emit(name, self._defaults[name])

    def _fit_font(self) -> None:
        for note in self._notes:
            note.setFont(small_font(self))
        for editor in self.editors.values():
            editor.setFixedWidth(round(line_height(self) * 5.4))


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value) or "empty"
