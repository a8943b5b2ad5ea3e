"""A chart of curves, saved as a picture without a window."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from boxtrail.media import write_image
from boxtrail.project.track import PALETTE

_INK = "#222222"
_COLOURS = [PALETTE[index] for index in (6, 5, 2, 4, 0, 1)]  # those that show on white
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)


def save_curves(
    path: Path,
    title: str,
    axes: tuple[str, str],
    xs: Sequence[float],
    curves: Mapping[str, Sequence[float]],
) -> None:
    """Shares from 0 to 1 over `xs`, with a legend below that names each curve."""
    if not QApplication.instance():
        QApplication(["boxtrail", "-platform", "offscreen"])
    page = pg.GraphicsLayoutWidget()
    page.setBackground("white")
    plot = page.addPlot()
    plot.setTitle(escape(title), color=_INK, size="12pt")
    plot.setRange(xRange=(xs[0], xs[-1]), yRange=(0, 1), padding=0.02)
    plot.showGrid(x=True, y=True, alpha=0.15)
    for side, label in zip(("bottom", "left"), axes, strict=True):
        axis = plot.getAxis(side)
        axis.enableAutoSIPrefix(False)
        axis.setStyle(maxTickLevel=0)
        axis.setPen(_INK)
        axis.setTextPen(_INK)
        axis.setLabel(label)
    legend = pg.LegendItem(labelTextColor=_INK, horSpacing=12, frame=False)
    page.addItem(legend, row=1, col=0)
    styles = cycle((colour, dash) for dash in _DASHES for colour in _COLOURS)
    for (name, ys), (colour, dash) in zip(curves.items(), styles, strict=False):
        pen = pg.mkPen(colour, width=2, style=dash)
        legend.addItem(plot.plot(xs, ys, pen=pen, antialias=True), escape(name))
    page.resize(640, 480 + 24 * len(curves))
    pixels = pg.imageToArray(page.grab().toImage(), copy=True, transpose=False)
    write_image(path, pixels[..., 2::-1].copy())
    page.close()
