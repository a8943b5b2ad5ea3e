"""Messages over the picture, which never take the keys or stop the work."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolButton, QWidget

from boxtrail.gui.theme import DOUBT_COLOUR, literal, plain_label, unfocused
from boxtrail.gui.workspace import Notice, Workspace

WIDEST = 760
SHORT_TEXT = 90
SHORT_MS = 6000


class NoticeBar(QFrame):
    def __init__(self, workspace: Workspace, over: QWidget) -> None:
        super().__init__(over)
        self._workspace, self._over = workspace, over
        self.notice: Notice | None = None
        self.buttons: dict[str, QPushButton] = {}
        self._text = plain_label()
        self._text.setWordWrap(True)
        self._timer = QTimer(self, interval=SHORT_MS, singleShot=True)
        self._timer.timeout.connect(self._dismiss)
        close = unfocused(QToolButton(autoRaise=True), "Dismiss")
        close.setText("×")
        close.clicked.connect(self._dismiss)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(14, 8, 8, 8)
        self._row.addWidget(self._text, 1)
        self._row.addWidget(close)
        self.hide()
        over.installEventFilter(self)
        workspace.noticed.connect(self._show)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _show(self, notice: Notice | None) -> None:
        self.notice = notice
        self._timer.stop()
        for button in self.buttons.values():
            self._row.removeWidget(button)
            button.hide()
            button.deleteLater()
        self.buttons = {}
        self.setVisible(notice is not None)
        if notice is None:
            return
        self._text.setText(notice.text)
        edge = DOUBT_COLOUR if notice.is_problem else "palette(highlight)"
        self.setStyleSheet(
            f"NoticeBar {{ border: 1px solid {edge}; border-left-width: 5px;"
            "background: palette(window); }"
        )
        for title, call in notice.choices.items():
            self.buttons[title] = button = unfocused(QPushButton(literal(title)))
            button.clicked.connect(self._dismiss)
            button.clicked.connect(partial(self._workspace.attempt, call))
            self._row.insertWidget(self._row.count() - 1, button)
            button.show()
        if not (notice.choices or notice.is_problem) and len(notice.text) < SHORT_TEXT:
            self._timer.start()
        self._place()
        self.raise_()

    def _place(self) -> None:
        extras = sum(button.sizeHint().width() + 8 for button in self.buttons.values()) + 70
        wanted = self.fontMetrics().horizontalAdvance(self._text.text()) + extras
        width = min(wanted, WIDEST, self._over.width() - 24)
        self.setGeometry((self._over.width() - width) // 2, 12, width, self.heightForWidth(width))

    def _dismiss(self) -> None:
        self._workspace.noticed.emit(None)
