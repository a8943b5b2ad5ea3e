"""The classroom's state: its replays, which fill in the background, and the frame on screen."""

import time
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from boxtrail.footage import Picture
from boxtrail.gui.background import Latest
from boxtrail.gui.workspace import Workspace
from boxtrail.teaching.lesson import Take
from boxtrail.teaching.material import Material
from boxtrail.teaching.replay import Replay
from boxtrail.trackers.warm_up import load_torch

LINGER_SECONDS = 1.0
"""Playback rests this long on a frame where a tracker is given a box."""
_POLL_MS = 100
_COLOURS = ("#e0309f", "#1f8fff", "#e69f00", "#00a884", "#9b7bff", "#d55e00")


class Player(QObject):
    changed = Signal()

    def __init__(
        self, workspace: Workspace, material: Material, takes: Sequence[Take], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._workspace, self.material = workspace, material
        self.originals = {take.name: take for take in takes}
        self.colours = dict(zip(self.originals, _COLOURS, strict=False))
        self._runners = {name: Latest(workspace.background, self._fail) for name in self.originals}
        self.replays: dict[str, Replay] = {}
        """Each starts when it is first shown."""
        self._names: Sequence[str] = ()
        self.frame = self._wanted = self._stop = material.frames.start
        self.picture: Picture | None = None
        self._arrived = 0.0
        self._loader = Latest(workspace.background, self._fail)
        self._clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._look_in)
        self.set_speed(1)

    @property
    def shown(self) -> list[Replay]:
        return [self.replays[name] for name in self._names]

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    @property
    def settled(self) -> bool:
        """Whether the screen has all that it will get, until the user does something."""
        return not (self.playing or self._loader.busy or self._poll.isActive())

    def show(self, names: Sequence[str]) -> None:
        self._names = names
        for name in names:
            if name not in self.replays:
                self._start(Replay(self.material, self.originals[name]))
        self.changed.emit()

    def change(self, take: Take) -> None:
        """Track again with this in place of its namesake, whose curves stay for comparison."""
        old = self.replays[take.name]
        old.cancelled.set()
        self._runners[take.name].cancel()
        earlier = old.curves if old.finished or old.earlier is None else old.earlier
        self._start(Replay(self.material, take, earlier))
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self._clock.setInterval(round(1000 / self.material.video.footage.rate / speed))

    def go_to(self, frame: int) -> None:
        self.pause()
        self._load(frame)

    def step(self, frames: int) -> None:
        self.go_to(self._wanted + frames)

    def play(self, first: int, last: int) -> None:
        self.go_to(first)
        self._stop = last
        if first < last:
            self._clock.start()
            self.changed.emit()

    def toggle(self) -> None:
        frames = self.material.frames
        if self.playing:
            self.pause()
        elif self._wanted < frames[-1]:
            self.play(self._wanted, self._stop if self._wanted < self._stop else frames[-1])
        else:
            self.play(frames[0], frames[-1])

    def pause(self) -> None:
        self._clock.stop()
        self.changed.emit()

    def close(self) -> None:
        for timer in (self._clock, self._poll):
            timer.stop()
        for work in (self._loader, *self._runners.values()):
            work.cancel()
        for replay in self.replays.values():
            replay.cancelled.set()
        self._workspace.background.run(self.material.video.close)

    def _start(self, replay: Replay) -> None:
        self.replays[replay.take.name] = replay

        def work() -> None:
            load_torch()
            replay.run()

        self._runners[replay.take.name].run(work, lambda _: None)
        self._poll.start()

    def _load(self, frame: int) -> None:
        frames = self.material.frames
        self._wanted = frame = min(max(frame, frames[0]), frames[-1])
        self._loader.run(lambda: self.material.video[frame], partial(self._arrive, frame))

    def _arrive(self, frame: int, picture: Picture) -> None:
        self.frame, self.picture, self._arrived = frame, picture, time.monotonic()
        self.changed.emit()

    def _tick(self) -> None:
        """Every frame is shown, so a tracker that is slower than the video slows it down."""
        if self._wanted >= self._stop:
            self.pause()
        elif not self._loader.busy and all(one.ready(self._wanted + 1) for one in self.shown):
            given = any(one.given_at(self.frame) for one in self.shown)
            if not given or time.monotonic() > self._arrived + LINGER_SECONDS:
                self._load(self._wanted + 1)

    def _look_in(self) -> None:
        if all(replay.finished for replay in self.replays.values()):
            self._poll.stop()
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.pause()
        self._workspace.complain(error)
