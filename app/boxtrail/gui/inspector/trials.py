"""Runs the inspector's sandboxes in the background: the re-run, and the occluder."""

import threading
from collections.abc import Callable
from dataclasses import asdict

from PySide6.QtCore import QObject, Signal

from boxtrail.assist.sandbox import CACHE_BYTES, Occlusion, Sandbox
from boxtrail.footage import Picture
from boxtrail.gui.background import Latest
from boxtrail.gui.inspector.occluder import Occluder
from boxtrail.gui.workspace import Workspace
from boxtrail.project.changes import Run
from boxtrail.project.document import Cause, Event
from boxtrail.results import Step


class Trials(QObject):
    """One at a time, for the selected object. Its results reach neither project nor cache."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._work = Latest(workspace.background, self._fail)
        self._cancelled = threading.Event()
        self._selected: int | None = None
        self._frame = 0
        self.run: Run | None = None
        """What the trial's tracker was made from."""
        self.preparing = False
        self.rerun_steps: dict[int, Step] = {}
        self.occluder: Occluder | None = None
        self.occlusion: Occlusion | None = None
        self.covered: tuple[Picture, Step] | None = None
        workspace.opened.connect(self.end)
        workspace.edited.connect(self._follow_edit)
        for signal in (workspace.selection_changed, workspace.shown):
            signal.connect(self._follow_view)

    def rerun(self, run: Run) -> None:
        """Track the frames up to this one again, with the settings that `run` had."""
        self._begin(run, lambda sandbox, frame: sandbox.run_to(frame)[1], self._keep_steps)

    def occlude(self) -> None:
        """With the next run's settings, so that a change to them can be tried."""
        workspace = self._workspace
        if track := workspace.track:
            run = Run(0, track.tracker, asdict(workspace.preferences.settings(track.tracker)))
            if self._begin(run, Occlusion, self._keep_occlusion):
                self.occluder = Occluder(self._cover, self._dismissed)
                workspace.use_tool(self.occluder)

    def end(self) -> None:
        occluder, self.occluder = self.occluder, None
        self._cancelled.set()
        self._work.cancel()
        self.run = self.covered = self.occlusion = None
        self.preparing, self.rerun_steps = False, {}
        if occluder and self._workspace.tool is occluder:
            self._workspace.use_tool(None)
        self.changed.emit()

    def _begin[Result](
        self, run: Run, work: Callable[[Sandbox, int], Result], done: Callable[[Result], None]
    ) -> bool:
        self.end()
        workspace = self._workspace
        if workspace.video is None or workspace.track is None:
            return False
        frame, video = workspace.frame, workspace.video.fork(cache_bytes=CACHE_BYTES)
        workspace.hold()
        workspace.go_to(frame)  # playback stops, and the screen stops following a run
        sandbox = Sandbox(video, workspace.track, run)
        self.run, self.preparing, self._cancelled = run, True, sandbox.cancelled
        self._frame, self._selected = frame, workspace.selected

        def prepare() -> Result:
            with video:
                return work(sandbox, frame)

        self._work.run(prepare, done)
        return True

    def _keep_steps(self, steps: dict[int, Step]) -> None:
        self.preparing, self.rerun_steps = False, steps
        self.changed.emit()

    def _keep_occlusion(self, occlusion: Occlusion) -> None:
        self.preparing, self.occlusion = False, occlusion
        self._cover()

    def _cover(self) -> None:
        if (occlusion := self.occlusion) and self.occluder:
            card = self.occluder.card
            self._work.run(lambda: occlusion.cover(card), self._keep_covered)

    def _keep_covered(self, covered: tuple[Picture, Step]) -> None:
        self.covered = covered
        if self.occluder:
            self.occluder.step = covered[1]
            self._workspace.view_changed.emit()
        self.changed.emit()

    def _dismissed(self) -> None:
        if self.occluder:
            self.end()

    def _fail(self, error: Exception) -> None:
        self.end()
        self._workspace.complain(error)

    def _follow_edit(self, event: Event) -> None:
        if self.run and event.cause is not Cause.RUN:
            self.end()

    def _follow_view(self) -> None:
        workspace = self._workspace
        left_frame = self.occluder and workspace.frame != self._frame
        if self.run and (left_frame or workspace.selected != self._selected):
            self.end()
