"""Turns the user's keys and drags into edits of the selected object."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer

from boxtrail.errors import BoxtrailError
from boxtrail.geometry import Box, checked_box
from boxtrail.gui.playback import Playback
from boxtrail.gui.tools import SMALLEST_SIDE, DrawTool, Grip, GripTool
from boxtrail.gui.tracking import Tracking
from boxtrail.gui.workspace import Workspace
from boxtrail.project import edits, frame_edits
from boxtrail.project.changes import Edit
from boxtrail.project.document import Project
from boxtrail.project.rows import between, is_absent, is_keyframe
from boxtrail.project.track import DEFAULT_LABEL, Track

SETTLE_MS = 450
"""Nudges this close together are one correction for the tracker."""


class Editing(QObject):
    def __init__(self, workspace: Workspace, tracking: Tracking, playback: Playback) -> None:
        super().__init__(workspace)
        self._workspace, self._tracking, self._playback = workspace, tracking, playback
        self._nudged: tuple[int, int] | None = None
        self._settle = QTimer(self, interval=SETTLE_MS, singleShot=True)
        self._settle.timeout.connect(self._finish_nudging)
        tracking.needs_box.connect(self.redraw)
        workspace.opened.connect(self._invite_first_box)
        workspace.moved.connect(self._let_go)

    @property
    def project(self) -> Project:
        if self._workspace.project is None:
            raise BoxtrailError("Open a video first.")
        return self._workspace.project

    @property
    def track(self) -> Track:
        if self._workspace.track is None:
            raise BoxtrailError("Select an object first.")
        return self._workspace.track

    @property
    def frames(self) -> tuple[int, int]:
        """The selected range, or else the frame on screen."""
        return self._workspace.span or (self._workspace.frame, self._workspace.frame)

    def draw(self) -> None:
        """A new object, with the selected one's label."""
        workspace, project = self._workspace, self.project

        def drawn(box: Box) -> None:
            labels = project.vocabulary.labels or (DEFAULT_LABEL,)
            label, id = workspace.track.label if workspace.track else labels[0], project.next_id
            edit = edits.new_track(
                project, workspace.frame, box, label, workspace.preferences.tracker
            )
            workspace.use_tool(None)
            project.apply("Draw", edit)
            workspace.select(id)

        self._stand_still()
        hint = "Drag a box round the object that you want to follow."
        workspace.use_tool(
            DrawTool(project.footage.size, Track(project.next_id).shown_colour, hint, drawn)
        )

    def redraw(self) -> None:
        """The selected object's box on whichever frame is then on screen."""
        workspace, track = self._workspace, self.track

        def drawn(box: Box) -> None:
            workspace.use_tool(None)
            self._tracking.pause(track.id)
            self._correct(track.id, workspace.frame, box)

        self._stand_still()
        hint = f"Drag a box round {track.name}. You can step to another frame first."
        tool = DrawTool(self.project.footage.size, track.shown_colour, hint, drawn)
        tool.replaces = track.id
        workspace.use_tool(tool)

    def grab(self, id: int, box: Box, grip: Grip) -> None:
        workspace = self._workspace
        self._playback.pause()
        workspace.hold()
        workspace.select(id)
        self._tracking.pause(id)
        frame = workspace.frame

        def done(moved: Box | None) -> None:
            if workspace.tool is tool:
                workspace.use_tool(None)
            self._correct(id, frame, moved)

        tool = GripTool(id, box, self.track.shown_colour, grip, done)
        workspace.use_tool(tool)

    def nudge(self, dx: int = 0, dy: int = 0, dw: int = 0, dh: int = 0) -> None:
        track, frame = self.track, self._workspace.frame
        x, y, w, h = self._box()
        box = Box(x + dx, y + dy, max(w + dw, SMALLEST_SIDE), max(h + dh, SMALLEST_SIDE))
        if self._nudged != (track.id, frame):
            self._finish_nudging()
        self._tracking.pause(track.id)
        self._nudged = track.id, frame
        self._settle.start()
        self._place("Nudge", track, frame, box)

    def toggle_keyframe(self) -> None:
        track, frame = self.track, self._workspace.frame
        if is_keyframe(track.row_at(frame)).any():
            self.project.apply("Remove keyframe", frame_edits.remove_keyframe(track, frame))
        else:
            self._place("Keyframe", track, frame, track.box_near(frame) or self._box())

    def toggle_absent(self) -> None:
        first, last = self._workspace.span or (self._workspace.frame, None)
        if is_absent(self.track.row_at(first)).any():
            self.project.apply("Mark present", frame_edits.mark_present(self.track, first, last))
        else:
            self.project.apply("Mark outside", frame_edits.mark_absent(self.track, first, last))
        self._workspace.noticed.emit(None)

    def toggle_occluded(self) -> None:
        rows = between(self.track.visible, *self.frames)
        if not len(rows):
            raise BoxtrailError(f"{self.track.name} has no box here to mark as occluded.")
        occluded = not rows["occluded"].all()
        self.project.apply("Occluded", frame_edits.set_occluded(self.track, *self.frames, occluded))

    def delete_frames(self) -> None:
        self.project.apply("Delete boxes", frame_edits.delete_range(self.track, *self.frames))

    def interpolate(self) -> None:
        frames = self._workspace.span or (0, self._workspace.length - 1)
        self._tracking.forget(self.track.id)
        self.project.apply("Interpolate", frame_edits.interpolate_range(self.track, *frames))

    def change(self, title: str, track: Track, /, **details: Any) -> None:
        self.project.apply(title, replace(track, **details))

    def choose_tracker(self, name: str) -> None:
        """For the selected object, and for those drawn from now on."""
        self._workspace.prefer(tracker=name)
        if self._workspace.track and self.track.tracker != name:
            self.change("Choose tracker", self.track, tracker=name)

    def delete_object(self) -> None:
        self.project.apply(f"Delete {self.track.name}", Edit(deleted=(self.track.id,)))

    def split(self) -> None:
        id = self.project.next_id
        self.project.apply("Split", edits.split(self.project, self.track, self._workspace.frame))
        self._workspace.select(id)

    def merge(self, other: int) -> None:
        """The older identity is the one that stays."""
        kept, absorbed = (self.project.tracks[id] for id in sorted((self.track.id, other)))
        self.project.apply("Merge", edits.merge(kept, absorbed))
        self._workspace.select(kept.id)

    def swap(self, other: int) -> None:
        self.project.apply(
            "Swap", edits.swap(self.track, self.project.tracks[other], self._workspace.frame)
        )

    def others_by_nearness(self) -> list[Track]:
        """Nearest first: in time if they have no frame here, then in place."""
        frame = self._workspace.frame
        own = self.track.box_near(frame)

        def distance(other: Track) -> tuple[int, float]:
            box = other.box_near(frame)
            frames = max(other.extent.start - frame, frame + 1 - other.extent.stop, 0)
            return frames, math.dist(own.centre, box.centre) if own and box else math.inf

        others = (other for other in self.project.tracks.values() if other is not self.track)
        return sorted(others, key=distance)

    def select_next(self, direction: int) -> None:
        if ids := list(self._workspace.tracks):
            self._workspace.select(ids[(ids.index(self.track.id) + direction) % len(ids)])

    def revisit(self, move: Callable[[Project], None]) -> None:
        """Undo or redo."""
        self._let_go()
        if self._nudged:
            self._tracking.forget(self._nudged[0])
            self._nudged = None
        move(self.project)

    def cancel(self) -> None:
        """One thing at a time: the tool, the run, then the range and the message."""
        workspace = self._workspace
        if workspace.tool:
            workspace.use_tool(None)
        elif self._tracking.jobs or self._playback.playing:
            self._tracking.stop()
            self._playback.pause()
        else:
            workspace.select_span(None)
            workspace.noticed.emit(None)

    def _box(self) -> Box:
        box = self.track.box_at(self._workspace.frame)
        if box is None:
            raise BoxtrailError(f"{self.track.name} has no box on this frame.")
        return box

    def _place(self, title: str, track: Track, frame: int, box: Box) -> None:
        box = checked_box(box, self.project.footage.size)
        self.project.apply(title, frame_edits.set_box(track, frame, box))

    def _correct(self, id: int, frame: int, box: Box | None) -> None:
        corrected = None
        try:
            if box and (track := self._workspace.tracks.get(id)):
                self._place("Move box", track, frame, box)
                corrected = frame
        finally:
            self._tracking.resume(id, corrected)

    def _finish_nudging(self) -> None:
        nudged, self._nudged = self._nudged, None
        if nudged:
            self._tracking.resume(*nudged)

    def _stand_still(self) -> None:
        self._playback.pause()
        self._tracking.watching = False
        self._workspace.hold()

    def _let_go(self) -> None:
        """A box being dragged belongs to the frame that it was grabbed on."""
        if isinstance(self._workspace.tool, GripTool):
            self._workspace.use_tool(None)

    def _invite_first_box(self) -> None:
        self._nudged = None
        if self._workspace.project and self._workspace.video and not self._workspace.tracks:
            self.draw()
