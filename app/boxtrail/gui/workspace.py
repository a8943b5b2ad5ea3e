"""What is open and what is being looked at. Every view shows this; none keeps its own copy."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from boxtrail.assist.doubts import Doubt
from boxtrail.assist.evidence import EvidenceCache
from boxtrail.errors import BoxtrailError, Cancelled, describe
from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.gui.background import Background, Latest
from boxtrail.gui.preferences import Preferences
from boxtrail.project.document import Event, Project
from boxtrail.project.file import ProjectFile
from boxtrail.project.track import Track
from boxtrail.results import Step

if TYPE_CHECKING:
    from boxtrail.gui.tools import Tool
    from boxtrail.media import Video

FEWEST_TIMELINE_FRAMES = 10

Choices = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Notice:
    """A message over the picture, with a button for each thing the user can do about it."""

    text: str
    is_problem: bool = False
    choices: Choices = field(default_factory=dict)


class _Sight(NamedTuple):
    frame: int
    run: int
    picture: Picture | None
    step: Step | None


class Workspace(QObject):
    opened = Signal()
    """Another project or video, or none."""
    edited = Signal(object)
    """The project changed; carries its `Event`."""
    shown = Signal()
    """`frame`, `picture` or `step` changed."""
    moved = Signal()
    """The user asked for another frame, which may not be on screen yet."""
    selection_changed = Signal()
    """`selected` or `span`."""
    view_changed = Signal()
    """A preference, `tool` or `pointed`."""
    doubts_changed = Signal()
    timeline_moved = Signal()
    pointer_moved = Signal(object)
    """The pointer's (x, y) in the picture, or None when it leaves."""
    saving_changed = Signal()
    noticed = Signal(object)
    """A `Notice`, or None to clear it."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.preferences = Preferences.load()
        self.background = Background(self, self.complain)
        self.evidence = EvidenceCache()
        self.file: ProjectFile | None = None
        self.video: Video | None = None
        self.tool: Tool | None = None
        """Takes the canvas's mouse in place of moving and resizing."""
        self.pointed: Box | None = None
        """A box to light up in the picture."""
        self._loader = Latest(self.background, self.complain)
        self.prepare: Callable[[Picture], None] = lambda picture: None
        """Called off the GUI thread with each picture before it is shown."""
        self._reset()

    def _reset(self) -> None:
        self.frame = 0
        """The frame on screen. Edits are about this one."""
        self.wanted_frame = 0
        self.picture: Picture | None = None
        self.step: Step | None = None
        """The selected object's evidence for this frame, if the cache still has it."""
        self._foreseen: int | None = None
        self._ahead: _Sight | None = None
        self.selected: int | None = None
        self.span: tuple[int, int] | None = None
        """The selected frames, both ends included."""
        self.doubts: Mapping[int, Sequence[Doubt]] = {}
        """By object."""
        self.timeline = (0.0, float(max(self.length, 1)))
        """The timeline's left and right edge; frame N covers N to N + 1."""

    @property
    def project(self) -> Project | None:
        return self.file.project if self.file else None

    @property
    def length(self) -> int:
        return self.project.footage.length if self.project else 0

    @property
    def tracks(self) -> Mapping[int, Track]:
        return self.project.tracks if self.project else {}

    @property
    def track(self) -> Track | None:
        """The selected object."""
        return None if self.selected is None else self.tracks.get(self.selected)

    @property
    def scale(self) -> float:
        """Of text and overlays."""
        return 1.5 if self.preferences.presentation else 1.0

    def open(self, file: ProjectFile | None, video: Video | None, picture: Picture | None) -> None:
        """Show these from their first frame. Closing the earlier ones is the caller's job."""
        self.use_tool(None)
        self._loader.cancel()
        if file and file is not self.file:
            file.project.listeners.append(self._follow_edit)
            file.on_save = lambda: self.background.post(self.saving_changed.emit)
        self.file, self.video = file, video
        self._reset()
        self.picture, self.selected = picture, next(iter(self.tracks), None)
        for signal in (self.opened, self.selection_changed, self.shown, self.timeline_moved):
            signal.emit()

    def go_to(self, frame: int) -> None:
        if self.project:
            self.wanted_frame = min(max(frame, 0), self.length - 1)
            self.moved.emit()
            self.reload()

    def reload(self) -> None:
        """Fetch the wanted frame's picture and evidence. The newest request wins."""
        frame = self.wanted_frame
        stride, ahead, self._ahead = frame - self.frame, self._ahead, None

        def done(sight: _Sight) -> None:
            self._show(frame, sight.picture, sight.step)
            self._foreseen = frame + stride if abs(stride) == 1 else None

        if ahead and (ahead.frame, ahead.run) == (frame, self._run_at(frame)):
            self._loader.cancel()
            done(ahead)
        else:
            self._loader.run(self._fetcher(frame), done)

    def note_painted(self) -> None:
        """Between two repeats of a key there is time to get the next frame ready."""
        if self._foreseen is not None:
            QTimer.singleShot(0, self, self._look_ahead)

    def _look_ahead(self) -> None:
        frame, self._foreseen = self._foreseen, None
        if frame is None or not self.video or self._loader.busy or not 0 <= frame < self.length:
            return
        fetch = self._fetcher(frame)

        def attempt() -> _Sight | None:
            with suppress(BoxtrailError):  # said only if the user goes there
                return fetch()
            return None

        def keep(sight: _Sight | None) -> None:
            self._ahead = sight
            if sight and sight.frame == self.wanted_frame:
                self.reload()

        self._loader.run(attempt, keep)

    def _fetcher(self, frame: int) -> Callable[[], _Sight]:
        """For another thread to call."""
        video, run = self.video, self._run_at(frame)
        held = self.picture if frame == self.frame else None

        def fetch() -> _Sight:
            picture = held
            if video is not None and picture is None:
                self.prepare(picture := video.shared(frame))
            return _Sight(frame, run, picture, self.evidence.get(run, frame) if run else None)

        return fetch

    def _run_at(self, frame: int) -> int:
        return self.track.run_at(frame) if self.track else 0

    def show(self, frame: int, picture: Picture | None, step: Step | None) -> None:
        """Put a frame that is already decoded on screen."""
        self._loader.cancel()
        self.wanted_frame = frame
        self._show(frame, picture, step)

    def hold(self) -> None:
        """Stay on the frame on screen, whatever was asked for."""
        self._loader.cancel()
        self.wanted_frame = self.frame

    @property
    def loading(self) -> bool:
        return self._loader.busy

    def select(self, id: int | None) -> None:
        if id != self.selected:
            self.selected, self.step = id, None
            self.selection_changed.emit()
            self.reload()

    def select_span(self, span: tuple[int, int] | None) -> None:
        self.span = span
        self.selection_changed.emit()

    def move_timeline(self, left: float, width: float) -> None:
        width = min(max(width, FEWEST_TIMELINE_FRAMES), max(self.length, 1))
        left = max(min(left, self.length - width), 0)
        self.timeline = left, left + width
        self.timeline_moved.emit()

    def use_tool(self, tool: Tool | None) -> None:
        earlier, self.tool = self.tool, tool
        if earlier:
            earlier.dismiss()
        self.view_changed.emit()

    def point_at(self, box: Box | None) -> None:
        if box != self.pointed:
            self.pointed = box
            self.view_changed.emit()

    def prefer(self, **choices: object) -> None:
        for name, value in choices.items():
            setattr(self.preferences, name, value)
        self.preferences.save()
        self.view_changed.emit()

    def tell(self, text: str, choices: Choices | None = None) -> None:
        self.noticed.emit(Notice(text, False, choices or {}))

    def warn(self, text: str, choices: Choices | None = None) -> None:
        self.noticed.emit(Notice(text, True, choices or {}))

    def complain(self, error: BaseException, choices: Choices | None = None) -> None:
        if not isinstance(error, Cancelled):
            self.warn(describe(error), choices)

    def attempt(self, call: Callable[[], object], *ignored: object) -> None:
        """Do what the user asked for, or say why not. A slot for any signal."""
        try:
            call()
        except Exception as error:
            self.complain(error)

    def close(self) -> None:
        self.background.close()
        self.evidence.close()

    def _show(self, frame: int, picture: Picture | None, step: Step | None) -> None:
        moved = frame != self.frame
        self.frame, self.picture, self.step = frame, picture, step
        left, right = self.timeline
        if moved and not left <= frame <= right - 1:
            self.move_timeline(frame - (right - left) / 2, right - left)
        self.shown.emit()

    def _follow_edit(self, event: Event) -> None:
        if self.selected not in self.tracks:
            self.select(next(reversed(list(self.tracks)), None))
        self.edited.emit(event)
        self.saving_changed.emit()
        for change in event.changes:
            if (
                change.id == self.selected
                and change.span
                and change.span[0] <= self.frame <= change.span[1]
            ):
                self.reload()
