"""What the list of lessons and the classroom have in common."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QPalette, QShortcut
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget

from boxtrail.gui.theme import literal, unfocused

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow


class Room(QWidget):
    """Fills the window. The window's own keys rest meanwhile, so it may use them."""

    title: str

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._window, self._workspace = window, window.workspace

    @property
    def hint(self) -> str:
        """For the status bar."""
        raise NotImplementedError

    def vacate(self) -> None:
        self.setEnabled(False)  # or its keys would clash with the next room's
        self.deleteLater()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            for prose in self.findChildren(Prose):
                prose.fit_font()

    def _bind(self, keys: Iterable[str], call: Callable[[], object]) -> None:
        shortcut = QShortcut(self)
        shortcut.setKeys([QKeySequence(key) for key in keys])
        shortcut.activated.connect(partial(self._workspace.attempt, call))

    def _button(self, text: str, call: Callable[[], object], tip: str = "") -> QPushButton:
        button = unfocused(QPushButton(literal(text)), tip)
        button.clicked.connect(partial(self._workspace.attempt, call))
        return button


class Prose(QLabel):
    """Plain text that wraps, at a size relative to the window's, in presentation mode too."""

    def __init__(
        self, text: str = "", size: float = 1, *, bold: bool = False, muted: bool = False
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._size, self._bold = size, bold
        self.setMinimumWidth(1)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.fit_font()

    def say(self, text: str) -> None:
        """Takes no room when there is nothing to say."""
        self.setText(text)
        self.setVisible(bool(text))

    def fit_font(self) -> None:
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * self._size)
        font.setBold(self._bold)
        self.setFont(font)
