"""What the inspector's views have in common: colours, small print and legends."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QToolButton, QWidget

from boxtrail.gui.theme import unfocused

PATCH_COLOURS = ("#e69f00", "#3fa0e0", "#009e73", "#cc79a7", "#8f7ff0")
"""In the order of `PATCH_NAMES`."""
NEUTRAL_COLOUR = "#8b929c"
"""Shows on light and on dark."""
PAGE_MARGINS = 8, 6, 8, 6
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def small_font(widget: QWidget) -> QFont:
    font = QFont(widget.font())
    font.setPointSizeF(font.pointSizeF() * 0.88)
    return font


def line_height(widget: QWidget) -> int:
    """Of small print. Views measure by this, so they grow with the font."""
    return QFontMetrics(small_font(widget)).height() + 3


def faded(colour: QColor | str, alpha: int) -> QColor:
    shown = QColor(colour)
    shown.setAlpha(alpha)
    return shown


def paint_diamond(painter: QPainter, middle: QPointF, radius: float) -> None:
    """The mark of a box that the user drew, as on the timeline."""
    corners = ((-1, 0), (0, -1), (1, 0), (0, 1))
    painter.drawPolygon([middle + QPointF(*corner) * radius for corner in corners])


def tool_button(text: str, tip: str) -> QToolButton:
    button = unfocused(QToolButton(), tip)
    button.setText(text)
    return button


def scroll_area(content: QWidget | None = None) -> QScrollArea:
    area = unfocused(QScrollArea(widgetResizable=True))
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    if content:
        area.setWidget(content)
    return area


class Caption(QWidget):
    """One line of small print. Each `QColor` among its parts is a swatch."""

    def __init__(self, *parts: str | QColor) -> None:
        super().__init__()
        self._parts: Sequence[str | QColor] = parts
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def text(self) -> str:
        return "".join(part for part in self._parts if isinstance(part, str))

    def say(self, *parts: str | QColor) -> None:
        if parts != self._parts:
            self._parts = parts
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, line_height(self))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(small_font(self))
            painter.setPen(self.palette().placeholderText().color())
            metrics, x, side = painter.fontMetrics(), 0, self.height() // 2
            for part in self._parts:
                if isinstance(part, str):
                    text = metrics.elidedText(part, Qt.TextElideMode.ElideRight, self.width() - x)
                    painter.drawText(QRectF(x, 0, self.width(), self.height()), LEFT, text)
                    x += metrics.horizontalAdvance(part)
                else:
                    painter.fillRect(x, (self.height() - side) // 2, side, side, part)
                    x += side
