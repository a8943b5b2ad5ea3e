"""Moving through the video: by steps, by keyframes, or by playing."""

import time

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from boxtrail.gui.workspace import Workspace


class Playback(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._zero = 0.0
        """The clock's reading at the video's time 0."""
        self._ticking = False
        workspace.opened.connect(self.pause)
        workspace.moved.connect(self._yield_to_user)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        workspace = self._workspace
        if self.playing:
            self.pause()
        elif workspace.project:
            workspace.go_to(workspace.wanted_frame % max(workspace.length - 1, 1))
            self._zero = time.monotonic() - workspace.project.footage.times[workspace.wanted_frame]
            self._timer.start()
            self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def step(self, frames: int) -> None:
        self._workspace.go_to(self._workspace.wanted_frame + frames)

    def go_to_keyframe(self, direction: int) -> None:
        if track := self._workspace.track:
            ahead = (track.keyframes - self._workspace.wanted_frame) * direction
            if (ahead > 0).any():
                self.step(int(ahead[ahead > 0].min()) * direction)

    def bound_span(self, end: int) -> None:
        """Put the selected range's start (0) or end (1) on this frame."""
        workspace = self._workspace
        span = list(workspace.span or (0, workspace.length - 1))
        span[end] = workspace.frame
        workspace.select_span((min(span), max(span)))

    def _yield_to_user(self) -> None:
        if self.playing and not self._ticking:
            self.pause()

    def _tick(self) -> None:
        workspace = self._workspace
        if not workspace.project or workspace.wanted_frame == workspace.length - 1:
            self.pause()
            return
        # The clock decides, so a slow machine skips pictures rather than slowing down.
        now = time.monotonic() - self._zero
        due = int(np.searchsorted(workspace.project.footage.times, now, "right")) - 1
        if due > workspace.wanted_frame and not workspace.loading:
            self._ticking = True
            workspace.go_to(due)
            self._ticking = False
