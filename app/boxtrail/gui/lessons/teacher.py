"""Opens the demo scene, the lessons and the walk-through, in place of the annotation page."""

import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.gui.background import Latest
from boxtrail.results import Progress

if TYPE_CHECKING:
    from boxtrail.gui.lessons.room import Room
    from boxtrail.gui.window import MainWindow
    from boxtrail.teaching.films import Film
    from boxtrail.teaching.lesson import Lesson, Take
    from boxtrail.teaching.material import Material


_ROOM_COMMANDS = (
    *("open", "open_folder", "quit", "presentation", "keys", "log", "about"),
    *("theme_system", "theme_light", "theme_dark", "demo", "lessons", "open_lesson"),
)
"""The window's other commands would act on a project that is out of sight."""


class Teacher(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._work = Latest(self._workspace.background, self._fail)
        self._cancelled = threading.Event()
        self._demo: Path | None = None
        self.room: Room | None = None
        """What the window shows, if not the annotations."""
        self.activity = ""
        self._workspace.opened.connect(self._follow_opening)

    @property
    def hint(self) -> str:
        return self.activity or (self.room.hint if self.room else "")

    def allows(self, command: str) -> bool:
        return self.room is None or command in _ROOM_COMMANDS

    def open_demo(self) -> None:
        def make(progress: Progress) -> Film:
            from boxtrail.teaching.films import film_of
            from boxtrail.teaching.lesson import demo_scene

            return film_of(demo_scene(), progress)

        def show(film: Film) -> None:
            self._demo = film.video
            self._window.files.open(film.video)

        self._prepare("Making the demo scene…", make, show)

    def show_lessons(self) -> None:
        def load(progress: Progress) -> list[Lesson]:
            from boxtrail.teaching.lesson import built_in_lessons, read_lesson

            return [read_lesson(file) for file in built_in_lessons().values()]

        def show(lessons: list[Lesson]) -> None:
            from boxtrail.gui.lessons.shelf import Shelf

            self._enter(Shelf(self._window, lessons))

        self._prepare("Finding the lessons…", load, show)

    def choose_lesson(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a lesson", "", "Lessons (*.toml)")
        if name:
            self.open_file(Path(name))

    def open_file(self, path: Path) -> None:
        from boxtrail.teaching.lesson import read_lesson

        self.open_lesson(read_lesson(path))

    def open_lesson(self, lesson: Lesson) -> None:
        def make(progress: Progress) -> Material:
            from boxtrail.teaching.films import film_of
            from boxtrail.teaching.material import SceneMaterial

            film = film_of(lesson.scene, progress)
            import_module("boxtrail.gui.lessons.classroom")
            return SceneMaterial(film)

        def show(material: Material) -> None:
            from boxtrail.gui.lessons.classroom import Classroom

            takes = [self._with_own_weights(take) for take in lesson.takes]
            self._enter(Classroom(self._window, lesson.title, material, takes, lesson.pages))

        self._prepare(f"Making the scene for “{lesson.title}”…", make, show)

    def walk_through(self) -> None:
        """The selected object, on the frame on screen."""
        workspace = self._workspace
        track, video, frame = workspace.track, workspace.video, workspace.frame
        if not (track and video and len(track.visible)):
            raise BoxtrailError("Draw a box first: the walk-through shows a tracker following it.")
        workspace.go_to(frame)  # playback stops, and the screen stops following a run
        take = self._take_on_screen()

        def make(progress: Progress) -> Material:
            from boxtrail.teaching.material import OwnMaterial

            import_module("boxtrail.gui.lessons.classroom")
            return OwnMaterial(video.fork(), track, frame, workspace.evidence, take)

        def show(material: Material) -> None:
            from boxtrail.gui.lessons.classroom import Classroom

            title = f"{track.name} in {video.path.name}"
            self._enter(Classroom(self._window, title, material, [take], (), frame))

        self._prepare("Preparing the walk-through…", make, show)

    def leave(self) -> None:
        self._cancelled.set()
        self._work.cancel()
        self.activity = ""
        self._enter(None)

    def _with_own_weights(self, take: Take) -> Take:
        """Whoever has named a file of weights may be unable to download them."""
        ours, theirs = vars(take.settings), vars(self._workspace.preferences.settings(take.tracker))
        if ours.get("weights") == "" and ours.get("network") == theirs.get("network"):
            return take.with_setting("weights", theirs["weights"])
        return take

    def _take_on_screen(self) -> Take:
        """The run that tracked this frame, or else the one that Track would start."""
        from boxtrail.teaching.lesson import Take
        from boxtrail.trackers import TITLES, settings_class

        workspace, track = self._workspace, self._window.editing.track
        if run := self._window.editing.project.runs.get(abs(track.run_at(workspace.frame))):
            settings = settings_class(run.tracker).build(**run.settings)
            return Take(TITLES[run.tracker], run.tracker, settings)
        settings = workspace.preferences.settings(track.tracker)
        return Take(TITLES[track.tracker], track.tracker, settings)

    def _prepare[Result](
        self, activity: str, work: Callable[[Progress], Result], done: Callable[[Result], None]
    ) -> None:
        self._cancelled.set()
        self._work.cancel()
        self._cancelled = cancelled = threading.Event()

        def report(share: float) -> None:
            if not cancelled.is_set():
                self._say(f"{activity} {share:.0%}")

        def progress(count: int, total: int) -> None:
            if cancelled.is_set():
                raise Cancelled("The scene is no longer wanted.")
            self._workspace.background.post(partial(report, count / total))

        def finish(result: Result) -> None:
            self._say("")
            done(result)

        self._say(activity)
        self._work.run(partial(work, progress), finish)

    def _enter(self, room: Room | None) -> None:
        earlier, self.room = self.room, room
        if earlier:
            earlier.vacate()
        if room:
            self._window.playback.pause()
            self._workspace.noticed.emit(None)
        self.changed.emit()

    def _say(self, activity: str) -> None:
        self.activity = activity
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._say("")
        self._workspace.complain(error)

    def _follow_opening(self) -> None:
        workspace = self._workspace
        self.leave()
        if workspace.project and workspace.project.footage.path == self._demo:
            self._demo = None
            advice = "Drag a box round the robot, then press Track."
            if workspace.tracks:
                advice = "This is the demo scene, with your earlier work on it."
            workspace.tell(advice, {"Lessons": self.show_lessons})
