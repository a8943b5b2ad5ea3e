"""The selected object's label, colour and attributes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QColorDialog,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QToolButton,
    QWidget,
)

from boxtrail.gui.editing import Editing
from boxtrail.gui.theme import plain_label, swatch, unfocused
from boxtrail.gui.workspace import Workspace
from boxtrail.project import edits
from boxtrail.project.rows import Source, has_box, is_absent
from boxtrail.project.track import Attribute, Track, Vocabulary


class _Choice(QComboBox):
    """Reports only what the user picks or finishes typing."""

    def __init__(
        self, workspace: Workspace, chosen: Callable[[Track, int, str], None], editable: bool
    ) -> None:
        super().__init__(editable=editable, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._workspace, self._chosen = workspace, chosen
        self._shown = ""
        self._about: tuple[int, int] | None = None
        self.activated.connect(self._report)
        if editor := self.lineEdit():
            self.setCompleter(None)  # type: ignore[arg-type]
            editor.editingFinished.connect(self._report)

    def show_value(self, value: str, id: int) -> None:
        editor = self.lineEdit()
        if editor and editor.isModified() and self._about and self._about[0] == id:
            return
        self._shown, self._about = value, (id, self._workspace.frame)
        self.setCurrentIndex(self.findText(value))
        self.setEditText(value)

    def _report(self) -> None:
        text = self.currentText()
        if editor := self.lineEdit():
            editor.setModified(False)
        if (
            text != self._shown
            and self._about
            and (track := self._workspace.tracks.get(self._about[0]))
        ):
            self._shown = text
            self._workspace.attempt(partial(self._chosen, track, self._about[1], text))


class DetailsPanel(QWidget):
    def __init__(self, workspace: Workspace, editing: Editing) -> None:
        super().__init__()
        self._workspace, self._editing = workspace, editing
        self._vocabulary = Vocabulary()
        self.label = _Choice(workspace, self._set_label, editable=True)
        self.attributes: dict[str, _Choice] = {}
        self._colour = unfocused(QToolButton(), "Colour")
        self._colour.clicked.connect(self._choose_colour)
        self._state = plain_label(muted=True)
        self._state.setMinimumWidth(1)
        row = QHBoxLayout()
        row.addWidget(self.label, 1)
        row.addWidget(self._colour)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(8, 8, 8, 8)
        self._form.addRow(self._state)
        self._form.addRow("Label", row)
        for signal in (workspace.edited, workspace.selection_changed, workspace.shown):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        project, track, frame = (
            self._workspace.project,
            self._workspace.track,
            self._workspace.frame,
        )
        self.setVisible(track is not None and self.parentWidget() is not None)
        if not (project and track):
            return
        if project.vocabulary != self._vocabulary:
            self._rebuild(project.vocabulary)
        self._state.setText(_state_of(track, frame))
        self.label.show_value(track.label, track.id)
        if self._colour.property("colour") != track.shown_colour:
            self._colour.setIcon(swatch(track.shown_colour))
            self._colour.setProperty("colour", track.shown_colour)
        values = track.attributes_at(frame)
        for name, field in self.attributes.items():
            field.show_value(values.get(name, ""), track.id)

    def _rebuild(self, vocabulary: Vocabulary) -> None:
        self.label.clear()
        self.label.addItems(vocabulary.labels)
        earlier, self._vocabulary = self._vocabulary, vocabulary
        if vocabulary.attributes == earlier.attributes:
            return
        for field in self.attributes.values():
            self._form.removeRow(field)
        self.attributes = {}
        for attribute in vocabulary.attributes:
            field = _Choice(
                self._workspace, partial(self._set_attribute, attribute), not attribute.choices
            )
            field.addItems(["", *attribute.choices])
            if attribute.per_frame:
                field.setToolTip(
                    "Applies to the selected range, or from this frame until it next changes."
                )
            name = self.fontMetrics().elidedText(attribute.name, Qt.TextElideMode.ElideRight, 80)
            self._form.addRow(plain_label(name), field)
            self.attributes[attribute.name] = field

    def _set_label(self, track: Track, frame: int, text: str) -> None:
        project = self._editing.project
        project.apply("Label", edits.set_label(project, track, text))

    def _set_attribute(self, attribute: Attribute, track: Track, frame: int, value: str) -> None:
        own = [span for span in track.attribute_spans if span.name == attribute.name]
        changes = (edge for span in own for edge in (span.first, span.last + 1) if edge > frame)
        frames = self._workspace.span or (frame, min(changes, default=self._workspace.length) - 1)
        edited = edits.set_attribute(
            track, attribute.name, value, frames if attribute.per_frame else None
        )
        self._editing.project.apply("Attribute", edited)

    def _choose_colour(self) -> None:
        colour = QColorDialog.getColor(QColor(self._editing.track.shown_colour), self)
        if colour.isValid():
            self._editing.change("Colour", self._editing.track, colour=colour.name())


def _state_of(track: Track, frame: int) -> str:
    rows = track.row_at(frame)
    if is_absent(track.row_near(frame)).any() and frame >= track.extent.start:
        return "Outside"
    if not has_box(rows).any():
        return "Lost by the tracker" if len(rows) else "No box on this frame"
    row = rows[0]
    words = ["Keyframe" if row["source"] == Source.MANUAL else Source(row["source"]).word.title()]
    words += [f"confidence {row['confidence']:.2f}"] * bool(
        row["confidence"] >= 0 and not row["accepted"]
    )
    return ", ".join(words + ["accepted"] * bool(row["accepted"]))
