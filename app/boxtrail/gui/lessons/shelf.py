"""The built-in lessons, as cards to choose from."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from boxtrail.drawing.marks import pen
from boxtrail.gui.background import Latest
from boxtrail.gui.lessons.room import Prose, Room
from boxtrail.gui.theme import CANVAS_COLOUR
from boxtrail.teaching.lesson import Lesson

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow

_ACROSS = 3


class Card(QAbstractButton):
    def __init__(self, number: int, lesson: Lesson) -> None:
        super().__init__()
        self.lesson, self.poster = lesson, QImage()
        self._frame = QWidget()
        self.setAccessibleName(lesson.title)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 2, 2, 10)
        layout.addWidget(self._frame, 1)
        for words in (
            Prose(f"{number}. {lesson.title}", 1.15, bold=True),
            Prose(lesson.summary, muted=True),
        ):
            words.setContentsMargins(10, 0, 10, 0)
            layout.addWidget(words)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, area = self.palette(), QRectF(self._frame.geometry())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.base())
            painter.fillRect(area, QColor(CANVAS_COLOUR))
            size = area.size().scaled(
                QSizeF(self.poster.size()), Qt.AspectRatioMode.KeepAspectRatio
            )
            part = QRectF(0, 0, size.width(), size.height())
            part.moveCenter(QRectF(self.poster.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.poster, part)
            lit = self.underMouse() or self.hasFocus()
            painter.setPen(pen((palette.highlight() if lit else palette.mid()).color(), 2))
            painter.drawRect(self.rect().adjusted(1, 1, -1, -1))


class Shelf(Room):
    title = "Lessons"

    def __init__(self, window: MainWindow, lessons: Sequence[Lesson]) -> None:
        super().__init__(window)
        teacher = window.teacher
        self.cards = [Card(number, lesson) for number, lesson in enumerate(lessons, 1)]
        self.back = self._button("‹ Back", teacher.leave)
        header = QHBoxLayout()
        header.setSpacing(12)
        header.addWidget(self.back)
        header.addWidget(Prose(self.title, 1.3, bold=True), 1)
        header.addWidget(self._button("Open a lesson file…", teacher.choose_lesson))
        grid = QGridLayout()
        grid.setSpacing(14)
        for at, card in enumerate(self.cards):
            card.clicked.connect(partial(self._open, card.lesson))
            self._bind([str(at + 1)], card.click)
            grid.addWidget(card, *divmod(at, _ACROSS))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 14, 10)
        layout.setSpacing(10)
        layout.addLayout(header)
        layout.addLayout(grid, 1)
        self._bind(window.commands.keys("cancel"), teacher.leave)
        self._posters = Latest(self._workspace.background, self._workspace.complain)
        self._fetch_poster(0)

    @property
    def hint(self) -> str:
        return (
            "Click a lesson, or press its number. Each runs the real trackers on a generated scene."
        )

    def vacate(self) -> None:
        self._posters.cancel()
        super().vacate()

    def _open(self, lesson: Lesson, *ignored: object) -> None:
        self._window.teacher.open_lesson(lesson)

    def _fetch_poster(self, at: int) -> None:
        card = self.cards[at]

        def load() -> QImage:
            from boxtrail.teaching.films import poster_of

            return QImage(str(poster_of(card.lesson.scene)))

        def show(poster: QImage) -> None:
            card.poster = poster
            card.update()
            if at + 1 < len(self.cards):
                self._fetch_poster(at + 1)

        self._posters.run(load, show)
