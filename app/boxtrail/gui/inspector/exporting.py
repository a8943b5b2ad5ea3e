"""Saving a plot as PNG or SVG, and the patch figures as CSV."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QMenu, QWidget

from boxtrail.errors import BoxtrailError
from boxtrail.formats.patch_figures import export_patch_figures
from boxtrail.gui import dialogs
from boxtrail.gui.inspector.look import LEFT, line_height, small_font
from boxtrail.gui.workspace import Workspace
from boxtrail.storage import staged

PNG_SCALE = 2
_MARGIN = 8


@dataclass(frozen=True)
class Figure:
    name: str
    """For the file."""
    title: str
    widget: QWidget
    paint: Callable[[QPainter], None] | None = None
    """By default, the widget as it shows. There is room for one line of text below it."""


def add_export_actions(
    menu: QMenu, workspace: Workspace, figure: Callable[[], Figure | None]
) -> None:
    plots = [
        menu.addAction(f"Save plot as {kind.upper()}…", partial(_ask_plot, workspace, figure, kind))
        for kind in ("png", "svg")
    ]
    table = menu.addAction("Save patch figures as CSV…", partial(_ask_table, workspace, menu))

    def enable() -> None:
        for action in plots:
            action.setEnabled(figure() is not None)
        table.setEnabled(bool(workspace.project and workspace.project.runs))

    menu.aboutToShow.connect(enable)


def _rendered(figure: Figure, kind: str) -> QImage | bytes:
    size = figure.widget.size() + QSize(2 * _MARGIN, _MARGIN + 3 * line_height(figure.widget))
    if kind == "png":
        image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        _paint(figure, image, size)
        return image
    buffer = QBuffer()
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    drawing.setOutputDevice(buffer)
    drawing.setResolution(figure.widget.logicalDpiY())
    drawing.setSize(size)
    drawing.setViewBox(QRect(QPoint(), size))
    drawing.setTitle(figure.name)
    _paint(figure, drawing, size)
    return bytes(buffer.data().data())


def _write(drawing: QImage | bytes, path: Path) -> None:
    with staged(path, overwrite=True) as draft:
        if isinstance(drawing, bytes):
            draft.write_bytes(drawing)
        elif not drawing.save(str(draft)):
            raise BoxtrailError(f"{path.name} could not be written.")


def _paint(figure: Figure, device: QPaintDevice, size: QSize) -> None:
    widget, heading = figure.widget, 2 * line_height(figure.widget)
    items = [item for view in widget.findChildren(QGraphicsView) for item in view.items()]
    # In this mode pyqtgraph draws its dots as shapes, not from a cache of pixels.
    switches = [item.setExportMode for item in items if hasattr(item, "setExportMode")]
    with QPainter(device) as painter:
        painter.fillRect(QRect(QPoint(), size), widget.palette().base())
        painter.setFont(small_font(widget))
        painter.setPen(widget.palette().text().color())
        area = QRect(_MARGIN, _MARGIN // 2, widget.width(), heading)
        painter.drawText(area, LEFT | Qt.TextFlag.TextWordWrap, figure.title)
        painter.translate(_MARGIN, _MARGIN + heading)
        if figure.paint:
            figure.paint(painter)
            return
        try:
            for switch in switches:
                switch(True)
            widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        finally:
            for switch in switches:
                switch(False)


def _ask_plot(workspace: Workspace, current: Callable[[], Figure | None], kind: str) -> None:
    if (figure := current()) is None:
        return
    drawing = _rendered(figure, kind)  # now, as a run moves on while the dialog is open
    if (path := _choose(workspace, figure.widget, f"{figure.name}.{kind}")) is None:
        return
    if path.suffix.lower() == f".{kind}":
        workspace.background.run(
            partial(_write, drawing, path), lambda _: workspace.tell(f"Saved {path.name}.")
        )
    else:
        workspace.warn(f"{path.name} was not saved: its name must end in .{kind}.")


def _ask_table(workspace: Workspace, parent: QWidget) -> None:
    path = _choose(workspace, parent.parentWidget() or parent, "patches.csv")
    if path and workspace.project:
        workspace.tell(f"Saving {path.name}…")
        workspace.background.run(
            partial(export_patch_figures, workspace.project.contents, path, overwrite=True),
            lambda count: workspace.tell(f"Saved {path.name}: {count:,} rows of patch figures."),
        )


def _choose(workspace: Workspace, parent: QWidget, ending: str) -> Path | None:
    if workspace.project is None:
        return None
    video = workspace.project.footage.path
    suggestion = video.with_name(f"{video.stem}-{ending}")
    kinds = f"{suggestion.suffix[1:].upper()} (*{suggestion.suffix})"
    return dialogs.choose_target(parent.window(), "Save", suggestion, kinds)
