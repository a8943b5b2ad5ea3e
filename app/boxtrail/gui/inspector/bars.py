"""Each patch's confidence and weight on one frame; for MR-CNN, the terms of eq. 13."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from boxtrail.assist.plans import row_of
from boxtrail.formats.patch_figures import PATCH_NAMES
from boxtrail.gui.inspector.look import LEFT, PATCH_COLOURS, RIGHT, faded, line_height, small_font
from boxtrail.project.rows import MOST_PATCHES
from boxtrail.results import Step


class Term(NamedTuple):
    name: str
    colour: str | None
    confidence: float
    weight: float
    active: bool


class PatchBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.terms: list[Term] = []
        self.summary = ""
        self._threshold: float | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_step(self, step: Step, threshold: float | None = None) -> None:
        self.show_figures(row_of(step, 0, 0)["figures"], threshold)

    def show_figures(self, figures: np.ndarray, threshold: float | None = None) -> None:
        """The `figures` column of one row, or of none."""
        self.terms, self.summary, self._threshold = [], "", threshold
        for record in figures[figures["patch_count"] > 0]:
            columns = (record[f"patch_{name}"].tolist() for name in Term._fields[2:])
            terms = list(map(Term, PATCH_NAMES, PATCH_COLOURS, *columns))[: record["patch_count"]]
            whole = float(record["global_confidence"])
            if np.isnan(whole):
                self.summary = f"{sum(term.active for term in terms)} of {len(terms)} active"
                if threshold is not None:
                    self.summary += f"; a patch freezes below η = {threshold:g}"
            else:
                share = 1 - sum(term.weight for term in terms)
                local = sum(term.weight * term.confidence for term in terms)
                self.summary = (
                    f"Eq. 13:  global {share * whole:.2f} + local {local:.2f}"
                    f" = {share * whole + local:.2f}"
                )
                terms.insert(0, Term("global", None, whole, share, True))
            self.terms = terms
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, (MOST_PATCHES + 2) * line_height(self) + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.terms:
            return
        line, palette = line_height(self), self.palette()
        ink, muted = palette.text().color(), palette.placeholderText().color()
        with QPainter(self) as painter:
            painter.setFont(small_font(self))
            names = painter.fontMetrics().horizontalAdvance(max(PATCH_NAMES, key=len)) + line
            first = QRectF(names, 0, (self.width() - names - line) * 0.54, line)
            second = QRectF(first.right() + line, 0, self.width() - first.right() - line, line)
            painter.setPen(muted)
            painter.drawText(first, LEFT, "confidence")
            painter.drawText(second, LEFT, "weight")
            for term in self.terms:
                painter.translate(0, line)
                colour = faded(term.colour or muted, 255 if term.active else 110)
                painter.setPen(ink if term.active else muted)
                painter.drawText(QRectF(0, 0, names, line), LEFT, term.name)
                groove = self._paint_bar(painter, first, term.confidence, colour)
                if self._threshold is not None and term.colour:
                    x = groove.left() + groove.width() * self._threshold
                    painter.fillRect(QRectF(x, 2, 1, line - 4), ink)
                self._paint_bar(
                    painter, second, term.weight, colour, "" if term.active else "frozen"
                )
            painter.setPen(ink)
            painter.drawText(QRectF(0, line + 2, self.width(), line), LEFT, self.summary)

    def _paint_bar(
        self, painter: QPainter, cell: QRectF, value: float, colour: QColor, note: str = ""
    ) -> QRectF:
        inset = round(cell.height() * 0.27)
        groove = cell.adjusted(0, inset, -painter.fontMetrics().horizontalAdvance(" 0.00"), -inset)
        if note and not value:
            painter.drawText(cell, LEFT, note)
        else:
            painter.fillRect(groove, faded(self.palette().mid().color(), 130))
            painter.fillRect(groove.adjusted(0, 0, groove.width() * (value - 1), 0), colour)
        painter.drawText(cell, RIGHT, f"{value:.2f}")
        return groove
