"""The column beside the picture: a page's words, its equation, settings to try, and evidence."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from boxtrail.gui.inspector.look import tool_button
from boxtrail.gui.inspector.settings_form import SettingsForm
from boxtrail.gui.lessons.exhibit import Exhibit
from boxtrail.gui.lessons.room import Prose
from boxtrail.gui.lessons.rounds import Rounds
from boxtrail.teaching.lesson import Page, Take
from boxtrail.teaching.stages import Stage

_LEAST_EXHIBIT = 150


class Route(QWidget):
    """The stages of a frame in a row, with the one on screen pressed."""

    turned = Signal(int)
    """The user chose the stage so many further on."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QToolButton] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)

    def show_stages(self, names: Sequence[str], current: str) -> None:
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [tool_button(name, "") for name in names]
        for at, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setAutoRaise(True)
            button.setChecked(names[at] == current)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.pressed.connect(partial(self.turned.emit, at - names.index(current)))
            self._row.addWidget(button, len(names[at]) + 2)
        self.setVisible(bool(names))


class Narration(QScrollArea):
    setting_changed = Signal(str, object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.heading, self.text = Prose(size=1.4, bold=True), Prose(size=1.2)
        self.equation, self.figures = Prose(size=1.3), Prose(muted=True)
        self.equation.setTextFormat(Qt.TextFormat.RichText)
        self.equation.setMargin(6)
        self.equation.setAutoFillBackground(True)
        self.equation.setBackgroundRole(QPalette.ColorRole.Base)
        self.route = Route()
        self.form: SettingsForm | None = None
        self.rounds, self.exhibit = Rounds(), Exhibit()
        content = QWidget()
        self._column = column = QVBoxLayout(content)
        self.setWidget(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        column.addWidget(self.route)
        for widget in (self.heading, self.text, self.equation, self.figures, self.rounds):
            column.addWidget(widget)
        column.addWidget(self.exhibit, 1)

    def show_page(self, page: Page, stage: Stage | None, take: Take) -> None:
        self.heading.say(page.title)
        self.text.say(page.text or (stage.sentence if stage else ""))
        self.equation.say(_typeset(stage) if stage else "")
        view = stage.view if stage else page.view
        self.rounds.setVisible(view == "spread")
        self.exhibit.setMinimumHeight(0 if view == "none" else _LEAST_EXHIBIT)
        if self.form:
            self.form.hide()
            self.form.deleteLater()
            self.form = None
        if page.settings:
            self.form = SettingsForm(take.settings, page.settings, eager=False)
            self.form.changed.connect(self.setting_changed)
            self._column.insertWidget(self._column.indexOf(self.rounds), self.form)
        self.verticalScrollBar().setValue(0)


def _typeset(stage: Stage) -> str:
    return (
        '<table width="100%"><tr>'
        f'<td style="font-family: serif; font-style: italic">{stage.equation}</td>'
        f'<td align="right" valign="middle"><nobr><small>{stage.source}</small></nobr></td>'
        "</tr></table>"
    )
