"""Every setting of a take on screen."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from boxtrail.gui.inspector.look import scroll_area
from boxtrail.gui.inspector.settings_form import SettingsForm
from boxtrail.gui.lessons.room import Prose
from boxtrail.gui.theme import unfocused
from boxtrail.teaching.lesson import Take


class Tuning(QWidget):
    setting_changed = Signal(str, object)

    def __init__(self, originals: Mapping[str, Take]) -> None:
        super().__init__()
        self._takes: Sequence[Take] = ()
        self._originals, self._formed = originals, ""
        self.chooser = unfocused(QComboBox(), "Whose settings these are")
        self.chooser.activated.connect(self._show_form)
        self.reset = unfocused(QPushButton("Undo my changes"), "Settings and corrections")
        self._scroll = scroll_area()
        row = QHBoxLayout()
        row.addWidget(self.chooser, 1)
        row.addWidget(self.reset)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row)
        layout.addWidget(Prose("A change replays at once, and holds here only.", muted=True))
        layout.addWidget(self._scroll, 1)

    @property
    def take(self) -> Take:
        return self._takes[self.chooser.currentIndex()]

    def show_takes(self, takes: Sequence[Take]) -> None:
        names = [take.name for take in takes]
        if names != [take.name for take in self._takes]:
            self.chooser.clear()
            self.chooser.addItems(names)
        self._takes = takes
        self._show_form()

    def _show_form(self) -> None:
        take, original = self.take, self._originals[self.take.name]
        if take.name != self._formed:
            self._formed, self.form = take.name, SettingsForm(original.settings, eager=False)
            self.form.changed.connect(self.setting_changed)
            self._scroll.setWidget(self.form)
        self.form.show_settings(take.settings, {})
        self.reset.setEnabled(take != original)
