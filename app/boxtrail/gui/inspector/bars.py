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


def figures_of(step: Step) -> np.ndarray:
    return row_of(step, 0, 0)["figures"]


def _terms_of(figures: np.ndarray) -> list[Term]:
    """The patches, after the global model if the tracker has one."""
    terms: list[Term] = []
    for record in figures[figures["patch_count"] > 0]:
        count = record["patch_count"]
        columns = (record[f"patch_{name}"][:count].tolist() for name in Term._fields[2:])
        terms = list(map(Term, PATCH_NAMES[:count], PATCH_COLOURS[:count], *columns, strict=True))
        if not np.isnan(whole := float(record["global_confidence"])):
            share = 1 - sum(term.weight for term in terms)
            terms.insert(0, Term("global", None, whole, share, True))
    return terms


def _summary(terms: list[Term], threshold: float | None) -> str:
    if terms[0].colour:
        rule = "" if threshold is None else f"; a patch freezes below η = {threshold:g}"
        return f"{sum(term.active for term in terms)} of {len(terms)} active{rule}"
    products = [term.weight * term.confidence for term in terms]
    whole, total = round(products[0], 2), round(sum(products), 2)  # so that the sum adds up
    return f"Eq. 13:  global {whole:.2f} + local {total - whole:.2f} = {total:.2f}"


class PatchBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.terms: list[Term] = []
        self.summary = ""
        self._before: list[Term] = []
        self._threshold: float | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_step(self, step: Step, threshold: float | None = None) -> None:
        self.show_figures(figures_of(step), threshold)

    def show_figures(
        self, figures: np.ndarray, threshold: float | None = None, before: Step | None = None
    ) -> None:
        """The `figures` column of one row, or of none. What a bar lost since `before` is pale."""
        self.terms, self._threshold = _terms_of(figures), threshold
        self._before = _terms_of(figures_of(before)) if before else self.terms
        self.summary = _summary(self.terms, threshold) if self.terms else ""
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
            for term, before in zip(self.terms, self._before, strict=True):
                painter.translate(0, line)
                colour = faded(term.colour or muted, 255 if term.active else 110)
                painter.setPen(ink if term.active else muted)
                painter.drawText(QRectF(0, 0, names, line), LEFT, term.name)
                groove = self._paint_bar(painter, first, term.confidence, before.confidence, colour)
                if self._threshold is not None and term.colour:
                    x = groove.left() + groove.width() * self._threshold
                    painter.fillRect(QRectF(x, 2, 1, line - 4), ink)
                if term.active or term.weight:
                    self._paint_bar(painter, second, term.weight, before.weight, colour)
                else:
                    painter.drawText(second, LEFT, "frozen")
                    painter.drawText(second, RIGHT, "0.00")
            painter.setPen(ink)
            painter.drawText(QRectF(0, line + 2, self.width(), line), LEFT, self.summary)

    def _paint_bar(
        self, painter: QPainter, cell: QRectF, value: float, before: float, colour: QColor
    ) -> QRectF:
        inset = round(cell.height() * 0.27)
        groove = cell.adjusted(0, inset, -painter.fontMetrics().horizontalAdvance(" 0.00"), -inset)
        empty = faded(self.palette().mid().color(), 130)
        for share, shade in ((1, empty), (before, faded(colour, 70)), (value, colour)):
            painter.fillRect(groove.adjusted(0, 0, groove.width() * (share - 1), 0), shade)
        painter.drawText(cell, RIGHT, f"{value:.2f}")
        return groove
