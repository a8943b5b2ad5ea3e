"""Asks which format and which frames to export."""

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from boxtrail.formats import FORMATS, ExportOptions, Format
from boxtrail.gui.workspace import Workspace


class ExportDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export annotations")
        self.format = QComboBox()
        for name, kind in FORMATS.items():
            self.format.addItem(kind.title, name)
        self.format.setCurrentIndex(
            max(self.format.findData(workspace.preferences.export_format), 0)
        )
        end = workspace.length - 1
        first, last = workspace.span or (0, end)
        self.first = QSpinBox(maximum=end, value=first)
        self.last = QSpinBox(maximum=end, value=last)
        self.every = QSpinBox(minimum=1, maximum=end + 1)
        self.first.valueChanged.connect(self.last.setMinimum)
        self.reviewed = QCheckBox("Only frames that are fully reviewed")
        self.images = QCheckBox("With the matching images")
        self.images.setEnabled(workspace.video is not None)
        self.format.currentIndexChanged.connect(self._suggest_images)
        self._suggest_images()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setContentsMargins(16, 16, 16, 16)
        form.addRow("Format", self.format)
        form.addRow("First frame", self.first)
        form.addRow("Last frame", self.last)
        form.addRow("Every Nth frame", self.every)
        for widget in (self.reviewed, self.images):
            form.addRow("", widget)
        form.addRow(buttons)

    @property
    def choice(self) -> tuple[Format, ExportOptions]:
        options = ExportOptions(
            images=self.images.isChecked(),
            every=self.every.value(),
            first=self.first.value(),
            last=self.last.value(),
            reviewed_only=self.reviewed.isChecked(),
            overwrite=True,  # the file dialog asks
        )
        return FORMATS[self.format.currentData()], options

    def _suggest_images(self) -> None:
        self.images.setChecked(self.images.isEnabled() and self.format.currentData() == "yolo")


def ask_export(workspace: Workspace, parent: QWidget) -> tuple[Format, ExportOptions] | None:
    dialog = ExportDialog(workspace, parent)
    choice = dialog.choice if dialog.exec() else None
    dialog.deleteLater()
    if choice:
        workspace.prefer(export_format=choice[0].name)
    return choice
