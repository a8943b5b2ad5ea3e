"""Asks what to export or render, and says beforehand what that will give."""

from pathlib import PurePath
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from boxtrail.errors import InputError
from boxtrail.formats import FORMATS, ExportOptions, Format
from boxtrail.formats.details import details_of
from boxtrail.formats.selection import choose_frames
from boxtrail.formats.wording import counted
from boxtrail.gui.commands import COMMANDS
from boxtrail.gui.theme import plain_label
from boxtrail.gui.workspace import Workspace
from boxtrail.project.track import Annotations
from boxtrail.results import Overlay

WIDTH = 440
SUMMARY_LINES = 5


class Export(NamedTuple):
    format: Format
    suffix: str
    """Empty for a folder."""
    options: ExportOptions


class Rendering(NamedTuple):
    frames: range
    overlays: list[Overlay]
    suffix: str


def _number(least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setKeyboardTracking(False)  # or the digits of a half-typed number would move the others
    return box


class _FramesDialog(QDialog):
    """A form with a range of frames, which starts as the timeline's selection."""

    def __init__(self, workspace: Workspace, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(WIDTH)
        end = workspace.length - 1
        first, last = workspace.span or (0, end)
        self.first = _number(0, end, first)
        self.last = _number(first, end, last)
        self.first.valueChanged.connect(self.last.setMinimum)
        self._range = QHBoxLayout()
        self._range.setSpacing(8)
        for widget, stretch in ((self.first, 1), (QLabel("to"), 0), (self.last, 1)):
            self._range.addWidget(widget, stretch)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton(f"{verb}…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._form = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 16, 16, 16)
        column.addLayout(self._form)
        column.addSpacing(8)
        column.addWidget(buttons)
        self.go.setDefault(True)  # only once it is in the dialog

    def agreed(self) -> bool:
        """Show the dialog. Its fields can be read until the event loop next turns."""
        answer = self.exec()
        self.deleteLater()
        return bool(answer)


class ExportDialog(_FramesDialog):
    def __init__(self, workspace: Workspace, annotations: Annotations, parent: QWidget) -> None:
        super().__init__(workspace, parent, "Export annotations", "Export")
        self._annotations, self._held = annotations, details_of(annotations.tracks)
        self.format, self.package = QComboBox(maxVisibleItems=len(FORMATS)), QComboBox()
        for name, kind in FORMATS.items():
            self.format.addItem(kind.title, name)
        self.format.setCurrentIndex(
            max(self.format.findData(workspace.preferences.export_format), 0)
        )
        self.every = _number(1, workspace.length, 1)
        self.reviewed = QCheckBox("Only frames that are fully reviewed")
        self.images = QCheckBox("With the matching images")
        self.images.setEnabled(workspace.video is not None)
        self.summary = plain_label(muted=True)
        self.summary.setWordWrap(True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary.setMinimumHeight(SUMMARY_LINES * self.fontMetrics().lineSpacing())
        self._form.addRow("Format", self.format)
        self._form.addRow("Frames", self._range)
        self._form.addRow("Every Nth", self.every)
        self._form.addRow("", self.reviewed)
        self._form.addRow("", self.images)
        self._form.addRow("Save as", self.package)
        self._form.addRow("", self.summary)
        for number in (self.first, self.last, self.every):
            number.valueChanged.connect(self._summarise)
        for signal in (self.reviewed.toggled, self.package.activated):
            signal.connect(self._summarise)
        self.images.toggled.connect(self._offer_packages)
        self.format.currentIndexChanged.connect(self._follow_format)
        self._follow_format()
        self.format.setFocus()

    @property
    def choice(self) -> Export:
        suffix = self.package.currentData()
        options = ExportOptions(
            images=self.images.isChecked(),
            every=self.every.value(),
            first=self.first.value(),
            last=self.last.value(),
            reviewed_only=self.reviewed.isChecked(),
            overwrite=True,  # the file dialog asks
            as_folder=not suffix,
        )
        return Export(self._format, suffix, options)

    @property
    def _format(self) -> Format:
        return FORMATS[self.format.currentData()]

    def _follow_format(self) -> None:
        # A format with no file of its own is a dataset, of little use without its images.
        self.images.setChecked(self.images.isEnabled() and not self._format.lone_file)
        self._offer_packages()

    def _offer_packages(self) -> None:
        kind = self._format
        self.package.clear()
        self.package.addItem("A folder", "")
        self.package.addItem("A zip", ".zip")
        several = kind.file_per_object and len(self._annotations.tracks) > 1
        if kind.lone_file and not several and not self.images.isChecked():
            self.package.insertItem(0, "One file", PurePath(kind.lone_file).suffix)
            self.package.setCurrentIndex(self.package.findData(kind.suffix))
        self._summarise()

    def _summarise(self) -> None:
        kind, suffix, options = self.choice
        try:
            asked, chosen = choose_frames(self._annotations, options)
        except InputError as error:
            self.summary.setText(str(error))
            self.go.setEnabled(False)
            return
        count = int(chosen.sum())
        state = "fully reviewed" if options.reviewed_only else "annotated"
        rest = f"; {len(asked) - count:,} more are not {state}" * (count < len(asked))
        losses = kind.losses(self._held, lone_file=suffix not in ("", ".zip"))
        self.summary.setText("\n".join([f"{counted(count, 'frame')}{rest}.", *losses]))
        self.go.setEnabled(True)


class RenderDialog(_FramesDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace, parent, "Render video", "Render")
        self.format = QComboBox()
        self.format.addItem("MP4 video", ".mp4")
        self.format.addItem("Animated GIF", ".gif")
        self._form.addRow("Format", self.format)
        self._form.addRow("Frames", self._range)
        self.overlays = {overlay: QCheckBox(COMMANDS[overlay].title) for overlay in Overlay}
        for at, (overlay, box) in enumerate(self.overlays.items()):
            box.setChecked(overlay in workspace.preferences.overlays)
            self._form.addRow("" if at else "Overlays", box)
        self.format.setFocus()

    @property
    def choice(self) -> Rendering:
        overlays = [overlay for overlay, box in self.overlays.items() if box.isChecked()]
        frames = range(self.first.value(), self.last.value() + 1)
        return Rendering(frames, overlays, self.format.currentData())
