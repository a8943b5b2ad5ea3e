"""The user's choices that outlive a project."""

import json
import logging
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from boxtrail.errors import InputError
from boxtrail.results import Overlay
from boxtrail.storage import FOLDERS, staged
from boxtrail.trackers import Settings, settings_class

MOST_RECENT = 10


@dataclass
class Preferences:
    recent: list[str] = field(default_factory=list)
    keys: dict[str, list[str]] = field(default_factory=dict)
    """Only the actions whose keys were changed."""
    overlays: list[str] = field(default_factory=lambda: list(Overlay))
    theme: str = "system"
    tracker: str = "mrcnn"
    tracker_settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By tracker, only the settings that differ from the defaults."""
    repair: bool = True
    real_time: bool = False
    follow_object: bool = False
    presentation: bool = False
    panels: list[str] = field(default_factory=lambda: ["objects"])
    export_format: str = "csv"
    geometry: str = ""

    @classmethod
    def load(cls) -> Preferences:
        preferences = cls()
        try:
            saved = dict(json.loads(_path().read_bytes()))
        except OSError, ValueError, TypeError:
            return preferences
        for name in (item.name for item in fields(cls)):
            if type(saved.get(name)) is type(getattr(preferences, name)):
                setattr(preferences, name, saved[name])
        return preferences

    def save(self) -> None:
        try:
            with staged(_path(), overwrite=True) as draft:
                draft.write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")
        except OSError as error:
            logging.getLogger("boxtrail").warning("Preferences were not saved: %s", error)

    def remember(self, path: Path) -> None:
        name = str(path.resolve())
        self.recent = [name, *(other for other in self.recent if other != name)][:MOST_RECENT]
        self.save()

    def settings(self, tracker: str) -> Settings:
        """What the next run of this tracker uses."""
        kind = settings_class(tracker)
        try:
            return kind.build(**self.tracker_settings.get(tracker, {}))
        except InputError:  # saved by a version with other settings
            return kind()

    def set_settings(self, tracker: str, settings: Settings) -> None:
        defaults = asdict(type(settings)())
        changed = {
            name: value for name, value in asdict(settings).items() if value != defaults[name]
        }
        self.tracker_settings[tracker] = changed
        self.save()


def _path() -> Path:
    return FOLDERS.user_config_path / "preferences.json"
