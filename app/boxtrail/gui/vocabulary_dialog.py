"""The project's labels and attributes. Each change is an ordinary, undoable edit."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QGroupBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from boxtrail.errors import BoxtrailError
from boxtrail.gui import dialogs
from boxtrail.gui.theme import plain_label
from boxtrail.project import edits
from boxtrail.project.document import Project
from boxtrail.project.track import Attribute


class VocabularyDialog(QDialog):
    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        self._project = project
        self.setWindowTitle("Labels and attributes")
        self.buttons: dict[str, QPushButton] = {}
        self.labels, self.attributes = QListWidget(), QListWidget()
        self.label_name = QLineEdit(placeholderText="Name")
        self.attribute_name = QLineEdit(placeholderText="Name")
        self.choices = QLineEdit(placeholderText="Choices, with commas; empty for free text")
        self.per_frame = QCheckBox("Can change from frame to frame")
        self._problem = plain_label()
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        close.buttons()[0].setAutoDefault(False)  # type: ignore[attr-defined]
        labels = self._group(
            "Labels",
            [self.labels, self.label_name],
            {"Add": self._add_label, "Rename": self._rename_label, "Delete": self._delete_label},
        )
        attributes = self._group(
            "Attributes",
            [self.attributes, self.attribute_name, self.choices, self.per_frame],
            {"Add": self._add_attribute, "Delete": self._delete_attribute},
        )
        self.label_name.returnPressed.connect(self.buttons["Labels/Add"].click)
        for field in (self.attribute_name, self.choices):
            field.returnPressed.connect(self.buttons["Attributes/Add"].click)
        grid = QGridLayout(self)
        grid.addWidget(labels, 0, 0)
        grid.addWidget(attributes, 0, 1)
        grid.addWidget(self._problem, 1, 0, 1, 2)
        grid.addWidget(close, 2, 0, 1, 2)
        self.resize(660, 400)
        self._list()

    def _group(
        self, title: str, fields: list[QWidget], calls: dict[str, Callable[[], None]]
    ) -> QGroupBox:
        group = QGroupBox(title)
        layout, row = QVBoxLayout(group), QHBoxLayout()
        for field in fields:
            layout.addWidget(field)
        layout.addLayout(row)
        for text, call in calls.items():
            self.buttons[f"{title}/{text}"] = button = QPushButton(text, autoDefault=False)
            button.clicked.connect(lambda checked=False, call=call: self._attempt(call))
            row.addWidget(button)
        return group

    def _attempt(self, call: Callable[[], None]) -> None:
        try:
            call()
        except BoxtrailError as error:
            self._problem.setText(str(error))
            return
        for text in (self._problem, self.label_name, self.attribute_name, self.choices):
            text.clear()
        self._list()

    def _list(self) -> None:
        vocabulary = self._project.vocabulary
        self.labels.clear()
        self.labels.addItems([f"{label}  ({self._uses()[label]})" for label in vocabulary.labels])
        self.attributes.clear()
        for name, choices, per_frame in vocabulary.attributes:
            self.attributes.addItem(
                f"{name}{' (by frame)' * per_frame}: {', '.join(choices) or 'any text'}"
            )

    def _uses(self) -> Counter[str]:
        return Counter(track.label for track in self._project.tracks.values())

    def _label(self) -> str:
        if self.labels.currentRow() < 0:
            raise BoxtrailError("Select a label first.")
        return self._project.vocabulary.labels[self.labels.currentRow()]

    def _add_label(self) -> None:
        self._project.apply("Add label", edits.add_label(self._project, self.label_name.text()))

    def _rename_label(self) -> None:
        self._project.apply(
            "Rename label", edits.rename_label(self._project, self._label(), self.label_name.text())
        )

    def _delete_label(self) -> None:
        label = self._label()
        question = (
            f"“{label}” is the label of {self._uses()[label]} of your objects. To keep them, "
            "cancel and rename it to another label."
        )
        if not self._uses()[label] or dialogs.ask(self, question, ["Delete the objects too"]):
            self._project.apply("Delete label", edits.delete_label(self._project, label))

    def _add_attribute(self) -> None:
        choices = dict.fromkeys(filter(None, map(str.strip, self.choices.text().split(","))))
        attribute = Attribute(
            self.attribute_name.text(), tuple(choices), self.per_frame.isChecked()
        )
        self._project.apply("Add attribute", edits.add_attribute(self._project, attribute))

    def _delete_attribute(self) -> None:
        if self.attributes.currentRow() < 0:
            raise BoxtrailError("Select an attribute first.")
        name = self._project.vocabulary.attributes[self.attributes.currentRow()].name
        self._project.apply("Delete attribute", edits.delete_attribute(self._project, name))
