"""The settings that the next run of a tracker uses."""

from collections.abc import Mapping
from dataclasses import asdict

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from boxtrail.errors import InputError
from boxtrail.gui.inspector.look import PAGE_MARGINS, Caption, scroll_area
from boxtrail.gui.inspector.settings_form import SettingsForm
from boxtrail.gui.theme import unfocused
from boxtrail.gui.workspace import Workspace
from boxtrail.project.changes import Run
from boxtrail.trackers import TITLES, Settings, settings_class


class SettingsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._tracker = ""
        self._used: Mapping[str, object] = {}
        self._shown: object = None
        self._caption = Caption()
        self._scroll = scroll_area()
        self.defaults = unfocused(QPushButton("Defaults"))
        self.paper = unfocused(
            QPushButton("Paper's values"), "Also switches off all that boxtrail adds to the method"
        )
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

    def show_tracker(self, tracker: str, run: Run | None) -> None:
        """`run` tracked the frame on screen."""
        if tracker != self._tracker:
            self._tracker = tracker
            self.form = SettingsForm(settings_class(tracker)())
            self.form.changed.connect(self._change)
            self._scroll.setWidget(self.form)
            self._caption.say(f"{TITLES[tracker]}'s settings apply from the next run.")
        self._used = run.settings if run and run.tracker == tracker else {}
        if (self._settings, self._used) != self._shown:
            self._fill()

    @property
    def _settings(self) -> Settings:
        return self._workspace.preferences.settings(self._tracker)

    def _fill(self) -> None:
        settings = self._settings
        self._shown = settings, self._used
        self.form.show_settings(settings, self._used)
        self.defaults.setEnabled(settings != type(settings)())
        self.paper.setEnabled(
            any(
                about.paper not in (None, getattr(settings, name))
                for name, about in settings.about().items()
            )
        )

    def _change(self, name: str, value: object) -> None:
        self._use("default", asdict(self._settings) | {name: value})

    def _use_defaults(self) -> None:
        self._use("default", {})

    def _use_paper(self) -> None:
        """What the paper does not speak of, such as the weights' file, stays as it is."""
        about, values = self._settings.about(), asdict(self._settings)
        self._use("paper", {name: values[name] for name in values if about[name].paper is None})

    def _use(self, preset: str, values: dict[str, object]) -> None:
        try:
            settings = self._settings.build(preset, **values)
        except InputError as error:
            self._workspace.complain(error)
        else:
            self._workspace.preferences.set_settings(self._tracker, settings)
        self._fill()
