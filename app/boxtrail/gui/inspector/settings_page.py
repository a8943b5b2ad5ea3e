"""The settings that the next run of a tracker uses."""

from dataclasses import asdict

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from boxtrail.errors import InputError
from boxtrail.gui.inspector.look import PAGE_MARGINS, Caption, scroll_area
from boxtrail.gui.inspector.settings_form import SettingsForm
from boxtrail.gui.workspace import Workspace
from boxtrail.trackers import TITLES, Settings, settings_class


class SettingsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._tracker = ""
        self._shown: Settings | None = None
        self._caption = Caption()
        self._scroll = scroll_area()
        self.defaults, self.paper = QPushButton("Defaults"), QPushButton("Paper's values")
        self.paper.setToolTip("Also switches off all that boxtrail adds to the method")
        self.defaults.clicked.connect(self._use_defaults)
        self.paper.clicked.connect(self._use_paper)
        buttons = QHBoxLayout()
        for button in (self.defaults, self.paper):
            buttons.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*PAGE_MARGINS)
        layout.addWidget(self._caption)
        layout.addWidget(self._scroll)
        layout.addLayout(buttons)

    def show_tracker(self, tracker: str) -> None:
        if tracker != self._tracker:
            self._tracker = tracker
            self.form = SettingsForm(settings_class(tracker))
            self.form.changed.connect(self._change)
            self._scroll.setWidget(self.form)
            self._caption.say(f"{TITLES[tracker]}'s settings apply from the next run.")
        settings = self._workspace.preferences.settings(tracker)
        if settings != self._shown:  # or a run's refreshes would undo what is being typed
            self._shown = settings
            self.form.show_settings(settings)

    def _change(self, name: str, value: object) -> None:
        self._use("default", self._values | {name: value})

    def _use_defaults(self) -> None:
        self._use("default", {})

    def _use_paper(self) -> None:
        """What the paper does not speak of, such as the weights' file, stays as it is."""
        about = settings_class(self._tracker).about()
        self._use(
            "paper", {n: value for n, value in self._values.items() if about[n].paper is None}
        )

    @property
    def _values(self) -> dict[str, object]:
        return asdict(self._workspace.preferences.settings(self._tracker))

    def _use(self, preset: str, values: dict[str, object]) -> None:
        try:
            settings = settings_class(self._tracker).build(preset, **values)
        except InputError as error:
            self._workspace.complain(error)
        else:
            self._workspace.preferences.set_settings(self._tracker, settings)
        self._shown = None
        self.show_tracker(self._tracker)
